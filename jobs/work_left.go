package jobs

import (
	"context"
	"slices"

	"assay/eval"
	"assay/store"
)

// workLeft tells what continuing a task would do, from the numbers of its results.
type workLeft struct {
	// measures has, for each variant, its repeats end to end.
	measures eval.Measures
	// retry says that errors are done again. In a rescore, the application's never are.
	retry, rescore bool
}

func readWorkLeft(ctx context.Context, w store.Workspace, task eval.Task, retry bool) (workLeft, error) {
	results, err := w.Results(ctx, task)
	if err != nil {
		return workLeft{}, err
	}
	repeats, err := results.RepeatMeasures(ctx)
	if err != nil {
		return workLeft{}, err
	}
	measures := make(eval.Measures, len(task.Frozen.Variants))
	for repeat, ofRepeat := range repeats {
		for variant, own := range ofRepeat {
			if repeat > 0 {
				own = slices.Concat(measures[variant], own)
			}
			measures[variant] = own
		}
	}
	return workLeft{measures: measures, retry: retry, rescore: task.SourceID != 0}, nil
}

// kept counts what the task already holds.
func (l workLeft) kept() (kept eval.Kept) {
	for _, own := range l.measures {
		for _, m := range own {
			if m.Is(eval.Answered) {
				kept.Outputs++
			}
			if m.Is(eval.Done) && !m.Is(eval.HasError) {
				kept.Finished++
			}
		}
	}
	return kept
}

// count returns on how many outputs some step that uses a part is left to do, and how many use the part in all.
// With the zero Part, it counts every step.
func (l workLeft) count(frozen *eval.Frozen, part eval.Part) (left, total int) {
	for variant, own := range l.measures {
		var steps []func(position int) bool
		for _, step := range stepsOf(frozen, variant) {
			if part == (eval.Part{}) || slices.Contains(StepParts(frozen, variant, step), part) {
				steps = append(steps, l.isLeft(frozen, variant, step))
			}
		}
		if steps == nil {
			continue
		}
		total += len(own)
		for position := range own {
			if slices.ContainsFunc(steps, func(isLeft func(int) bool) bool { return isLeft(position) }) {
				left++
			}
		}
	}
	return left, total
}

// isLeft returns the test of whether one step of a variant is left to do on a row.
func (l workLeft) isLeft(frozen *eval.Frozen, variant int, step string) func(position int) bool {
	metric := slices.IndexFunc(frozen.Metrics, func(m eval.Metric) bool { return m.Scorer == step })
	staysFailed := func(m eval.Measure) bool { return m.Is(eval.AppFailed) && (l.rescore || !l.retry) }
	return func(position int) bool {
		m := l.measures[variant][position]
		switch {
		case staysFailed(m):
			return false
		case step == eval.NameApp:
			return !m.Is(eval.Answered) && !l.rescore
		case step == eval.NamePairwise:
			undecided := m.Outcome == eval.NoOutcome || m.Outcome == eval.Undecided && l.retry
			return undecided && !staysFailed(l.measures[0][position])
		case m.Failed(metric):
			return l.retry
		}
		_, scored := m.Score(metric)
		return !scored && !m.Skipped(metric) && !m.Is(eval.Done)
	}
}
