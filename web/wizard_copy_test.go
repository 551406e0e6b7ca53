package web_test

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"assay/eval"
)

func TestWizardCopyRunsAsTheOriginalDid(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	original := s.RunTask(t, s.Workspace, eval.Spec{
		Name: "by API", Sets: []string{"faq"}, Sample: 2, Seed: 7,
		App: eval.App{Model: "small", Prompt: "Q: {{query}}", Params: eval.Params{"seed": 1.0}},
		Scorers: []eval.Scorer{
			{Kind: eval.ScorerJudge, Model: "big", Template: "relevance"},
			{Kind: eval.ScorerJudge, Model: "big", Template: "tone", Prompt: "Rate {{output}}"},
		},
		Compare: eval.Compare{Judge: &eval.PairwiseJudge{Model: "big"}, Variants: []eval.Variant{
			{App: eval.App{Model: "big", System: "Shout."}, Clear: []string{"params"}},
			{Name: "sheet", App: eval.App{Kind: eval.AppRecorded, Column: "second"}},
			{Name: "saved", App: eval.App{Name: "bot"}},
		}},
	})
	s.send(s.edit(s.analyst.Get(fmt.Sprintf("%s?copy=%d", wizardPath, original.ID))), wizardPath+"/start").
		WantStatus(http.StatusOK)
	if copied := s.task("by API (2)"); !reflect.DeepEqual(copied.Frozen, original.Frozen) {
		t.Errorf("the copy is\n%+v\nand the original\n%+v", copied.Frozen, original.Frozen)
	}
}

func TestWizardCopyNeverSwapsATaskFilesModelUnasked(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	elsewhere := s.provider.Model("small")
	elsewhere.Model = "another model"
	id := s.draft(eval.Spec{
		Name: "from a file", Sets: []string{"faq"}, App: eval.App{Model: "small", Prompt: "{{query}}"},
		Models:  map[string]eval.Model{"small": elsewhere, "big": s.provider.Model("big")},
		Scorers: []eval.Scorer{{Kind: eval.ScorerJudge, Model: "big", Template: "correctness"}},
	})
	page := s.analyst.Get(fmt.Sprintf("%s?copy=%d", wizardPath, id)).WantText(".notice", "own model “small”: another model")
	refused := s.send(page, wizardPath+"/start").WantStatus(http.StatusUnprocessableEntity)
	refused.WantText("#app-model-problem", "small (task file)")
	s.send(refused, wizardPath+"/start", "app.model", "big").WantStatus(http.StatusOK)
}

func TestWizardRescoresWithoutCallingTheApplication(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	source := s.RunTask(t, s.Workspace, eval.Spec{
		Name: "first", Sets: []string{"faq"}, App: eval.App{Name: "bot"},
		Compare: eval.Compare{Variants: []eval.Variant{{App: eval.App{Model: "big"}}}},
	})
	page := s.edit(s.analyst.Get(fmt.Sprintf("%s?rescore=%d", wizardPath, source.ID)), "do", "add-scorer  rule")
	page.WantText("#summary", "Variants2", "Expected calls0")
	s.edit(page, "compare.judged", "true").WantText("#summary", "Expected calls8")
	s.send(page, wizardPath+"/try").WantText("#trial", "big answers Refunds?", "makes no calls")
	s.send(page, wizardPath+"/draft")
	draft := s.task("first, re-scored")
	s.send(s.analyst.Get(fmt.Sprintf("/w/1/tasks/%d/edit", draft.ID)), wizardPath+"/start", "app.name", "recorded")
	task := s.task(draft.Name)
	if task.ID != draft.ID || task.SourceID != source.ID || !reflect.DeepEqual(task.Frozen.Variants, source.Frozen.Variants) {
		t.Errorf("started %+v", task)
	}
	if s.provider.Calls() != 8 {
		t.Errorf("%d calls in all, where the first task made 8", s.provider.Calls())
	}
	s.analyst.Get(fmt.Sprintf("%s?copy=%d", wizardPath, task.ID)).WantText("h1", "Re-score")
}
