package report

import (
	"strings"
	"testing"

	"assay/eval"
)

func TestWhatAListMeansIsPartOfATasksSettings(t *testing.T) {
	whole := *newFixture(1, 1, correct).task.Frozen
	if shown := jsonText(configuration(&whole)); strings.Contains(shown, "lists") {
		t.Errorf("a task without lists shows %s", shown)
	}
	whole.Scorers, whole.ReferenceList = []eval.Scorer{{Name: "correct"}}, eval.ReferenceWhole
	anyItem := whole
	anyItem.ReferenceList = eval.ReferenceAny
	if shown := jsonText(configuration(&anyItem)); !strings.Contains(shown, "Any one item") {
		t.Errorf("the configuration is %s", shown)
	}
	if !redefined(&whole, &anyItem, "correct") {
		t.Error("two tasks that read lists differently count as having the same scorer")
	}
}
