package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// unfinishedPattern names the folders in which backups are written until they are whole.
const unfinishedPattern = "assay-backup-*.unfinished"

// unfinishedBackup is the folder in which a backup is written. The system frees its lock when the process ends,
// so a later backup knows that an unlocked folder was left by a killed one.
type unfinishedBackup struct {
	dir  string
	lock *flock.Flock
}

func unfinishedBackupIn(dir string) unfinishedBackup {
	return unfinishedBackup{dir, flock.New(filepath.Join(dir, "lock"))}
}

func (p unfinishedBackup) file() string { return filepath.Join(p.dir, "copy") }

// newUnfinishedBackup makes a folder with an empty file in parent, after removing those that killed backups left.
func newUnfinishedBackup(parent string) (unfinishedBackup, error) {
	removeAbandonedBackups(parent)
	dir, err := os.MkdirTemp(parent, unfinishedPattern)
	if err != nil {
		return unfinishedBackup{}, err
	}
	part := unfinishedBackupIn(dir)
	if err = part.lock.Lock(); err == nil {
		err = createPrivate(part.file())
	}
	if err != nil {
		return unfinishedBackup{}, errors.Join(err, part.remove())
	}
	return part, nil
}

func (p unfinishedBackup) remove() error { return errors.Join(p.lock.Close(), os.RemoveAll(p.dir)) }

// removeAbandonedBackups passes over what it cannot remove, such as another user's folder.
func removeAbandonedBackups(parent string) {
	names, _ := fs.Glob(os.DirFS(parent), unfinishedPattern) // fails only for a bad pattern
	for _, name := range names {
		part := unfinishedBackupIn(filepath.Join(parent, name))
		// A folder without a file may be one that is about to be locked.
		if _, err := os.Lstat(part.file()); err != nil {
			continue
		}
		if abandoned, _ := part.lock.TryLock(); abandoned {
			_ = part.remove()
		}
	}
}
