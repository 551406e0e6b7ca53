package store

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"assay/eval"
	"assay/eval/text"
)

// querier is the read pool, the writer or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// transact runs do on the writer. Keep it short: every other write waits for it.
func (db *DB) transact(ctx context.Context, do func(tx *sql.Tx) error) error {
	tx, err := db.write.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	if err := do(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// each calls visit on every row of a query.
func each(ctx context.Context, q querier, visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// all returns every row of a query.
func all[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	var list []T
	err := each(ctx, q, func(rows *sql.Rows) error {
		list = append(list, *new(T))
		return scan(rows, &list[len(list)-1])
	}, query, args...)
	return list, err
}

// one returns a query's only row, or eval.ErrNotFound.
func one[T any](ctx context.Context, q querier, scan func(*sql.Rows, *T) error, query string, args ...any) (T, error) {
	list, err := all(ctx, q, scan, query, args...)
	if err == nil && len(list) == 0 {
		err = eval.ErrNotFound
	}
	if err != nil {
		return *new(T), err
	}
	return list[0], nil
}

// value scans a row of one column.
func value[T any](rows *sql.Rows, into *T) error { return rows.Scan(into) }

// change runs a statement that must affect a row, and returns eval.ErrNotFound if it affects none.
func change(ctx context.Context, q querier, query string, args ...any) error {
	result, err := q.ExecContext(ctx, query, args...)
	if err != nil {
		return err
	}
	count, err := result.RowsAffected()
	if err == nil && count == 0 {
		return eval.ErrNotFound
	}
	return err
}

// nameTaken turns a broken unique constraint into a problem with the field "name".
func nameTaken(err error, kind text.Message, name string) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok && cause.Code() == sqlite3.SQLITE_CONSTRAINT_UNIQUE {
		return NameTaken(kind, name)
	}
	return err
}

// NameTaken returns the problem with a name that another record of its kind has.
func NameTaken(kind text.Message, name string) error {
	return eval.Invalid("name", "Another %s is already named “%s”. Choose a different name.", kind, name)
}

// freeName returns name, or "name (2)" and so on: the first for which query, given the workspace and the name,
// finds nothing.
func (w Workspace) freeName(ctx context.Context, q querier, query, name string) (string, error) {
	for n := 1; ; n++ {
		candidate := eval.NumberedName(name, n)
		_, err := one(ctx, q, value[int64], query, w.ID, candidate)
		if errors.Is(err, eval.ErrNotFound) {
			return candidate, nil
		}
		if err != nil {
			return "", err
		}
	}
}

// asJSON binds a value as JSON text, or scans JSON text into a pointer. JSON null and SQL NULL stand for each other.
type asJSON struct{ v any }

func (j asJSON) Value() (driver.Value, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(j.v); err != nil {
		return nil, err
	}
	if text := bytes.TrimSpace(buffer.Bytes()); string(text) != "null" {
		return string(text), nil
	}
	return nil, nil
}

func (j asJSON) Scan(source any) error {
	if text, ok := source.(string); ok {
		return json.Unmarshal([]byte(text), j.v)
	}
	return nil
}

// asTime scans Unix milliseconds. NULL leaves the zero time.
type asTime struct{ t *time.Time }

func (a asTime) Scan(source any) error {
	if milliseconds, ok := source.(int64); ok {
		*a.t = time.UnixMilli(milliseconds)
	}
	return nil
}

// now is the present as the tables store it.
func now() int64 { return time.Now().UnixMilli() }
