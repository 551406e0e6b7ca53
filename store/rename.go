package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// followRename keeps applications, drafts and future copies of tasks pointing at a renamed record.
// Frozen specs are left alone.
func (w Workspace) followRename(ctx context.Context, tx *sql.Tx, rename eval.Rename) error {
	if rename.From == rename.To {
		return nil
	}
	if rename.Of == eval.RenameModel {
		_, err := tx.ExecContext(ctx, `UPDATE knowledge_bases SET embedding_model = ?
			WHERE workspace_id = ? AND embedding_model = ?`, rename.To, w.ID, rename.From)
		if err != nil {
			return err
		}
	}
	err := rewrite(ctx, tx, rename.InApp,
		`SELECT id, config FROM applications WHERE workspace_id = ?`,
		`UPDATE applications SET config = ? WHERE id = ?`, w.ID)
	if err != nil {
		return err
	}
	return rewrite(ctx, tx, rename.InSpec,
		`SELECT id, spec FROM tasks JOIN task_specs ON task_id = id WHERE workspace_id = ? AND NOT deleted`,
		`UPDATE task_specs SET spec = ? WHERE task_id = ?`, w.ID)
}

// rewrite passes each JSON document that query finds to edit, and stores those that it changed.
func rewrite[T any](ctx context.Context, tx *sql.Tx, edit func(*T) bool, query, update string, args ...any) error {
	type record struct {
		id       int64
		document T
	}
	records, err := all(ctx, tx, func(rows *sql.Rows, r *record) error {
		return rows.Scan(&r.id, asJSON{&r.document})
	}, query, args...)
	if err != nil {
		return err
	}
	for _, r := range records {
		if edit(&r.document) {
			if err := change(ctx, tx, update, asJSON{r.document}, r.id); err != nil {
				return err
			}
		}
	}
	return nil
}
