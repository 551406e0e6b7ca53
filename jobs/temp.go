package jobs

import (
	"os"
	"path/filepath"

	"assay/store"
)

// TempDir returns the folder for temporary files that hold people's data. Nobody would remove what a killed process
// left in the system's folder, whereas this one is cleared at each start, but for the uploads that are being imported.
func (s *Scheduler) TempDir() (string, error) { return makeTempDir(s.db) }

func tempDir(db *store.DB) string { return filepath.Join(db.Dir(), "staged") }

func makeTempDir(db *store.DB) (string, error) {
	return tempDir(db), os.MkdirAll(tempDir(db), 0o700)
}
