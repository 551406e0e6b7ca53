package eval_test

import (
	"testing"

	"assay/eval"
)

func TestScoresGivenInAnotherWayCountAsAChangedScorer(t *testing.T) {
	task := func(id int64, behind int, mixed ...eval.Part) eval.Task {
		f := &eval.Frozen{Scorers: []eval.Scorer{{Name: "right"}}}
		f.Mixed = mixed
		return eval.Task{ID: id, EditionsBehind: behind, Frozen: f}
	}
	for name, c := range map[string]struct {
		earlier eval.Task
		changed int
	}{
		"the same":                {task(1, 0), 0},
		"an older edition":        {task(1, 1), 1},
		"changed part of the way": {task(1, 0, eval.Part{Kind: eval.PartScorer, Name: "right"}), 1},
	} {
		if got := task(2, 0).ChangedScorers(c.earlier); len(got) != c.changed {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
