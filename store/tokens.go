package store

import (
	"context"
	"database/sql"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// Token lets a program use the API as one person in one workspace.
type Token struct {
	ID          int64
	Name        string
	WorkspaceID int64
	User        User
	// UsedAt is right to within tokenUseStep, and zero if the token was never used.
	CreatedAt, UsedAt time.Time
}

// tokenUseStep keeps a busy token from costing a write with each request.
const tokenUseStep = 10 * time.Minute

const selectTokens = `SELECT tokens.id, tokens.name, workspace_id, tokens.created_at, used_at, user_id, users.name
	FROM tokens JOIN users ON users.id = user_id `

func scanToken(rows *sql.Rows, t *Token) error {
	return rows.Scan(&t.ID, &t.Name, &t.WorkspaceID, asTime{&t.CreatedAt}, asTime{&t.UsedAt}, &t.User.ID, &t.User.Name)
}

// CreateToken returns the credential of a new token. It cannot be read again.
func (w Workspace) CreateToken(ctx context.Context, userID int64, name string) (string, error) {
	if err := eval.CheckName(name); err != nil {
		return "", err
	}
	credential, hash := newCredential("assay_")
	err := change(ctx, w.db.write,
		`INSERT INTO tokens (hash, user_id, workspace_id, name, created_at) VALUES (?, ?, ?, ?, ?)`,
		hash, userID, w.ID, name, now())
	return credential, nameTaken(err, text.New("token of yours"), name)
}

// Tokens lists the tokens of one member, or of all if userID is 0, newest first.
func (w Workspace) Tokens(ctx context.Context, userID int64) ([]Token, error) {
	return all(ctx, w.db.read, scanToken,
		selectTokens+`WHERE workspace_id = ? AND ? IN (0, user_id) ORDER BY tokens.id DESC`, w.ID, userID)
}

// RevokeToken deletes a token of one member, or of any if userID is 0.
func (w Workspace) RevokeToken(ctx context.Context, userID, id int64) error {
	return change(ctx, w.db.write,
		`DELETE FROM tokens WHERE workspace_id = ? AND ? IN (0, user_id) AND id = ?`, w.ID, userID, id)
}

// UseToken returns the token that has that credential, and notes that it was used.
func (db *DB) UseToken(ctx context.Context, credential string) (Token, error) {
	token, err := one(ctx, db.read, scanToken, selectTokens+`WHERE hash = ? AND NOT disabled`, digest(credential))
	if err == nil && time.Since(token.UsedAt) > tokenUseStep {
		err = change(ctx, db.write, `UPDATE tokens SET used_at = ? WHERE id = ?`, now(), token.ID)
		if _, unwritable := DiskFaultIn(err, db.dir); unwritable {
			return token, nil // reading must go on
		}
	}
	return token, err
}
