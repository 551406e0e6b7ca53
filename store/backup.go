package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Backup writes a consistent copy of the database in dir to a new, private file, without holding up its writers.
// It only reads, so the database may be of any release's format. A failure leaves no file.
// What a killed backup had written is removed by the next backup to that folder.
func Backup(ctx context.Context, dir, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("write %s: %w", path, fs.ErrExist)
	}
	source, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return err
	}
	reader, err := connect(source, readerOptions, 1)
	if err != nil {
		return err
	}
	defer reader.Close()
	// Reading first tells a fault of the data directory from one of the backup's folder.
	if _, err := one(ctx, reader, value[int], `PRAGMA schema_version`); err != nil {
		return &fs.PathError{Op: "read", Path: source, Err: openingFault(err)}
	}
	part, err := newUnfinishedBackup(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	defer part.remove() //nolint:errcheck // the backup is whole, or has failed for a better reason
	if err := copyDatabase(ctx, reader, part.file()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	// Renaming would replace a file that has appeared since, so the name is claimed first.
	if err := createPrivate(path); err != nil {
		return err
	}
	if err := os.Rename(part.file(), path); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func copyDatabase(ctx context.Context, reader *sql.DB, target string) error {
	target, err := filepath.Abs(target) // SQLite would take a relative name that begins with file: for a URI
	if err != nil {
		return err
	}
	if _, err := reader.ExecContext(ctx, `VACUUM INTO ?`, target); err != nil {
		return err
	}
	file, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// createPrivate creates an empty file for its owner alone, or fails with fs.ErrExist.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}
