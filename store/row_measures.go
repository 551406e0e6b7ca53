package store

import (
	"context"

	"assay/eval"
)

// taskMeasures holds a task's measures by repeat, and folded into rows.
type taskMeasures struct {
	repeats []eval.Measures
	rows    eval.Measures
}

// RowMeasures returns the numbers of each row, with its repeats folded by eval.FoldRepeats. Do not change them.
func (r *Results) RowMeasures(ctx context.Context) (eval.Measures, error) {
	all, err := r.allMeasures(ctx)
	return all.rows, err
}

// RepeatMeasures returns the numbers of each repeat. Do not change them.
func (r *Results) RepeatMeasures(ctx context.Context) ([]eval.Measures, error) {
	all, err := r.allMeasures(ctx)
	return all.repeats, err
}

func (r *Results) allMeasures(ctx context.Context) (taskMeasures, error) {
	read := func(ctx context.Context) (all taskMeasures, err error) {
		all.repeats = make([]eval.Measures, r.frozen.RepeatCount())
		for repeat := range all.repeats {
			if all.repeats[repeat], err = r.MeasuresOf(ctx, repeat); err != nil {
				return taskMeasures{}, err
			}
		}
		all.rows = eval.FoldRepeats(all.repeats)
		return all, nil
	}
	if r.frozen.RepeatCount() == 1 {
		return read(ctx)
	}
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return taskMeasures{}, err
	}
	return r.db.caches.repeated.Get(ctx, r.task.ID, revision, read)
}
