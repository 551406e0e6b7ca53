package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// User is a person's account.
type User struct {
	ID       int64
	Name     string
	Disabled bool
	// HasPassword is false for an account that only an identity opens.
	HasPassword bool
	// Identity is the label of the identity that is linked to the account, or "".
	Identity string
}

const (
	userColumns = `users.id, users.name, disabled, password_hash != '',
		ifnull((SELECT label FROM identities WHERE identities.user_id = users.id), '')`
	selectUsers = `SELECT ` + userColumns + ` FROM users `
)

func (u *User) columns() []any {
	return []any{&u.ID, &u.Name, &u.Disabled, &u.HasPassword, &u.Identity}
}

func scanUser(rows *sql.Rows, u *User) error { return rows.Scan(u.columns()...) }

// HasUsers reports whether the first account has been created.
func (db *DB) HasUsers(ctx context.Context) (bool, error) {
	return one(ctx, db.read, value[bool], `SELECT EXISTS (SELECT 1 FROM users)`)
}

// Users lists every account by name.
func (db *DB) Users(ctx context.Context) ([]User, error) {
	return all(ctx, db.read, scanUser, selectUsers+`ORDER BY name`)
}

// UserNamed returns the account of that name.
func (db *DB) UserNamed(ctx context.Context, name string) (User, error) {
	return one(ctx, db.read, scanUser, selectUsers+`WHERE name = ?`, name)
}

// CreateFirstUser creates the first account, as the admin of every workspace.
func (db *DB) CreateFirstUser(ctx context.Context, name string, login Login) (user User, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		if user, err = insertUser(ctx, tx, name, login); err != nil {
			return err
		}
		count, err := one(ctx, tx, value[int], `SELECT count(*) FROM users`)
		if err != nil {
			return err
		}
		if count > 1 {
			return eval.Conflict(text.New("The first account already exists. Sign in with it."))
		}
		return change(ctx, tx, `INSERT INTO members SELECT ?, id, 'admin' FROM workspaces WHERE NOT deleted`, user.ID)
	})
	return user, err
}

// CreateUser creates an account that is a member of the workspace.
func (w Workspace) CreateUser(ctx context.Context, name string, password PasswordHash, role Role) (user User, err error) {
	err = w.db.transact(ctx, func(tx *sql.Tx) error {
		if user, err = insertUser(ctx, tx, name, password); err != nil {
			return err
		}
		return w.join(ctx, tx, user.ID, role)
	})
	return user, err
}

func insertUser(ctx context.Context, tx *sql.Tx, name string, login Login) (User, error) {
	if err := eval.CheckName(name); err != nil {
		return User{}, err
	}
	id, err := one(ctx, tx, value[int64],
		`INSERT INTO users (name, password_hash, created_at) VALUES (?, '', ?) RETURNING id`, name, now())
	if eval.ProblemsIn(nameTaken(err, text.New("person"), name)) != nil {
		return User{}, eval.Invalid("name", "Another person is already named “%s”. Choose a different name. If that account is "+
			"yours, sign in with it; if you cannot, ask an admin to add it to the workspace again, under People.", name)
	}
	if err == nil {
		err = login.attach(ctx, tx, id)
	}
	if err != nil {
		return User{}, err
	}
	return one(ctx, tx, scanUser, selectUsers+`WHERE id = ?`, id)
}
