package store

import (
	"context"
	"database/sql"
	"time"

	"assay/eval"
)

// How long one-time links last.
const (
	InvitationLifetime = 7 * 24 * time.Hour
	ResetLifetime      = 24 * time.Hour
)

// linkIsValid holds while a link has not expired, and its issuer could still issue it. It takes the present time.
var linkIsValid = `(links.expires_at > ? AND iif(links.user_id IS NULL,
	EXISTS (SELECT 1 FROM members AS own JOIN users AS issuer ON issuer.id = own.user_id WHERE issuer.id = issuer_id
		AND own.workspace_id = links.workspace_id AND own.role = 'admin' AND NOT issuer.disabled),
	` + canManageSQL("links.issuer_id", "links.user_id") + `))`

// deleteInvalidLinks keeps an invalid link from working again if its issuer's rights are restored.
func deleteInvalidLinks(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM links WHERE NOT `+linkIsValid, now())
	if err == nil {
		_, err = tx.ExecContext(ctx, `DELETE FROM report_links WHERE NOT `+reportLinkIsValid, now())
	}
	return err
}

// Invitation is an unused link that makes whoever opens it a member.
type Invitation struct {
	ID int64
	Membership
	// Note reminds the admins whom it is for.
	Note, Issuer string
	ExpiresAt    time.Time
}

var selectInvitations = `SELECT links.id, workspace_id, workspaces.name, role, note, users.name, expires_at
	FROM links JOIN workspaces ON workspaces.id = workspace_id JOIN users ON users.id = issuer_id WHERE ` + linkIsValid

func scanInvitation(rows *sql.Rows, i *Invitation) error {
	return rows.Scan(&i.ID, &i.WorkspaceID, &i.Workspace, &i.Role, &i.Note, &i.Issuer, asTime{&i.ExpiresAt})
}

// Invite returns the code of a new invitation. It cannot be read again.
func (w Workspace) Invite(ctx context.Context, adminID int64, role Role, note string) (string, error) {
	if err := role.check(); err != nil {
		return "", err
	}
	code, hash := newCredential("")
	return code, change(ctx, w.db.write,
		`INSERT INTO links (hash, issuer_id, workspace_id, role, note, expires_at) VALUES (?, ?, ?, ?, ?, ?)`,
		hash, adminID, w.ID, role, eval.Shorten(note, eval.MaxNameLength), now()+InvitationLifetime.Milliseconds())
}

// Invitations lists the workspace's open invitations, newest first.
func (w Workspace) Invitations(ctx context.Context) ([]Invitation, error) {
	return all(ctx, w.db.read, scanInvitation, selectInvitations+` AND workspace_id = ? ORDER BY links.id DESC`,
		now(), w.ID)
}

// RevokeInvitation voids an invitation.
func (w Workspace) RevokeInvitation(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM links WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// Invitation returns the open invitation that has that code.
func (db *DB) Invitation(ctx context.Context, code string) (Invitation, error) {
	return one(ctx, db.read, scanInvitation, selectInvitations+` AND hash = ?`, now(), digest(code))
}

// AcceptInvitation makes a person a member, and uses up the invitation. If their ID is 0, it first creates their account.
func (db *DB) AcceptInvitation(ctx context.Context, code string, user User, login Login) (User, error) {
	err := db.transact(ctx, func(tx *sql.Tx) error {
		invitation, err := one(ctx, tx, scanInvitation, selectInvitations+` AND hash = ?`, now(), digest(code))
		if err == nil && user.ID == 0 {
			user, err = insertUser(ctx, tx, user.Name, login)
		}
		if err != nil {
			return err
		}
		if err := db.In(invitation.WorkspaceID).join(ctx, tx, user.ID, invitation.Role); err != nil {
			return err
		}
		return change(ctx, tx, `DELETE FROM links WHERE id = ?`, invitation.ID)
	})
	return user, err
}

// IssueReset returns the code of a link that sets a member's login, in place of any earlier one.
// The old login works until the link is used.
func (w Workspace) IssueReset(ctx context.Context, adminID, userID int64) (User, string, error) {
	code, hash := newCredential("")
	user, err := w.manage(ctx, adminID, userID, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM links WHERE user_id = ?`, userID); err != nil {
			return err
		}
		return change(ctx, tx, `INSERT INTO links (hash, issuer_id, user_id, expires_at) VALUES (?, ?, ?, ?)`,
			hash, adminID, userID, now()+ResetLifetime.Milliseconds())
	})
	return user, code, err
}

var selectResetUser = selectUsers + `JOIN links ON user_id = users.id WHERE ` + linkIsValid + ` AND hash = ?`

// ResetUser returns the person whose login a reset link would set.
func (db *DB) ResetUser(ctx context.Context, code string) (User, error) {
	return one(ctx, db.read, scanUser, selectResetUser, now(), digest(code))
}

// ResetLogin uses up a reset link: it enables the account, ends its sign-ins and tokens, and makes login the only way in.
// Whoever had the old password could have linked an identity of their own.
func (db *DB) ResetLogin(ctx context.Context, code string, login Login) (user User, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		if user, err = one(ctx, tx, scanUser, selectResetUser, now(), digest(code)); err != nil {
			return err
		}
		if err := deleteIdentity(ctx, tx, user.ID); err != nil {
			return err
		}
		return recoverAccount(ctx, tx, user.ID, login)
	})
	return user, err
}
