package report

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/internal/fixture"
)

func TestWhatAListMeansIsPartOfATasksSettings(t *testing.T) {
	whole := *fixture.New(1, 1, fixture.Correct).Task.Frozen
	if shown := eval.JSONText(configuration(&whole)); strings.Contains(shown, "lists") {
		t.Errorf("a task without lists shows %s", shown)
	}
	whole.Scorers, whole.ReferenceList = []eval.Scorer{{Name: "correct"}}, eval.ReferenceWhole
	anyItem := whole
	anyItem.ReferenceList = eval.ReferenceAny
	if shown := eval.JSONText(configuration(&anyItem)); !strings.Contains(shown, "Any one item") {
		t.Errorf("the configuration is %s", shown)
	}
	if !redefined(eval.Task{Frozen: &whole}, eval.Task{Frozen: &anyItem}, "correct") {
		t.Error("two tasks that read lists differently count as having the same scorer")
	}
}
