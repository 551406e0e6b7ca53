package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/gob"
	"slices"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// RowSlices returns the slices of the task's rows. They are shared between callers: do not change them.
func (r *Results) RowSlices(ctx context.Context) ([]eval.Slice, error) {
	key := r.groupingKey(eval.SlicedColumns(r.frozen))
	return r.db.caches.rowSlices.Get(ctx, key, 0, func(ctx context.Context) (list []eval.Slice, _ error) {
		packed, err := r.grouping(ctx, "slices", key, func() ([]byte, error) {
			var packed bytes.Buffer
			found, err := r.findRowSlices(ctx)
			if err == nil {
				err = gob.NewEncoder(&packed).Encode(found)
			}
			return packed.Bytes(), err
		})
		if err == nil {
			err = gob.NewDecoder(bytes.NewReader(packed)).Decode(&list)
		}
		return list, err
	})
}

func (r *Results) findRowSlices(ctx context.Context) ([]eval.Slice, error) {
	slicer, cells := eval.NewSlicer(r.frozen), make([]string, 0, len(r.frozen.Columns))
	var stored string
	err := r.eachRun(0, r.frozen.Rows, func(set eval.TaskSet, position, last int) (int, error) {
		err := each(ctx, r.db.read, func(rows *sql.Rows) error {
			var id int64
			if err := rows.Scan(&id, &stored); err != nil || id != r.id(position) {
				return err // a row that the sample leaves out is skipped
			}
			// encoding/json would take most of the time.
			cells = cells[:0]
			gjson.Parse(stored).ForEach(func(_, cell gjson.Result) bool {
				cells = append(cells, cell.Str)
				return true
			})
			slicer.Add(set.File, arranged(cells, set.Order, len(r.frozen.Columns)))
			position++
			return nil
		}, `SELECT id, cells FROM rows WHERE id BETWEEN ? AND ? ORDER BY id`, r.id(position), r.id(last))
		return position, err
	})
	if err != nil {
		return nil, err
	}
	return slicer.Slices(), nil
}

type outputSlicesKey struct {
	taskID          int64
	variant, metric int
}

// OutputSlices returns the slices of a variant's outputs that its measures do not show: by the document retrieved
// first, and by what the scorer of a metric found unmet. They are shared between callers: do not change them.
func (r *Results) OutputSlices(ctx context.Context, variant, metric int) ([]eval.Slice, error) {
	revision, err := r.resultsRevision(ctx)
	if err != nil {
		return nil, err
	}
	key := outputSlicesKey{r.task.ID, variant, metric}
	return r.db.caches.outputSlices.Get(ctx, key, revision, func(ctx context.Context) ([]eval.Slice, error) {
		retrieved, err := r.retrievedSlices(ctx, variant)
		if err != nil || metric < 0 {
			return retrieved, err
		}
		unmet, err := r.unmetSlices(ctx, variant, metric)
		return append(retrieved, unmet...), err
	})
}

// retrievedSlices goes by the first repeat.
func (r *Results) retrievedSlices(ctx context.Context, variant int) ([]eval.Slice, error) {
	measures, err := r.RowMeasures(ctx)
	if err != nil || !slices.ContainsFunc(measures[variant], func(m eval.Measure) bool { return m.Is(eval.Sourced) }) {
		return nil, err
	}
	groups := eval.Groups[string]{}
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var offset int
		var sources string
		err := rows.Scan(&offset, &sources)
		if document := gjson.Get(sources, "0.document").Str; document != "" {
			groups.Add(document, offset/idsPerRow)
		}
		return err
	}, `SELECT id - ?1, sources FROM outputs WHERE id >= ?1 AND id < ?2 AND id % ?3 = ?4 AND sources IS NOT NULL ORDER BY id`,
		r.resultID(0, 0), r.resultID(r.frozen.Rows, 0), idsPerRow, variant)
	return groups.Slices(eval.TraitRetrieved, eval.CellKey), err
}

// unmetSlices finds the outputs short of the top score among the measures, so that it reads no other verdicts.
func (r *Results) unmetSlices(ctx context.Context, variant, metric int) ([]eval.Slice, error) {
	m := r.frozen.Metrics[metric]
	if !slices.ContainsFunc(r.frozen.Scorers, func(s eval.Scorer) bool { return s.Name == m.Scorer && s.ListsUnmet() }) {
		return nil, nil
	}
	repeats, err := r.RepeatMeasures(ctx)
	if err != nil {
		return nil, err
	}
	short := []int64{}
	for position := range r.frozen.Rows {
		for repeat, measures := range repeats {
			if score, ok := measures[variant][position].Score(metric); ok && score < m.Max {
				short = append(short, resultID(r.task.ID, repeat, position, variant))
			}
		}
	}
	groups, path := eval.Groups[string]{}, gjson.Escape(m.Scorer)+".unmet"
	err = each(ctx, r.db.read, func(rows *sql.Rows) error {
		var id int64
		var verdicts string
		err := rows.Scan(&id, &verdicts)
		for _, unmet := range gjson.Get(verdicts, path).Array() {
			groups.Add(unmet.Str, int(id%idsPerRepeat)/idsPerRow)
		}
		return err
	}, `SELECT v.id - ?2, by_scorer FROM json_each(?1) AS wanted CROSS JOIN verdicts AS v ON v.id = wanted.value`,
		asJSON{short}, r.resultID(0, 0))
	return groups.Slices(eval.TraitUnmet, eval.CellKey), err
}
