package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Role is what a person may do in a workspace.
type Role string

// The roles. A viewer reads reports and an annotator rates outputs, and neither may do what the other does.
// An analyst may do both, and an admin all that an analyst may.
const (
	Viewer    Role = "viewer"
	Annotator Role = "annotator"
	Analyst   Role = "analyst"
	Admin     Role = "admin"
)

// Roles lists the roles from the least to the most able.
var Roles = []Role{Viewer, Annotator, Analyst, Admin}

var roleWords = map[Role]text.Message{
	Viewer: text.New("viewer"), Annotator: text.New("annotator"), Analyst: text.New("analyst"), Admin: text.New("admin"),
}

// Words names the role within a sentence.
func (r Role) Words() text.Message { return cmp.Or(roleWords[r], text.Verbatim(string(r))) }

// Includes reports whether r may do all that other may.
func (r Role) Includes(other Role) bool {
	if r == Annotator && other == Viewer {
		return false // a report would sway an annotator's blind scores
	}
	return slices.Contains(Roles, other) && slices.Index(Roles, r) >= slices.Index(Roles, other)
}

func (r Role) check() error {
	if !slices.Contains(Roles, r) {
		return eval.Invalid("role", "Choose a role: viewer, annotator, analyst or admin.")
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

// Member is a person as a workspace knows them.
type Member struct {
	User
	Role Role
	// Managed says that whoever asked may reset and disable the account.
	Managed bool
}

// Members lists the workspace's people by name, for the admin who asks.
func (w Workspace) Members(ctx context.Context, adminID int64) ([]Member, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, m *Member) error {
		return rows.Scan(append(m.columns(), &m.Role, &m.Managed)...)
	}, `SELECT `+userColumns+`, role, `+canManageSQL("?1", "users.id")+`
		FROM users JOIN members ON user_id = id WHERE workspace_id = ?2 ORDER BY name`, adminID, w.ID)
}

// Colleague is a person whom an admin can add to a workspace.
type Colleague struct {
	User
	// Removed says that the person is in no workspace.
	Removed bool
}

// Colleagues lists the people whom an admin can add without an invitation: the members of their other workspaces,
// and people who are left in no workspace. Adding one of those lets the admin reset the account, so it must have been
// removed from this workspace last, or else the admin must be one of every workspace.
func (w Workspace) Colleagues(ctx context.Context, adminID int64) ([]Colleague, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, c *Colleague) error {
		return rows.Scan(&c.ID, &c.Name, &c.Disabled, &c.Removed)
	}, `WITH own AS (SELECT workspace_id FROM members WHERE user_id = ?2 AND role = 'admin')
		SELECT id, name, disabled, id NOT IN (SELECT user_id FROM members) AS removed FROM users
		WHERE id NOT IN (SELECT user_id FROM members WHERE workspace_id = ?1) AND iif(removed,
			removed_from = ?1 OR NOT EXISTS (SELECT 1 FROM workspaces WHERE NOT deleted AND workspaces.id NOT IN own),
			NOT disabled AND id IN (SELECT user_id FROM members WHERE workspace_id IN own))
		ORDER BY removed, name`, w.ID, adminID)
}

// AddMember makes a person a member. One who is a member already keeps their role.
func (w Workspace) AddMember(ctx context.Context, userID int64, role Role) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error { return w.join(ctx, tx, userID, role) })
}

// SetRole changes a member's role.
func (w Workspace) SetRole(ctx context.Context, userID int64, role Role) error {
	if err := role.check(); err != nil {
		return err
	}
	return w.changeMember(ctx, func(tx *sql.Tx) error {
		if err := w.recordEdit(ctx, tx, RoleRecord, userID); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE members SET role = ? WHERE workspace_id = ? AND user_id = ?`, role, w.ID, userID)
	})
}

// RemoveMember ends a membership and revokes its tokens. The account and its annotations stay.
// Only an admin can bring the person back: no admission does.
func (w Workspace) RemoveMember(ctx context.Context, userID int64) error {
	return w.changeMember(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, `DELETE FROM members WHERE workspace_id = ? AND user_id = ?`, w.ID, userID); err != nil {
			return err
		}
		if err := change(ctx, tx, `REPLACE INTO removals VALUES (?, ?)`, userID, w.ID); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE users SET removed_from = iif(id IN (SELECT user_id FROM members), NULL, ?)
			WHERE id = ?`, w.ID, userID)
	})
}

// changeMember runs do, unless that leaves the workspace without an admin.
func (w Workspace) changeMember(ctx context.Context, do func(*sql.Tx) error) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := do(tx); err != nil {
			return err
		}
		admins, err := one(ctx, tx, value[int], `SELECT count(*) FROM members JOIN users ON id = user_id
			WHERE workspace_id = ? AND role = 'admin' AND NOT disabled`, w.ID)
		if err == nil && admins == 0 {
			return eval.Conflict(text.New("A workspace needs an admin. Make someone else an admin first."))
		}
		if err != nil {
			return err
		}
		return deleteInvalidLinks(ctx, tx)
	})
}

func (w Workspace) join(ctx context.Context, tx *sql.Tx, userID int64, role Role) error {
	if err := role.check(); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO members VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING;
		UPDATE users SET removed_from = NULL WHERE id = ?1`, userID, w.ID, role)
	return err
}
