package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// migrate refuses a database from a newer release, and copies an older one before changing it.
func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db.write, files, goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return fmt.Errorf("load the migrations: %w", err)
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("read the format: %w", err)
	case current == latest:
		return nil
	case current > latest:
		return fmt.Errorf("a newer release of Assay wrote this database (format %d; this release reads up to %d): "+
			"run that release or a later one", current, latest)
	case current > 0:
		name := fmt.Sprintf("assay-format%d-%s.db", current, time.Now().UTC().Format("20060102-150405"))
		if err := db.Backup(ctx, filepath.Join(db.dir, name)); err != nil {
			return fmt.Errorf("copy the database before upgrading it: %w", err)
		}
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("upgrade the format: %w", err)
	}
	return nil
}
