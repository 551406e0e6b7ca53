package store

import (
	"context"
	"errors"

	"assay/eval"
)

// groupingKey names a grouping of a task's rows by the columns that it reads.
type groupingKey struct {
	taskID  int64
	columns string
}

func (r *Results) groupingKey(columns []string) groupingKey {
	return groupingKey{r.task.ID, eval.JSONText(columns)}
}

// grouping returns a packed grouping of the task's rows. Finding one reads every row, so the answer is stored.
func (r *Results) grouping(ctx context.Context, kind string, key groupingKey, find func() ([]byte, error)) ([]byte, error) {
	packed, err := one(ctx, r.db.read, value[[]byte],
		`SELECT packed FROM task_groupings WHERE task_id = ? AND kind = ? AND columns = ?`, key.taskID, kind, key.columns)
	if !errors.Is(err, eval.ErrNotFound) {
		return packed, err
	}
	if packed, err = find(); err == nil {
		// A page must still show when the disk is full. A grouping that was not stored is found again.
		_, _ = r.db.write.ExecContext(ctx, `INSERT OR REPLACE INTO task_groupings (task_id, kind, columns, packed) VALUES (?, ?, ?, ?)`,
			key.taskID, kind, key.columns, packed)
	}
	return packed, err
}
