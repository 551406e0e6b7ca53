package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

// Role is what a person may do in a workspace.
type Role string

// The roles. Each includes those before it.
const (
	Annotator Role = "annotator"
	Analyst   Role = "analyst"
	Admin     Role = "admin"
)

// Roles lists the roles from the least to the most able.
var Roles = []Role{Annotator, Analyst, Admin}

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool {
	return slices.Contains(Roles, other) && slices.Index(Roles, r) >= slices.Index(Roles, other)
}

func (r Role) check() error {
	if !slices.Contains(Roles, r) {
		return eval.Invalid("role", "Choose a role: annotator, analyst or admin.")
	}
	return nil
}

// Membership is a workspace as one of its members knows it.
type Membership struct {
	WorkspaceID int64
	Workspace   string
	Role        Role
}

// Memberships lists a person's workspaces, oldest first.
func (db *DB) Memberships(ctx context.Context, userID int64) ([]Membership, error) {
	return all(ctx, db.read, func(rows *sql.Rows, m *Membership) error {
		return rows.Scan(&m.WorkspaceID, &m.Workspace, &m.Role)
	}, `SELECT id, name, role FROM members JOIN workspaces ON id = workspace_id WHERE user_id = ? ORDER BY id`, userID)
}

// join makes a person a member. One who is a member already keeps their role.
func (w Workspace) join(ctx context.Context, tx *sql.Tx, userID int64, role Role) error {
	if err := role.check(); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO members VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, userID, w.ID, role)
	return err
}
