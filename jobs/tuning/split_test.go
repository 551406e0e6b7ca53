package tuning

import (
	"fmt"
	"testing"

	"assay/eval"
	"assay/eval/report"
)

func TestNoQuestionIsInBothHalvesHoweverManyAreLabelled(t *testing.T) {
	t.Parallel()
	// Each question is asked in two rows, and each row has two variants.
	keys := make([]eval.RowKey, 2000)
	var labels []report.Label
	for position := range keys {
		keys[position].Input = eval.ExtendInput(0, fmt.Sprint("Question ", position/2))
		for variant := range 2 {
			labels = append(labels, report.Label{OutputKey: eval.OutputKey{Position: position, Variant: variant}})
		}
	}
	tuned := map[int]bool{}
	var heldBack []report.Label
	for _, questions := range []int{0, 7, 29, 60, 1000} {
		h := split(labels[:4*questions], keys)
		if h.labelled != questions || h.needed < MinQuestions-questions || questions >= 60 && h.needed > 0 {
			t.Errorf("of %d questions, %d count and %d more are needed", questions, h.labelled, h.needed)
		}
		if used := len(h.tuning) + len(h.heldBack); used != min(4*questions, 2*MaxInHalf) {
			t.Errorf("of %d questions, %d outputs are used", questions, used)
		}
		for _, label := range h.tuning {
			tuned[label.Position/2] = true
		}
		heldBack = append(heldBack, h.heldBack...)
	}
	for _, label := range heldBack {
		if tuned[label.Position/2] {
			t.Fatalf("the question of row %d has been in both halves", label.Position)
		}
	}
}
