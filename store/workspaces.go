package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// CreateWorkspace creates a workspace whose only member is its admin.
func (db *DB) CreateWorkspace(ctx context.Context, name string, adminID int64) (Workspace, error) {
	if err := eval.CheckName(name); err != nil {
		return Workspace{}, err
	}
	w := Workspace{db: db}
	err := db.transact(ctx, func(tx *sql.Tx) (err error) {
		w.ID, err = one(ctx, tx, value[int64], `INSERT INTO workspaces (name) VALUES (?) RETURNING id`, name)
		if err != nil {
			return err
		}
		return w.join(ctx, tx, adminID, Admin)
	})
	return w, nameTaken(err, text.New("workspace"), name)
}

// WorkspaceNamed returns the workspace of that name, or the oldest one if the name is empty.
func (db *DB) WorkspaceNamed(ctx context.Context, name string) (Workspace, error) {
	id, err := one(ctx, db.read, value[int64],
		`SELECT id FROM workspaces WHERE NOT deleted AND (?1 = '' OR name = ?1 COLLATE NOCASE) ORDER BY id LIMIT 1`, name)
	return db.In(id), err
}

// Rename gives the workspace another name.
func (w Workspace) Rename(ctx context.Context, name string) error {
	if err := eval.CheckName(name); err != nil {
		return err
	}
	err := w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := w.recordEdit(ctx, tx, WorkspaceRecord, w.ID); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE workspaces SET name = ? WHERE id = ? AND NOT deleted`, name, w.ID)
	})
	return nameTaken(err, text.New("workspace"), name)
}

// Contents counts what a workspace holds.
type Contents struct{ Tasks, Sets, Applications, KnowledgeBases, Models int }

// Contents returns what deleting the workspace would lose.
func (w Workspace) Contents(ctx context.Context) (Contents, error) {
	return one(ctx, w.db.read, func(rows *sql.Rows, c *Contents) error {
		return rows.Scan(&c.Tasks, &c.Sets, &c.Applications, &c.KnowledgeBases, &c.Models)
	}, `SELECT
		(SELECT count(*) FROM tasks WHERE workspace_id = ?1 AND NOT deleted),
		(SELECT count(*) FROM sets WHERE workspace_id = ?1 AND state = 'ready'),
		(SELECT count(*) FROM applications WHERE workspace_id = ?1),
		(SELECT count(*) FROM knowledge_bases WHERE workspace_id = ?1),
		(SELECT count(*) FROM models WHERE workspace_id = ?1)`, w.ID)
}

// Delete closes the workspace and removes its keys at once, and leaves its results to Purge.
// The admin must have another workspace to go to, so the last one is never deleted.
func (w Workspace) Delete(ctx context.Context, adminID int64) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		others, err := one(ctx, tx, value[int],
			`SELECT count(*) FROM members WHERE user_id = ? AND workspace_id != ?`, adminID, w.ID)
		if err != nil {
			return err
		}
		if others == 0 {
			return eval.Conflict(text.New("This is your only workspace. Create another before you delete it."))
		}
		if err := change(ctx, tx, `UPDATE workspaces SET deleted = 1 WHERE id = ? AND NOT deleted`, w.ID); err != nil {
			return err
		}
		if err := emptyDeletedWorkspaces(ctx, tx); err != nil {
			return err
		}
		return deleteInvalidLinks(ctx, tx)
	})
}

func emptyDeletedWorkspaces(ctx context.Context, q querier) error {
	const inDeleted = ` workspace_id IN (SELECT id FROM workspaces WHERE deleted);`
	_, err := q.ExecContext(ctx, `
		DELETE FROM members WHERE`+inDeleted+`
		DELETE FROM admissions WHERE`+inDeleted+`
		DELETE FROM models WHERE`+inDeleted+`
		DELETE FROM webhooks WHERE`+inDeleted+`
		DELETE FROM applications WHERE`+inDeleted+`
		UPDATE tasks SET deleted = 1 WHERE NOT deleted AND`+inDeleted+`
		UPDATE sets SET state = 'deleted' WHERE state = 'ready' AND`+inDeleted)
	return err
}
