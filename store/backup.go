package store

import (
	"context"
	"fmt"
)

// Backup writes a consistent copy of the database to a new file, without holding up writers.
func (db *DB) Backup(ctx context.Context, path string) error {
	if _, err := db.read.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}
