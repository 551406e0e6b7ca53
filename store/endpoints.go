package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// endpointTable is the table of models or that of applications. Both hold named records, each with its
// configuration as JSON and with secrets that are sealed for its URL.
type endpointTable[T any] struct {
	name   string
	kind   RecordKind
	noun   text.Message
	rename eval.RenameKind
	// fields points at those of a record's fields that the table needs.
	fields func(*T) endpointFields
	// checkMove refuses a change of URL that the saved secrets may not follow.
	checkMove func(from, to string) error
}

type endpointFields struct {
	id         *int64
	name       *string
	hasSecrets *bool
	url        *string
}

func (t endpointTable[T]) query(rest string) string {
	return `SELECT config, id, name, secrets FROM ` + t.name + ` WHERE workspace_id = ? ` + rest
}

func (t endpointTable[T]) scan(rows *sql.Rows, record *T) error {
	_, err := t.scanSealed(rows, record)
	return err
}

func (t endpointTable[T]) scanSealed(rows *sql.Rows, record *T) (sealed []byte, err error) {
	f := t.fields(record)
	err = rows.Scan(asJSON{record}, f.id, f.name, &sealed)
	*f.hasSecrets = sealed != nil
	return sealed, err
}

func (t endpointTable[T]) list(ctx context.Context, w Workspace) ([]T, error) {
	return all(ctx, w.db.read, t.scan, t.query(`ORDER BY name COLLATE NOCASE`), w.ID)
}

func (t endpointTable[T]) get(ctx context.Context, w Workspace, id int64) (T, error) {
	return one(ctx, w.db.read, t.scan, t.query(`AND id = ?`), w.ID, id)
}

// withSecrets reads a record and its secrets in one query, so that the secrets are the ones for that URL.
func (t endpointTable[T]) withSecrets(ctx context.Context, w Workspace, id int64) (T, eval.Secrets, error) {
	var sealed []byte
	record, err := one(ctx, w.db.read, func(rows *sql.Rows, record *T) (err error) {
		sealed, err = t.scanSealed(rows, record)
		return err
	}, t.query(`AND id = ?`), w.ID, id)
	if err != nil {
		return record, eval.Secrets{}, err
	}
	secrets, err := w.db.unseal(sealed, *t.fields(&record).url)
	return record, secrets, err
}

// save creates the record if its ID is 0, else updates it, and returns its ID. Nil secrets keep the saved ones.
func (t endpointTable[T]) save(ctx context.Context, w Workspace, record T, secrets *eval.Secrets) (int64, error) {
	f := t.fields(&record)
	id, name := *f.id, *f.name
	if err := eval.CheckName(name); err != nil {
		return 0, err
	}
	var sealed []byte
	if secrets != nil {
		var err error
		if sealed, err = w.db.seal(ctx, *secrets, *f.url); err != nil {
			return 0, err
		}
	}
	err := w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if id == 0 {
			id, err = one(ctx, tx, value[int64],
				`INSERT INTO `+t.name+` (workspace_id, name, config, secrets) VALUES (?, ?, ?, ?) RETURNING id`,
				w.ID, name, asJSON{record}, sealed)
			return err
		}
		saved, err := one(ctx, tx, t.scan, t.query(`AND id = ?`), w.ID, id)
		if err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, t.kind, id); err != nil {
			return err
		}
		old := t.fields(&saved)
		if secrets == nil && *old.hasSecrets {
			if err := t.checkMove(*old.url, *f.url); err != nil {
				return err
			}
		}
		err = change(ctx, tx, `UPDATE `+t.name+` SET name = ?, config = ?, secrets = iif(?, secrets, ?) WHERE id = ?`,
			name, asJSON{record}, secrets == nil, sealed, id)
		if err != nil {
			return err
		}
		return w.followRename(ctx, tx, eval.Rename{Of: t.rename, From: *old.name, To: name})
	})
	return id, nameTaken(err, t.noun, name)
}

func (t endpointTable[T]) delete(ctx context.Context, w Workspace, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM `+t.name+` WHERE workspace_id = ? AND id = ?`, w.ID, id)
}
