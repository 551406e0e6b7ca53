package web_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/eval/python/pythontest"
	"assay/web/webtest"
)

// wizardAtRest waits until the wizard has no request under way.
func wizardAtRest(b *webtest.Browser) { b.WaitFor("#wizard:not([data-busy], [inert])") }

func wizardClick(b *webtest.Browser, selector string) {
	wizardAtRest(b)
	b.Click(selector)
}

func TestWizardJourneyInChromium(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	b := s.analyst.Browser()
	b.Open(wizardPath)
	b.Screenshots("wizard-new")
	b.Choose("#app-name", "bot")
	b.Wait(`document.querySelector("#name").value === "bot on faq"`)
	wizardClick(b, `[value="add-scorer  judge"]`)
	b.Choose("#scorers-0-model", "big")
	b.Fill("#scorers-0-prompt", "Does ")
	b.Keys("3", chromedp.ModifierAlt)
	b.Keys(" answer ")
	b.Click(`#scorers-0 [data-insert="{{query}}"]`)
	b.Press("Preview on a real row")
	b.WaitText("#scorers-0-preview", "output› answer Refunds?")
	wizardClick(b, `[value="add-scorer  rule"]`)
	b.WaitFor("#scorers-1")
	b.Fill("#name", "Small or big")
	b.Keys(kb.Enter)

	b.Press("Next: Comparison")
	b.Click(`[name="compare.mode"][value=models]`)
	b.Wait(`document.querySelector("#compare-variants-0-name")?.value === "big"`)
	b.Click(`[name="compare.judged"][value=true]`)
	b.WaitText("#summary", "8 to applications, 16 to judges")
	b.Audit("wizard-comparison")

	b.Wait(`(window.stale = true, location.reload(), true)`)
	b.Wait(`!window.stale`)
	b.WaitFor("#compare-variants-0-app-model")
	b.Wait(`(history.back(), true)`)
	if got := b.Value("#scorers-0-prompt"); got != "Does {{output}} answer {{query}}" || s.provider.Calls() != 0 {
		t.Fatalf("after a reload and Back the prompt is %q, and %d calls were made", got, s.provider.Calls())
	}

	b.Press("Try 3 rows")
	b.WaitText("#trial", "big answers Refunds?")
	b.WaitText("#trial", "It agrees.")
	b.WaitText("#estimate", "24")
	b.Audit("wizard-trial")
	wizardAtRest(b)
	b.Wait(`((start) => (start.click(), start.click(), true))(document.querySelector("#start"))`)
	b.WaitText("h1", "Small or big")
	if frozen := s.task("Small or big").Frozen; len(frozen.Variants) != 2 || len(frozen.Scorers) != 2 || frozen.Judge == nil {
		t.Errorf("started %+v", frozen)
	}
}

func TestWizardUploadsAndEditsCodeInChromium(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	file := filepath.Join(t.TempDir(), "extra.csv")
	webtest.Check(t, os.WriteFile(file, []byte(wizardFAQ+"More?,a,b,c,d,e\n"), 0o600))
	pythontest.ShareCache(t, s.DB.Dir())
	// The sandbox's first start can outlast a browser step's patience.
	s.edit(s.analyst.Get(wizardPath), "do", "add-scorer  python")
	b := s.analyst.Browser()
	b.Open(wizardPath)
	wizardClick(b, `[value="add-scorer  python"]`)
	b.Fill(".pce-textarea", "def score(row):\n    return len(")
	b.WaitText("#scorers-0-code-problem", "line 2")
	b.WaitText(".faulty", "return len(")
	b.Audit("wizard-python")
	b.Click(`#scorers-0 [title='row["output"]']`)
	b.Keys(") > 3")
	b.WaitGone("#scorers-0-code-problem")

	b.Press("Upload a set")
	b.Attach("#set-file", file)
	b.Press("Import 5 rows")
	b.WaitText("#summary dd", "9")

	// While the server cannot be reached, nothing typed is lost.
	b.Wait(`(window.realFetch = fetch, window.fetch = () => Promise.reject(new TypeError("offline")), true)`)
	b.Fill("#name", "Offline")
	b.WaitText("#toast", "could not be reached")
	b.Wait(`(window.fetch = window.realFetch, true)`)
	wizardClick(b, "#save-draft")
	b.WaitText("#flash", "“Offline” has been saved")
	spec := s.task("Offline").Spec
	if len(spec.Sets) != 2 || spec.App.Kind != eval.AppRecorded || !strings.HasSuffix(spec.Scorers[0].Code, `len(row["output"]) > 3`) {
		t.Errorf("saved %+v", spec)
	}
}

func TestWizardKeepsTypingThroughSlowRepliesInChromium(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	id := s.draft(eval.Spec{Name: "two", Sets: []string{"faq"}, App: eval.App{Name: "bot"}, Scorers: []eval.Scorer{
		{Name: "first", Kind: eval.ScorerJudge, Model: "small", Prompt: "One {{output}}"},
		{Name: "second", Kind: eval.ScorerJudge, Model: "big", Prompt: "Two {{output}}"},
	}})
	b := s.analyst.Browser()
	b.Open(fmt.Sprintf("/w/1/tasks/%d/edit", id))
	b.Fill("#scorers-0-pass", "0.5")
	b.Choose("#scorers-0-model", "small")
	wizardAtRest(b)

	// Replies are held back until the test lets them through.
	b.Wait(`((send, gate) => (window.fetch = (...args) => send(...args).then((reply) => gate.then(() => reply)), true))(
		fetch.bind(window), new Promise((resolve) => (window.release = resolve)))`)
	b.Click(`[value^="remove-scorer scorers[0]"]`)
	b.Press("Remove")
	b.WaitFor("#wizard[data-busy]")
	b.Fill("#scorers-1-name", "typed meanwhile")
	b.Wait(`(release(), true)`)
	b.WaitGone("#scorers-1")
	got := []string{b.Value("#scorers-0-name"), b.Value("#scorers-0-model"), b.Value("#scorers-0-prompt"), b.Value("#scorers-0-pass")}
	if want := []string{"typed meanwhile", "big", "Two {{output}}", ""}; !slices.Equal(got, want) {
		t.Errorf("the scorer that is left has %q", got)
	}

	wizardClick(b, "#scorers-0 .wizard-picker")
	b.Keys(kb.Tab + kb.Enter)
	b.Press("Replace")
	b.WaitText("#scorers-0", "Template: Correctness")
}
