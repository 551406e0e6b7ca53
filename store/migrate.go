package store

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/gofrs/flock"

	"assay/eval"
	"assay/eval/text"
)

// LockFileName is the file that the process whose scheduler owns the data directory keeps locked.
const LockFileName = "scheduler.lock"

// openingLockFileName is the file that a process keeps locked while it checks, creates or upgrades the database.
const openingLockFileName = "opening.lock"

// migrate refuses a database from a newer release, and copies an older one before changing it.
func (db *DB) migrate(ctx context.Context) error {
	// Without this, a second process would take a half-created database for one in an older format.
	// It is opened for writing to refuse a read-only folder, which SQLite opens if a crash has left its log there.
	opening := flock.New(filepath.Join(db.dir, openingLockFileName), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if _, err := opening.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("lock the data directory: %w", err)
	}
	defer opening.Close()
	removeAbandonedBackups(db.dir)
	migrations, err := listMigrations()
	if err != nil {
		return fmt.Errorf("load the migrations: %w", err)
	}
	latest := migrations[len(migrations)-1].format
	// Even connecting the writer can change the file, so a reader asks first.
	current, err := readFormat(ctx, db.read)
	if err != nil || current == latest {
		current, err = readFormat(ctx, db.write)
	}
	switch {
	case err != nil:
		return fmt.Errorf("read the format: %w", err)
	case current == latest:
		return nil
	case current > latest:
		return text.Errorf("a newer release of Assay wrote this database (format %d; this release reads up to %d): "+
			"run that release or a later one", current, latest)
	}
	return db.upgrade(ctx, migrations, current)
}

func (db *DB) upgrade(ctx context.Context, migrations []migration, from int64) error {
	lock := flock.New(filepath.Join(db.dir, LockFileName))
	if locked, err := lock.TryLock(); err != nil {
		return fmt.Errorf("lock the data directory: %w", err)
	} else if !locked {
		return eval.Conflict(text.New("This release must upgrade the database, but another Assay process is using it. " +
			"Stop that one first, or use its release for this command."))
	}
	defer lock.Close()
	// The rewrite is atomic and keeps the format, so it needs no copy. It comes first so that it and the copy never need
	// disk space at once, and so that an upgrade that is killed during it leaves no copy behind.
	if err := db.makeShrinkable(ctx); err != nil {
		return db.explainNoRoom(fmt.Errorf("rewrite the database: %w", err))
	}
	if from > 0 {
		name := fmt.Sprintf("assay-format%d-%s.db", from, time.Now().UTC().Format("20060102-150405"))
		if err := Backup(ctx, db.dir, filepath.Join(db.dir, name)); err != nil {
			return db.explainNoRoom(fmt.Errorf("copy the database before upgrading it: %w", err))
		}
	}
	if err := db.applyMigrations(ctx, migrations, from); err != nil {
		return fmt.Errorf("upgrade the format: %w", err)
	}
	return nil
}

// explainNoRoom says how much room an upgrade needs, if err is for want of it. SQLite does not tell which disk was full,
// and a failed attempt gives back what it took, so neither would look full afterwards.
func (db *DB) explainNoRoom(err error) error {
	fault, _ := DiskFaultIn(err, db.dir)
	file, statErr := os.Stat(filepath.Join(db.dir, FileName))
	if (fault != DiskFull && fault != DiskRefused) || statErr != nil {
		return err
	}
	const withMargin = 1.1
	return text.Errorf("There was no room to upgrade the database, and nothing in it has changed. "+
		"The upgrade needs %s free in the data directory, and as much again in the folder for temporary files. "+
		"Free some space, or name another folder for temporary files in TMPDIR (TMP on Windows), then try again.",
		humanize.Bytes(uint64(withMargin*float64(file.Size()))))
}

// UpgradeCopies names the copies that upgrades have left in the data directory. Deleting data does not reach them.
func (db *DB) UpgradeCopies() []string {
	names, _ := fs.Glob(os.DirFS(db.dir), "assay-format*.db") // fails only for a bad pattern
	return names
}
