package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

func TestReasoningIsShownButNeverScored(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "faq", "query,reference,output\nCapital?,Oslo,<think>Oslo? No.</think>Bergen\n")
	spec := eval.Spec{
		Name: "first", Sets: []string{"faq"}, App: eval.App{Kind: eval.AppRecorded},
		Scorers: []eval.Scorer{{Name: "right", Kind: "rule", Rules: []eval.Rule{{Op: "contains", Value: "{{reference}}"}}}},
	}
	first := site.RunTask(t, site.Workspace, spec)
	spec.Name = "again"
	id := must(site.Jobs.Start(t.Context(), site.Workspace, store.Submission{SourceID: first.ID, Spec: spec}))
	analyst := site.As(store.Analyst)
	for _, task := range []eval.Task{first, must(site.Jobs.Wait(t.Context(), site.Workspace, id))} {
		if *task.Headline != 0 {
			t.Errorf("%s scores %v", task.Name, *task.Headline)
		}
		for _, page := range []string{"/rows/0", "/rows/0/details"} {
			analyst.Get(taskPath(task.ID, page)).WantText("details.reasoning:not([open])", "Oslo? No.")
		}
		results := must(site.Workspace.Results(t.Context(), task))
		summary := must(report.Summarize(t.Context(), task, results))
		for format, want := range map[eval.Format]string{
			eval.JSONL: `"output":"Bergen","reasoning":"Oslo? No."`, eval.CSV: "Bergen,Oslo? No.,",
		} {
			var file bytes.Buffer
			if err := export.Write(t.Context(), &file, format, task, summary, results, ""); !strings.Contains(file.String(), want) {
				t.Errorf("the %s file is %s, %v", format, file.String(), err)
			}
		}
	}

	must(must(site.Workspace.Results(t.Context(), first)).CreateQueue(t.Context(), "right", 1, 1))
	annotator := site.As(store.Annotator)
	annotator.Get(taskPath(first.ID, "/rows/0/details")).WantStatus(http.StatusConflict)
	if blind := annotator.Get(fmt.Sprint(taskPath(first.ID, "/reviews/"), 1)).Body; strings.Contains(blind, "Oslo? No.") {
		t.Error("a blind review shows the reasoning, which the scorers did not see")
	}
}

func TestReasoningUnfoldsInBrowser(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, func(position, variant int) eval.Result {
		result := mixedResult(position, variant)
		result.Output.Reasoning = "The customer asks about <b>refunds</b>.\nThe policy gives five days."
		return result
	}, nil)
	b := task.site.As(store.Analyst).Browser()
	b.Open(task.path + "/rows")
	b.Click("#output-0-0 .rows-foot > details > summary")
	b.Click("#output-0-0 .reasoning > summary")
	b.WaitText("#output-0-0 .reasoning", "about <b>refunds</b>")
	b.Audit("grid-reasoning")
	b.Open(task.path + "/rows/0")
	b.Click("#output-0-0 .reasoning > summary")
	b.WaitText("#output-0-0 .reasoning", "five days")
	b.Audit("focus-reasoning")
}
