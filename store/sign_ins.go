package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"time"

	"assay/eval"
)

// SignInLifetime is how long a sign-in lasts.
const SignInLifetime = 30 * 24 * time.Hour

// ErrWrongPassword means that no enabled account has that name and password.
var ErrWrongPassword = errors.New("wrong name or password")

// SignIn checks a name and a password, and returns the credential of a new sign-in.
func (db *DB) SignIn(ctx context.Context, name, password string) (string, error) {
	hash, err := db.checkPassword(ctx, name, password)
	if err != nil {
		return "", err
	}
	return db.StartSignIn(ctx, name, hash)
}

func (db *DB) checkPassword(ctx context.Context, name, password string) (PasswordHash, error) {
	hash, err := db.passwordHash(ctx, name)
	if err == nil && !hash.matches(password) {
		return "", ErrWrongPassword
	}
	return hash, err
}

// passwordHash returns "" for an unknown name.
func (db *DB) passwordHash(ctx context.Context, name string) (PasswordHash, error) {
	return one(ctx, db.read, value[PasswordHash], `SELECT ifnull((SELECT password_hash FROM users WHERE name = ?), '')`, name)
}

// BrowserMark returns a value by which a browser can later show that it once had this account's present password.
// It gives no access, and tells nothing about the password. It is "" for an unknown name.
func (db *DB) BrowserMark(ctx context.Context, name string) (string, error) {
	hash, err := db.passwordHash(ctx, name)
	if hash == "" {
		return "", err
	}
	return hex.EncodeToString(digest(string(hash))), nil
}

// StartSignIn returns the credential of a new sign-in, provided that the account's password is still that one:
// a check that was under way while the password changed signs nobody in.
func (db *DB) StartSignIn(ctx context.Context, name string, password PasswordHash) (string, error) {
	credential, hash := newCredential("")
	err := db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE expires_at < ?`, now()); err != nil {
			return err
		}
		return change(ctx, tx,
			`INSERT INTO sign_ins SELECT ?, id, ? FROM users WHERE name = ? AND password_hash = ? AND NOT disabled`,
			hash, now()+SignInLifetime.Milliseconds(), name, password)
	})
	if errors.Is(err, eval.ErrNotFound) {
		return "", ErrWrongPassword
	}
	return credential, err
}

// SignedInUser returns the person whose sign-in has that credential.
func (db *DB) SignedInUser(ctx context.Context, credential string) (User, error) {
	return one(ctx, db.read, scanUser,
		selectUsers+`JOIN sign_ins ON user_id = id WHERE hash = ? AND expires_at > ? AND NOT disabled`,
		digest(credential), now())
}

// SignOut ends a sign-in, if it has not ended already.
func (db *DB) SignOut(ctx context.Context, credential string) error {
	_, err := db.write.ExecContext(ctx, `DELETE FROM sign_ins WHERE hash = ?`, digest(credential))
	return err
}
