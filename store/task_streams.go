package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// SaveStreamShape records in a started task's frozen spec what has been learnt of a variant's streams.
func (w Workspace) SaveStreamShape(ctx context.Context, id int64, variant string, shape eval.StreamShape) error {
	record := func(frozen *eval.Frozen) bool {
		if frozen.Streams == nil {
			frozen.Streams = map[string]eval.StreamShape{}
		}
		frozen.Streams[variant] = shape
		return true
	}
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		return rewrite(ctx, tx, record, `
			SELECT task_id, frozen FROM task_specs JOIN tasks ON tasks.id = task_id WHERE workspace_id = ? AND task_id = ?`,
			`UPDATE task_specs SET frozen = ? WHERE task_id = ?`, w.ID, id)
	})
}
