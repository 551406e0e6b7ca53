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
	if r.frozen.RepeatCount() == 1 {
		measures, err := r.Measures(ctx)
		return taskMeasures{[]eval.Measures{measures}, measures}, err
	}
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return taskMeasures{}, err
	}
	return r.db.caches.repeated.Get(ctx, r.task.ID, revision, func(ctx context.Context) (all taskMeasures, err error) {
		// The repeats are cached together. Each on its own, they would push each other and other tasks out of the cache.
		last, cached := r.db.caches.repeated.last(r.task.ID)
		all.repeats = make([]eval.Measures, r.frozen.RepeatCount())
		for repeat := range all.repeats {
			known := revised[eval.Measures]{revision: last.revision}
			if cached {
				known.value = last.value.repeats[repeat]
			}
			if all.repeats[repeat], err = r.ofRepeat(repeat).updateMeasures(ctx, known, revision); err != nil {
				return taskMeasures{}, err
			}
		}
		all.rows = eval.FoldRepeats(all.repeats)
		return all, nil
	})
}
