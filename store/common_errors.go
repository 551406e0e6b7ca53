package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/report"
)

// CommonErrors returns the task's commonest errors. They are shared between callers: do not change them.
func (r *Results) CommonErrors(ctx context.Context) ([]report.CommonError, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	return r.db.caches.errors.get(ctx, r.task.ID, revision, r.readCommonErrors)
}

// readCommonErrors finds the failed outputs among the measures, so that it reads the text of no others.
func (r *Results) readCommonErrors(ctx context.Context) ([]report.CommonError, error) {
	measures, err := r.Measures(ctx)
	if err != nil {
		return nil, err
	}
	var failed []int64
	for variant, own := range measures {
		for position, m := range own {
			if m.Is(eval.HasError) {
				failed = append(failed, r.resultID(position, variant))
			}
		}
	}
	tally := report.NewErrorTally(len(measures))
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var offset int
		result := eval.Result{Output: &eval.Output{}}
		err := rows.Scan(&offset, &result.Output.Error, asJSON{&result.Verdicts})
		tally.Add(offset/idsPerRow, offset%idsPerRow, result.Errors())
		return err
	}, `SELECT o.id - ?2, error, by_scorer FROM json_each(?1) AS wanted
		CROSS JOIN outputs AS o ON o.id = wanted.value
		LEFT JOIN verdicts AS v ON v.id = o.id`, asJSON{failed}, r.resultID(0, 0))
	return tally.Commonest(), err
}
