package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

// SetBreakdown chooses the column by which a started task's summary splits each metric. "" chooses none.
func (r *Results) SetBreakdown(ctx context.Context, column string) error {
	if column != "" && !slices.Contains(r.frozen.Columns, column) {
		return eval.Invalid("column", "This task has no column “%s”. Pick one from the list.", eval.Shorten(column, 60))
	}
	return r.db.transact(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, `UPDATE tasks SET revision = revision + 1 WHERE id = ? AND NOT deleted`, r.task.ID); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE task_specs
			SET spec = json_set(spec, '$.breakdown', ?1), frozen = json_set(frozen, '$.breakdown', ?1)
			WHERE task_id = ?2`, column, r.task.ID)
	})
}
