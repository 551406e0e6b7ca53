package export

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
	"assay/eval/report"
	"assay/eval/text"
)

func sharedPage(t *testing.T, r Report, share Share, x *fixture.Results) string {
	t.Helper()
	var page strings.Builder
	share.Task = x.Task
	if err := WriteShared(t.Context(), &page, r, share, x); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestALinkShowsExactlyWhatIsTicked(t *testing.T) {
	said := func(words string) text.Public { return text.Public{Message: text.Verbatim(words)} }
	x := cannedTask("canned-output").Fill(1, "column-value")
	x.FailApp(15, 0)
	x.Annotate(eval.Annotation{UserID: 1, Position: 20, Rating: eval.Good, Tags: []string{"some-tag"}, Note: "private-note"})
	f := x.Task.Frozen
	f.Breakdown, f.Variants[0].App.Prompt, f.Notes = "topic", "the-prompt", []text.Message{text.Verbatim("prompt-in-note"), eval.ModelWrittenNote}
	x.Task.Cause = text.Verbatim("task-cause")
	r := Report{Summary: summarize(t, x), Errors: []eval.CommonError{{Message: said("common-error")}}}
	r.Against = &report.Against{Changes: []eval.Change{{Settings: []eval.ChangedSetting{{Before: said("old-prompt")}}}}}
	check := report.JudgeCheck{Planted: 10, Failed: true, Cause: said("check-cause")}
	r.JudgeChecks, r.Trust = map[string]report.JudgeCheck{"correct": check}, []report.Trust{report.NewTrust("correct", &check, nil)}
	r.Verdict.Warnings = []text.Public{r.Trust[0].Line, said("another-warning")}
	before := eval.JSONText(r.Summary)

	for ticks := range 64 {
		tick := func(n int) bool { return ticks>>n&1 == 1 }
		s, blind := eval.Shown{Prompts: tick(0), Rows: tick(1), Findings: tick(2), Breakdowns: tick(3), Errors: tick(4)}, tick(5)
		page := sharedPage(t, r, Share{Shown: s, Blind: blind}, x)
		for words, want := range map[string]bool{
			"10 of 39 failed": true, "Do not rely on correct": true, "another-warning": true, "model-written": true, "private-note": false,
			"the-prompt": s.Prompts, "prompt-in-note": s.Prompts, "old-prompt": s.Prompts,
			"Question 0?": s.Rows && !blind, "It agrees.": s.Rows && !blind,
			"outputs are the same": s.Findings && !blind, "canned-output": (s.Findings || s.Rows) && !blind,
			"column-value": s.Breakdowns && !blind, "some-tag": s.Breakdowns && !blind,
			"task-cause": s.Errors && !blind, "common-error": s.Errors && !blind, "check-cause": s.Errors && !blind,
			"timed out": s.Errors && s.Rows && !blind, "s ratings": !blind,
		} {
			if strings.Contains(page, words) != want {
				t.Fatalf("with %+v and blind %t, showing %q should be %t", s, blind, words, want)
			}
		}
	}
	if eval.JSONText(r.Summary) != before {
		t.Error("sharing changed the summary, which other readers use too")
	}
}
