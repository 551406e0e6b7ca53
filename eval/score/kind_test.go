package score_test

import (
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func TestKindsAreDescribedWhole(t *testing.T) {
	diagnosing := 0
	for _, kind := range score.Kinds {
		if kind.Title.IsZero() || kind.Hint.IsZero() || kind.Icon == "" {
			t.Errorf("%s lacks a title, a hint or an icon", kind.Name)
		}
		for _, key := range kind.Keys {
			if key.In(eval.Scorer{}) == nil {
				t.Errorf("the key %s of %s has no type", key.Name, kind.Name)
			}
		}
		if kind.Diagnoses.List != nil {
			if diagnosing++; kind.OnlyOnce.IsZero() {
				t.Errorf("%s diagnoses, but a task could have it twice", kind.Name)
			}
		}
	}
	if room := len(eval.Diagnoses{}); diagnosing > room {
		t.Errorf("%d kinds diagnose, but a stored measure has room for %d", diagnosing, room)
	}
}
