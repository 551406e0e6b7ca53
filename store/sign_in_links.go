package store

import (
	"context"
	"database/sql"
	"time"
)

// SignInLinkLifetime is how long a link from IssueSignInLink waits to be used.
const SignInLinkLifetime = 15 * time.Minute

// IssueSignInLink enables an account, and returns the code of a link that signs in to it once, in place of any earlier one.
// It is for whoever runs the server, and needs neither a password nor the provider.
func (db *DB) IssueSignInLink(ctx context.Context, userID int64) (string, error) {
	code, hash := newCredential("")
	return code, db.transact(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, `UPDATE users SET disabled = 0 WHERE id = ?`, userID); err != nil {
			return err
		}
		return change(ctx, tx, `REPLACE INTO sign_in_links VALUES (?, ?, ?)`, userID, hash, now()+SignInLinkLifetime.Milliseconds())
	})
}

const selectSignInLinkUser = selectUsers + `JOIN sign_in_links ON user_id = id WHERE hash = ? AND expires_at > ? AND NOT disabled`

// SignInLinkUser returns the person whom a link would sign in.
func (db *DB) SignInLinkUser(ctx context.Context, code string) (User, error) {
	return one(ctx, db.read, scanUser, selectSignInLinkUser, digest(code), now())
}

// UseSignInLink uses up a link, and returns the credential of a sign-in that lasts as long as one through the provider.
func (db *DB) UseSignInLink(ctx context.Context, code string) (credential string, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		user, err := one(ctx, tx, scanUser, selectSignInLinkUser, digest(code), now())
		if err != nil {
			return err
		}
		if credential, err = insertSignIn(ctx, tx, user.ID, ProviderSignInLifetime); err != nil {
			return err
		}
		return change(ctx, tx, `DELETE FROM sign_in_links WHERE user_id = ?`, user.ID)
	})
	return credential, err
}
