package store

import (
	"context"

	"assay/eval"
)

// OutdatedMeans lists an application's tasks whose stored means have intervals from an earlier method.
func (w Workspace) OutdatedMeans(ctx context.Context, applicationID int64) ([]int64, error) {
	return all(ctx, w.db.read, value[int64],
		`SELECT id FROM tasks WHERE workspace_id = ? AND application_id = ? AND means_outdated`, w.ID, applicationID)
}

// RenewMeans replaces a task's outdated means, unless the task has changed since it was read.
func (w Workspace) RenewMeans(ctx context.Context, task eval.Task, means []eval.BaselineMean) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE tasks SET means = ?, means_outdated = 0
		WHERE id = ? AND workspace_id = ? AND revision = ?`, asJSON{means}, task.ID, w.ID, task.Revision)
	return err
}

// SetVerdict stores a task's Verdict, unless the task has changed since it was read.
func (w Workspace) SetVerdict(ctx context.Context, task eval.Task) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE tasks SET verdict = ? WHERE id = ? AND workspace_id = ? AND revision = ?`,
		asJSON{task.Verdict}, task.ID, w.ID, task.Revision)
	return err
}
