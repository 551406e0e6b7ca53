package store

import (
	"os"
	"path/filepath"
	"testing"
)

func TestBackupRemovesWhatAKilledOneLeftButNotOneUnderWay(t *testing.T) {
	s, folder := newShelf(t), t.TempDir()
	underWay, err := newUnfinishedBackup(folder)
	s.check(err)
	killed, err := newUnfinishedBackup(folder)
	s.check(err)
	s.check(killed.lock.Close()) // as the system does when a process dies
	s.check(Backup(t.Context(), s.db.dir, filepath.Join(folder, "monday.db")))
	if _, err := os.Stat(underWay.file()); err != nil {
		t.Error(err)
	}
	s.check(underWay.remove())
	if left, _ := os.ReadDir(folder); len(left) != 1 || left[0].Name() != "monday.db" {
		t.Errorf("the folder holds %v", left)
	}
}
