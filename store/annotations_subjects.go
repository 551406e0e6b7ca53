package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"assay/eval"
)

// scale is a metric's lowest score, its highest and its step. A score means the same only on the same scale.
type scale [3]float64

// categoryKey is where scalesIn keeps a category's value. No metric has such a name.
func categoryKey(metric, category string) string { return metric + "\x00" + eval.Fold(category) }

// scalesIn returns the scale of each of a task's metrics. One with categories has the zero scale, since a verdict
// there goes by its name, and an entry for each category with its value first.
func scalesIn(f *eval.Frozen) map[string]scale {
	scales := make(map[string]scale, len(f.Metrics))
	for _, metric := range f.Metrics {
		scales[metric.Name] = scale{metric.Min, metric.Max, metric.Step}
		for _, category := range metric.Categories {
			scales[metric.Name], scales[categoryKey(metric.Name, category.Name)] = scale{}, scale{category.Value}
		}
	}
	return scales
}

// scalesOf returns the scale of each of the task's metrics that has a score. It is nil if none has.
func (r *Results) scalesOf(scores map[string]float64) map[string]scale {
	if len(scores) == 0 {
		return nil
	}
	scales := scalesIn(r.frozen)
	maps.DeleteFunc(scales, func(metric string, _ scale) bool {
		_, scored := scores[metric]
		return !scored
	})
	return scales
}

// fillSubjects records what each annotation from an earlier format is about. If it is cut short, the next call goes on.
func (db *DB) fillSubjects(ctx context.Context) error {
	tasks, err := all(ctx, db.read, func(rows *sql.Rows, t *eval.Task) error { return rows.Scan(&t.WorkspaceID, &t.ID) },
		`SELECT workspace_id, id FROM tasks WHERE NOT deleted AND id IN (SELECT task_id FROM annotations WHERE input IS NULL)`)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		results, err := db.In(task.WorkspaceID).TaskResults(ctx, task.ID)
		if err != nil {
			return err
		}
		positions, err := all(ctx, db.read, value[int],
			`SELECT DISTINCT position FROM annotations WHERE task_id = ? AND +input IS NULL ORDER BY position`, task.ID)
		if err != nil {
			return err
		}
		for page := range slices.Chunk(positions, batchRows) {
			if err := db.transact(ctx, func(tx *sql.Tx) error { return results.fillSubjectsAt(ctx, tx, page) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Results) fillSubjectsAt(ctx context.Context, tx *sql.Tx, positions []int) error {
	annotations, err := all(ctx, tx, scanAnnotation, selectAnnotations+
		`WHERE task_id = ? AND position IN (SELECT value FROM json_each(?)) ORDER BY position`, r.task.ID, asJSON{positions})
	if err != nil {
		return err
	}
	update, err := tx.PrepareContext(ctx,
		`UPDATE annotations SET input = ?, output = ?, evidence = ?, scales = ? WHERE id = ? AND input IS NULL`)
	if err != nil {
		return err
	}
	defer update.Close()
	for line, err := range r.StreamAt(ctx, positions) {
		if err != nil {
			return err
		}
		for ; len(annotations) > 0 && annotations[0].Position == line.Row.Position; annotations = annotations[1:] {
			a := annotations[0]
			s := line.Subject(a.Variant)
			_, err := update.Exec(int64(s.Input), int64(s.Output), int64(s.Evidence), asJSON{r.scalesOf(a.Scores)}, a.ID)
			if err != nil {
				return err
			}
		}
	}
	return nil
}
