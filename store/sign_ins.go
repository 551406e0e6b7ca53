package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"errors"
	"time"

	"assay/eval"
)

// SignInLifetime is how long a sign-in with a password lasts.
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

// CheckPassword returns ErrWrongPassword unless that is the account's password.
func (db *DB) CheckPassword(ctx context.Context, name, password string) error {
	_, err := db.checkPassword(ctx, name, password)
	return err
}

func (db *DB) checkPassword(ctx context.Context, name, password string) (PasswordHash, error) {
	hash, err := db.passwordHash(ctx, name)
	if err == nil && !hash.matches(password) {
		return "", ErrWrongPassword
	}
	return hash, err
}

// passwordHash returns "" for an unknown name, and for an account without a password.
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
func (db *DB) StartSignIn(ctx context.Context, name string, password PasswordHash) (credential string, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		userID, err := one(ctx, tx, value[int64],
			`SELECT id FROM users WHERE name = ? AND password_hash = ? AND password_hash != '' AND NOT disabled`, name, password)
		if err == nil {
			credential, err = insertSignIn(ctx, tx, userID, SignInLifetime)
		}
		return err
	})
	if errors.Is(err, eval.ErrNotFound) {
		return "", ErrWrongPassword
	}
	return credential, err
}

func insertSignIn(ctx context.Context, tx *sql.Tx, userID int64, lifetime time.Duration) (string, error) {
	if _, err := tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE expires_at < ?`, now()); err != nil {
		return "", err
	}
	credential, hash := newCredential("")
	return credential, change(ctx, tx, `INSERT INTO sign_ins VALUES (?, ?, ?)`, hash, userID, now()+lifetime.Milliseconds())
}

// SignedInUser returns the person whose sign-in has that credential.
func (db *DB) SignedInUser(ctx context.Context, credential string) (User, error) {
	return signedInUser(ctx, db.read, credential)
}

func signedInUser(ctx context.Context, q querier, credential string) (User, error) {
	return one(ctx, q, scanUser,
		selectUsers+`JOIN sign_ins ON user_id = id WHERE hash = ? AND expires_at > ? AND NOT disabled`,
		digest(credential), now())
}

// SignOut ends a sign-in, if it has not ended already.
func (db *DB) SignOut(ctx context.Context, credential string) error {
	_, err := db.write.ExecContext(ctx, `DELETE FROM sign_ins WHERE hash = ?`, digest(credential))
	return err
}
