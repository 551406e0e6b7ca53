package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

// Trend returns the latest succeeded tasks, up to limit, that have a saved application as their baseline.
// They are in the order in which their outputs were made, so a re-score stands beside the task that it copied.
// It reads the means stored at each task's end, and none of its results.
func (w Workspace) Trend(ctx context.Context, applicationID int64, limit int) ([]eval.TrendPoint, error) {
	trend, err := all(ctx, w.db.read, func(rows *sql.Rows, p *eval.TrendPoint) error {
		return rows.Scan(&p.TaskID, &p.Name, asTime{&p.OutputsAt}, &p.Rescore, asJSON{&p.Means}, asJSON{&p.Frozen})
	}, `SELECT id, name, outputs_at, source_id IS NOT NULL, means, frozen FROM tasks JOIN task_specs ON task_id = id
		WHERE workspace_id = ? AND application_id = ? AND status = 'succeeded' AND means IS NOT NULL AND NOT deleted
		ORDER BY outputs_at DESC, id DESC LIMIT ?`, w.ID, applicationID, limit)
	slices.Reverse(trend)
	return trend, err
}

// TaskName is a task in a list to pick from.
type TaskName struct {
	ID   int64
	Name string
}

// ComparableTasks lists the finished tasks that have scores, newest first. Unless sharingWith is 0, it keeps those
// that share a set with that task.
func (w Workspace) ComparableTasks(ctx context.Context, sharingWith int64) ([]TaskName, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, t *TaskName) error { return rows.Scan(&t.ID, &t.Name) }, `
		SELECT id, name FROM tasks JOIN task_specs ON task_id = id
		WHERE workspace_id = ?1 AND NOT deleted AND status IN ('succeeded', 'failed') AND done = total
			AND frozen ->> '$.primary' != ''
			AND (?2 = 0 OR id IN (
				SELECT other.task_id FROM task_sets AS own JOIN task_sets AS other USING (set_id) WHERE own.task_id = ?2))
		ORDER BY id DESC`, w.ID, sharingWith)
}
