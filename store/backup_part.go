package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// partPattern names the folders in which backups are written until they are whole.
const partPattern = "assay-backup-*.unfinished"

// backupPart is the folder of one unfinished backup. Its lock ends with the process, however that ends,
// which is how a later backup knows the folder of a killed one.
type backupPart struct {
	dir  string
	lock *flock.Flock
}

func partIn(dir string) backupPart { return backupPart{dir, flock.New(filepath.Join(dir, "lock"))} }

func (p backupPart) file() string { return filepath.Join(p.dir, "copy") }

// newBackupPart makes a part in a folder, with an empty file, after removing the parts that killed backups left there.
func newBackupPart(parent string) (backupPart, error) {
	removeAbandonedParts(parent)
	dir, err := os.MkdirTemp(parent, partPattern)
	if err != nil {
		return backupPart{}, err
	}
	part := partIn(dir)
	if err = part.lock.Lock(); err == nil {
		err = createPrivate(part.file())
	}
	if err != nil {
		return backupPart{}, errors.Join(err, part.remove())
	}
	return part, nil
}

func (p backupPart) remove() error { return errors.Join(p.lock.Close(), os.RemoveAll(p.dir)) }

// removeAbandonedParts passes over what it cannot remove, such as another user's part.
func removeAbandonedParts(parent string) {
	names, _ := fs.Glob(os.DirFS(parent), partPattern) // fails only for a bad pattern
	for _, name := range names {
		part := partIn(filepath.Join(parent, name))
		// A part without a file may be one that is about to be locked.
		if _, err := os.Lstat(part.file()); err != nil {
			continue
		}
		if abandoned, _ := part.lock.TryLock(); abandoned {
			_ = part.remove()
		}
	}
}
