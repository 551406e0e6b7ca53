package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

// canManageSQL is the condition under which one person may reset or disable another's account: being an enabled
// admin of every workspace that it belongs to. Anything less would hand them rights that they do not have.
func canManageSQL(adminID, userID string) string {
	return `(` + adminID + ` != ` + userID + `
		AND EXISTS (SELECT 1 FROM users AS manager WHERE manager.id = ` + adminID + ` AND NOT manager.disabled)
		AND EXISTS (SELECT 1 FROM members AS theirs WHERE theirs.user_id = ` + userID + `)
		AND NOT EXISTS (
			SELECT theirs.workspace_id FROM members AS theirs WHERE theirs.user_id = ` + userID + `
			EXCEPT SELECT own.workspace_id FROM members AS own WHERE own.user_id = ` + adminID + ` AND own.role = 'admin'))`
}

// manage runs do if the admin manages that member's account, and returns the member.
func (w Workspace) manage(ctx context.Context, adminID, userID int64, do func(*sql.Tx) error) (user User, err error) {
	err = w.db.transact(ctx, func(tx *sql.Tx) error {
		user, err = one(ctx, tx, scanUser,
			selectUsers+`JOIN members ON user_id = id WHERE workspace_id = ? AND id = ?`, w.ID, userID)
		if err != nil {
			return err
		}
		switch managed, err := one(ctx, tx, value[bool], `SELECT `+canManageSQL("?1", "?2"), adminID, userID); {
		case err != nil:
			return err
		case adminID == userID:
			return eval.Conflict(text.New("You cannot do this to your own account. Ask another admin."))
		case !managed:
			return eval.Conflict(text.New("This account also belongs to a workspace in which you are not an admin. " +
				"Ask an admin of all its workspaces, or remove it from this one."))
		}
		return do(tx)
	})
	return user, err
}

// SetDisabled disables a member's account, which ends its sign-ins and stops its tokens, or enables it again.
func (w Workspace) SetDisabled(ctx context.Context, adminID, userID int64, disabled bool) (User, error) {
	return w.manage(ctx, adminID, userID, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE users SET disabled = ? WHERE id = ?`, disabled, userID)
		if err != nil || !disabled {
			return err
		}
		return endSignInsAndResetLinks(ctx, tx, userID)
	})
}

// ChangePassword replaces a password with a new one if current is right, and ends the account's sign-ins and tokens.
func (db *DB) ChangePassword(ctx context.Context, user User, current string, password PasswordHash) error {
	old, err := db.checkPassword(ctx, user.Name, current)
	if err != nil {
		return err
	}
	return db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE users SET password_hash = ? WHERE id = ? AND password_hash = ?`,
			password, user.ID, old)
		if errors.Is(err, eval.ErrNotFound) {
			return ErrWrongPassword
		}
		if err != nil {
			return err
		}
		return revokeAll(ctx, tx, user.ID)
	})
}

// RecoverAccount enables an account, sets its password and ends its sign-ins and tokens.
// A linked identity stays. It is for whoever runs the server.
func (db *DB) RecoverAccount(ctx context.Context, userID int64, password PasswordHash) error {
	return db.transact(ctx, func(tx *sql.Tx) error { return recoverAccount(ctx, tx, userID, password) })
}

func recoverAccount(ctx context.Context, tx *sql.Tx, userID int64, login Login) error {
	if err := change(ctx, tx, `UPDATE users SET password_hash = '', disabled = 0 WHERE id = ?`, userID); err != nil {
		return err
	}
	if err := login.attach(ctx, tx, userID); err != nil {
		return err
	}
	return revokeAll(ctx, tx, userID)
}

// revokeAll ends all access that the old password gave. Whoever knew it could have made a token.
func revokeAll(ctx context.Context, tx *sql.Tx, userID int64) error {
	if _, err := tx.ExecContext(ctx, `DELETE FROM tokens WHERE user_id = ?`, userID); err != nil {
		return err
	}
	return endSignInsAndResetLinks(ctx, tx, userID)
}

// endSignInsAndResetLinks ends an account's sign-ins, and voids the links that would open it.
func endSignInsAndResetLinks(ctx context.Context, tx *sql.Tx, userID int64) error {
	for _, table := range []string{"sign_ins", "links", "sign_in_links"} {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE user_id = ?`, userID); err != nil {
			return err
		}
	}
	return deleteInvalidLinks(ctx, tx)
}
