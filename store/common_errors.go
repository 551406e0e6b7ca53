package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// maxCommonErrors is how many different errors CommonErrors returns.
const maxCommonErrors = 8

// CommonErrors returns the task's commonest errors. They are shared between callers: do not change them.
func (r *Results) CommonErrors(ctx context.Context) ([]eval.CommonError, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	return r.db.caches.errors.Get(ctx, r.task.ID, revision, r.readCommonErrors)
}

// readCommonErrors finds the failed outputs among the measures, so that it reads the text of no others.
func (r *Results) readCommonErrors(ctx context.Context) ([]eval.CommonError, error) {
	repeats, err := r.RepeatMeasures(ctx)
	if err != nil {
		return nil, err
	}
	var failed []int64
	for variant := range r.frozen.Variants {
		for position := range r.frozen.Rows {
			for repeat, measures := range repeats {
				if measures[variant][position].Is(eval.HasError) {
					failed = append(failed, resultID(r.task.ID, repeat, position, variant))
				}
			}
		}
	}
	var common []eval.CommonError
	places := map[[2]string]int{}
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var id int64
		result := eval.Result{Output: &eval.Output{}}
		err := rows.Scan(&id, &result.Output.Error, asJSON{&result.Verdicts})
		offset := int(id % idsPerRepeat)
		for source, message := range result.Errors() {
			key := [2]string{source, message.String()}
			if _, seen := places[key]; !seen {
				places[key] = len(common)
				common = append(common, eval.CommonError{Source: source, Message: text.Public{Message: message}, Positions: make([][]int, len(r.frozen.Variants))})
			}
			e, variant := &common[places[key]], offset%idsPerRow
			// A row is listed once, however many of its repeats have the error.
			if listed, position := e.Positions[variant], offset/idsPerRow; len(listed) == 0 || listed[len(listed)-1] != position {
				e.Positions[variant] = append(listed, position)
			}
			e.Count++
		}
		return err
	}, `SELECT o.id - ?2, error, by_scorer FROM json_each(?1) AS wanted
		CROSS JOIN outputs AS o ON o.id = wanted.value
		LEFT JOIN verdicts AS v ON v.id = o.id`, asJSON{failed}, r.resultID(0, 0))
	slices.SortFunc(common, func(a, b eval.CommonError) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Source, b.Source), cmp.Compare(a.Message.String(), b.Message.String()))
	})
	return slices.Clone(common[:min(len(common), maxCommonErrors)]), err
}
