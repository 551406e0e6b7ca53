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
}

const selectUsers = `SELECT users.id, users.name, disabled FROM users `

func scanUser(rows *sql.Rows, u *User) error { return rows.Scan(&u.ID, &u.Name, &u.Disabled) }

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
func (db *DB) CreateFirstUser(ctx context.Context, name string, password PasswordHash) (user User, err error) {
	err = db.transact(ctx, func(tx *sql.Tx) error {
		if user, err = insertUser(ctx, tx, name, password); err != nil {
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

func insertUser(ctx context.Context, tx *sql.Tx, name string, password PasswordHash) (User, error) {
	if err := eval.CheckName(name); err != nil {
		return User{}, err
	}
	user, err := one(ctx, tx, scanUser,
		`INSERT INTO users (name, password_hash, created_at) VALUES (?, ?, ?) RETURNING id, name, disabled`,
		name, password, now())
	if eval.ProblemsIn(nameTaken(err, text.New("person"), name)) != nil {
		return user, eval.Invalid("name", "Another person is already named “%s”. Choose a different name. If that account is "+
			"yours, sign in with it; if you cannot, ask an admin to add it to the workspace again, under People.", name)
	}
	return user, err
}
