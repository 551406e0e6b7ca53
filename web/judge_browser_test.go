package web_test

import (
	"fmt"
	"testing"
)

func TestBrowserPricesAJudgeAsItIsEditedAndShowsItsTry(t *testing.T) {
	r := newJudgeRig(t, 60)
	id := r.run("Support answers", laxPrompt, false)
	r.annotate(id, 0, 60)
	tuned, _ := countRows(60, false)
	b := r.analyst.Browser()
	b.Open(taskPath(id, "/judge"))
	b.WaitText("#price-tuning", "No calls")
	b.Fill("#prompt", strictPrompt)
	b.WaitText("#price-tuning", fmt.Sprint(tuned, " calls"))
	b.Audit("judge")

	b.Click("[name=example]")
	b.WaitText("#price-tuning", fmt.Sprint(tuned-1, " calls"))
	r.gate.Lock()
	b.Press("Try on the tuning half")
	b.WaitText("#try-status", "Outputs judged: 0")
	r.gate.Unlock()
	b.WaitText("#tuning", "clearly more")
	b.Press("Run the held-back half")
	b.WaitText("#held-back", "Clearly better")
	b.WaitText("#price-held_back", "No calls")
	b.Audit("judge-verdict")
}

func TestTurningAPageOfDisagreementsKeepsTheEditedPrompt(t *testing.T) {
	r := newJudgeRig(t, 120)
	b := r.analyst.Browser()
	b.Open(taskPath(r.run("Support answers", laxPrompt, true), "/judge"))
	b.Fill("#prompt", strictPrompt)
	b.Click("#disagreements a[rel=next]")
	b.WaitText("#disagreements nav", "21–")
	b.Wait(`location.search.includes("page=2")`)
	if got := b.Value("#prompt"); got != strictPrompt {
		t.Errorf("the prompt is %q", got)
	}
}
