package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// ProviderSignInLifetime is how long a sign-in through the provider lasts. It is short, because the provider
// does not tell us when it closes someone's account.
const ProviderSignInLifetime = 24 * time.Hour

// Identity is a person as an OpenID Connect provider vouched for them. Only Issuer and Subject say who they are.
type Identity struct {
	Issuer, Subject string
	// Label is an address or a name to show, and Name is what to suggest for a new account.
	Label, Name string
	// VerifiedDomain is that of their email address, if the provider has verified the address.
	VerifiedDomain string
	Groups         []string
}

// Login is a way into an account: a [PasswordHash] or an [Identity].
type Login interface {
	// attach lets it open an account, in place of any other of its kind.
	attach(ctx context.Context, tx *sql.Tx, userID int64) error
}

func (h PasswordHash) attach(ctx context.Context, tx *sql.Tx, userID int64) error {
	return change(ctx, tx, `UPDATE users SET password_hash = ? WHERE id = ?`, h, userID)
}

func (i Identity) attach(ctx context.Context, tx *sql.Tx, userID int64) error {
	switch owner, err := i.owner(ctx, tx); {
	case err == nil && owner.ID != userID:
		return eval.Conflict(text.New("%s already signs in to the account “%s”, and can be linked to only one.", i.Label, owner.Name))
	case err != nil && !errors.Is(err, eval.ErrNotFound):
		return err
	}
	return change(ctx, tx, `REPLACE INTO identities VALUES (?, ?, ?, ?)`, userID, i.Issuer, i.Subject, i.Label)
}

func (i Identity) owner(ctx context.Context, q querier) (User, error) {
	return one(ctx, q, scanUser, selectUsers+`WHERE id = (SELECT user_id FROM identities WHERE issuer = ? AND subject = ?)`,
		i.Issuer, i.Subject)
}

// UserWith returns the account that an identity is linked to.
func (db *DB) UserWith(ctx context.Context, identity Identity) (User, error) {
	return identity.owner(ctx, db.read)
}

// SignInWith returns the credential of a new sign-in to an identity's account, which first joins the workspaces
// that admit it.
func (db *DB) SignInWith(ctx context.Context, identity Identity) (credential string, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		user, err := identity.owner(ctx, tx)
		if err != nil {
			return err
		}
		if user.Disabled {
			return eval.Conflict(text.New("The account “%s” is disabled. An admin can enable it.", user.Name))
		}
		if err := change(ctx, tx, `UPDATE identities SET label = ? WHERE user_id = ?`, identity.Label, user.ID); err != nil {
			return err
		}
		if err := db.admit(ctx, tx, user.ID, identity); err != nil {
			return err
		}
		credential, err = insertSignIn(ctx, tx, user.ID, ProviderSignInLifetime)
		return err
	})
	return credential, err
}

// Link lets an identity open the account of the sign-in with that credential.
// An identity that it replaces loses its sign-ins, as with Unlink.
func (db *DB) Link(ctx context.Context, credential string, identity Identity) error {
	return db.changeLink(ctx, credential, func(tx *sql.Tx, user User) error { return identity.attach(ctx, tx, user.ID) })
}

// Unlink leaves only the password to open the account of the sign-in with that credential, and ends its other sign-ins.
func (db *DB) Unlink(ctx context.Context, credential string) error {
	return db.changeLink(ctx, credential, func(tx *sql.Tx, user User) error {
		if !user.HasPassword {
			return eval.Conflict(text.New("This account has no password, so it could no longer be signed in to."))
		}
		return deleteIdentity(ctx, tx, user.ID)
	})
}

func (db *DB) changeLink(ctx context.Context, credential string, do func(*sql.Tx, User) error) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		user, err := signedInUser(ctx, tx, credential)
		if err != nil {
			return err
		}
		if err := do(tx, user); err != nil || user.Identity == "" {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM sign_ins WHERE user_id = ? AND hash != ?`, user.ID, digest(credential))
		return err
	})
}

func deleteIdentity(ctx context.Context, tx *sql.Tx, userID int64) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM identities WHERE user_id = ?`, userID)
	return err
}
