package jobs

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/diff"
	"assay/jobs/run"
	"assay/store"
)

// freezeAgainstReference compares a run with the first of its references that covers it. If none does, it takes the
// first that shares any question, whose comparison then says what has changed.
func (s *Scheduler) freezeAgainstReference(
	ctx context.Context, w store.Workspace, task eval.Task, sub store.Submission,
) (*eval.Frozen, error) {
	references, err := w.ScheduleReferences(ctx, task)
	if err != nil {
		return nil, err
	}
	if len(task.Frozen.Metrics) == 0 {
		references = nil
	}
	var related *eval.Frozen
	for _, id := range references {
		against := sub
		against.AgainstTask = id
		frozen, err := s.Runner.Freeze(ctx, w, against)
		if eval.ProblemsIn(err).Has(run.FieldUnrelated) {
			continue
		} else if err != nil {
			return nil, err
		}
		if covered, err := referenceCovers(ctx, w, frozen); covered || err != nil {
			return frozen, err
		} else if related == nil {
			related = frozen
		}
	}
	if related != nil {
		return related, nil
	}
	return s.Runner.Freeze(ctx, w, sub)
}

// referenceCovers reports whether the task that a run is compared with has its primary scorer, each of its variants,
// and a score for most of its rows. Against anything less, even a collapse could pass as no clear difference.
func referenceCovers(ctx context.Context, w store.Workspace, frozen *eval.Frozen) (bool, error) {
	results, err := w.TaskResults(ctx, frozen.Against.TaskID)
	if err != nil {
		return false, err
	}
	earlier := results.Task()
	primary := frozen.Metrics[max(0, frozen.MetricIndex(frozen.Primary))]
	lacksVariant := slices.ContainsFunc(frozen.Variants, func(v eval.Variant) bool { return earlier.Frozen.VariantIndex(v.Name) < 0 })
	if lacksVariant || slices.Contains(frozen.Against.ChangedScorers, primary.Scorer) {
		return false, nil
	}
	pairing, err := w.RowsOf(frozen).PairWith(ctx, results.TaskRows, diff.Columns(earlier.Frozen, frozen))
	if err != nil {
		return false, err
	}
	scored := pairing.Counts().Paired * (earlier.Progress.Total - earlier.Progress.Errors) / earlier.Progress.Total
	return isMost(scored, frozen.Rows), nil
}

func isMost(part, whole int) bool { return 2*part > whole }
