package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// Losses counts what goes with a task when it is deleted.
type Losses struct{ Outputs, Annotations, Exports int }

// Losses returns what deleting a task would lose.
func (w Workspace) Losses(ctx context.Context, task eval.Task) (Losses, error) {
	if task.Status == eval.Draft {
		return Losses{}, nil
	}
	results, err := w.Results(ctx, task)
	if err != nil {
		return Losses{}, err
	}
	annotations, err := results.Annotations(ctx)
	if err != nil {
		return Losses{}, err
	}
	return one(ctx, w.db.read, func(rows *sql.Rows, l *Losses) error {
		l.Annotations = len(annotations)
		return rows.Scan(&l.Outputs, &l.Exports)
	}, `SELECT (SELECT count(*) FROM measures WHERE id >= ? AND id < ?),
		(SELECT count(*) FROM exports WHERE task_id = ? AND status != 'failed')`,
		task.ID*idsPerTask, (task.ID+1)*idsPerTask, task.ID)
}
