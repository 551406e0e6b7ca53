package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// newDatabase makes at once what the migrations up to some format make, and records that format. Running those takes
// several times as long, because SQLite parses every table again after each ALTER TABLE.
//
//go:embed new_database.sql
var newDatabase string

// migration is a script that brings the tables to a format, whose number starts the name of its file.
type migration struct {
	format int64
	file   string
}

// listMigrations returns them oldest first.
func listMigrations() ([]migration, error) {
	files, err := fs.ReadDir(migrationFiles, "migrations")
	if err != nil {
		return nil, err
	}
	list := make([]migration, len(files))
	for i, file := range files {
		number, _, _ := strings.Cut(file.Name(), "_")
		if list[i].format, err = strconv.ParseInt(number, 10, 64); err != nil {
			return nil, err
		}
		list[i].file = "migrations/" + file.Name()
	}
	return list, nil
}

// formatsTable records each format that the database has reached. It has the name and columns that the tool goose gives
// it, because every release looks there to tell whether it can read the database.
const formatsTable = `CREATE TABLE IF NOT EXISTS goose_db_version (
	id         INTEGER PRIMARY KEY AUTOINCREMENT,
	version_id INTEGER NOT NULL,
	is_applied INTEGER NOT NULL,
	tstamp     TIMESTAMP DEFAULT (datetime('now')))`

// readFormat returns 0 for a new database.
func readFormat(ctx context.Context, q querier) (int64, error) {
	recorded, err := one(ctx, q, value[bool], `SELECT count(*) FROM sqlite_schema WHERE name = 'goose_db_version'`)
	if err != nil || !recorded {
		return 0, err
	}
	return one(ctx, q, value[int64], `SELECT max(version_id) FROM goose_db_version`)
}

// applyMigrations runs those after the format from. They share one transaction, so that a new data directory waits for
// the disk only once, and an upgrade that is cut short leaves the database as the older release can read it.
func (db *DB) applyMigrations(ctx context.Context, migrations []migration, from int64) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, formatsTable); err != nil {
			return err
		}
		if from == 0 {
			_, err := tx.ExecContext(ctx, newDatabase)
			if err == nil {
				from, err = readFormat(ctx, tx)
			}
			if err != nil {
				return err
			}
		}
		for _, m := range migrations {
			if m.format <= from {
				continue
			}
			if err := m.apply(ctx, tx); err != nil {
				return fmt.Errorf("%s: %w", m.file, err)
			}
		}
		return nil
	})
}

func (m migration) apply(ctx context.Context, tx *sql.Tx) error {
	script, err := migrationFiles.ReadFile(m.file)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, string(script)); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (?, 1)`, m.format)
	return err
}
