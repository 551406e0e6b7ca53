package store_test

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"golang.org/x/sync/errgroup"

	"assay/store"
	"assay/store/storetest"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inFormatOne returns a data directory as the first migration leaves it, after one more statement.
func inFormatOne(t *testing.T, journal, statement string) string {
	dir := t.TempDir()
	raw, err := sql.Open("sqlite", filepath.Join(dir, store.FileName)+"?_journal_mode="+journal)
	succeed(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, raw, os.DirFS("migrations"))
	succeed(t, err)
	_, err = provider.UpTo(t.Context(), 1)
	succeed(t, err)
	_, err = raw.Exec(statement)
	succeed(t, err)
	succeed(t, raw.Close())
	return dir
}

func formatAndName(t *testing.T, path string) (format int, name string) {
	raw, err := sql.Open("sqlite", path)
	succeed(t, err)
	defer raw.Close()
	succeed(t, raw.QueryRow(`SELECT max(version_id), name FROM goose_db_version, workspaces`).Scan(&format, &name))
	return format, name
}

func TestUpgradeCopiesTheDatabaseFirst(t *testing.T) {
	dir := inFormatOne(t, "WAL", `UPDATE workspaces SET name = 'Kept'`)
	for range 2 {
		db, err := store.Open(t.Context(), dir)
		succeed(t, err)
		succeed(t, db.Close())
	}
	copies, _ := filepath.Glob(filepath.Join(dir, "assay-format1-*"))
	if len(copies) != 1 {
		t.Fatalf("the copies are %q", copies)
	}
	if format, name := formatAndName(t, copies[0]); format != 1 || name != "Kept" {
		t.Errorf("the copy has format %d and the workspace %q", format, name)
	}
	if format, name := formatAndName(t, filepath.Join(dir, store.FileName)); format <= 1 || name != "Kept" {
		t.Errorf("the database has format %d and the workspace %q", format, name)
	}
}

func TestRefusedDatabaseIsUntouched(t *testing.T) {
	const newer = `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`
	for name, test := range map[string]struct {
		journal, statement, want string
		inUse                    bool
	}{
		"newer":                       {"WAL", newer, "a newer release", false},
		"newer, restored from backup": {"DELETE", newer, "a newer release", false},
		"older, under its own server": {"WAL", `SELECT 1`, "another Assay process", true},
	} {
		t.Run(name, func(t *testing.T) {
			dir := inFormatOne(t, test.journal, test.statement)
			if test.inUse {
				lock := flock.New(filepath.Join(dir, store.LockFileName))
				succeed(t, lock.Lock())
				defer lock.Close()
			}
			before, err := os.ReadFile(filepath.Join(dir, store.FileName))
			succeed(t, err)
			if _, err := store.Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("opening it gives %v", err)
			}
			succeed(t, store.Backup(t.Context(), dir, filepath.Join(t.TempDir(), "any format.db")))
			if after, _ := os.ReadFile(filepath.Join(dir, store.FileName)); !bytes.Equal(before, after) {
				t.Error("the file has changed")
			}
		})
	}
}

func TestDatabaseIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := storetest.Open(t).Dir()
	succeed(t, store.Backup(t.Context(), dir, filepath.Join(dir, "backup.db")))
	for _, name := range []string{store.FileName, store.FileName + "-wal", store.FileName + "-shm", "backup.db"} {
		info, err := os.Stat(filepath.Join(dir, name))
		if succeed(t, err); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestManyCanOpenANewDirectoryAtOnce(t *testing.T) {
	for range 5 {
		dir := filepath.Join(t.TempDir(), "data")
		var opening errgroup.Group
		for range 4 {
			opening.Go(func() error {
				db, err := store.Open(t.Context(), dir)
				if err != nil {
					return err
				}
				return db.Close()
			})
		}
		succeed(t, opening.Wait())
		if copies, _ := filepath.Glob(filepath.Join(dir, "assay-format*")); copies != nil {
			t.Errorf("a new database was upgraded: %q", copies)
		}
	}
}
