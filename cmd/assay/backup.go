package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write. It must not exist."`
}

// Help is the longer text of assay backup --help.
func (backupCommand) Help() string {
	return `The server can keep running. The copy holds everything but secret.key, without which the saved keys of ` +
		`models and applications cannot be read. Keep that file somewhere else.

To restore, put the copy in an empty directory as assay.db, beside secret.key, and serve that directory.

Example:

    assay backup --data /srv/assay /backups/assay-monday.db`
}

// Run never opens the database for writing, so it is safe beside a server of any release.
func (c *backupCommand) Run(p *process) error {
	if err := p.needDatabase(); err != nil {
		return err
	}
	switch err := store.Backup(p.ctx, p.data, c.File); {
	case errors.Is(err, fs.ErrExist):
		return eval.Invalid("", "%s exists already, and a backup never overwrites. Choose another name.", c.File)
	case errors.Is(err, fs.ErrNotExist):
		return eval.Invalid("", "There is no folder %s. Create it first.", filepath.Dir(c.File))
	case err != nil && p.ctx.Err() != nil:
		return text.Errorf("The backup was stopped, and has left no file.")
	case err != nil:
		return namingDisk(err, filepath.Dir(c.File))
	}
	fmt.Fprintf(p.stdout, "Wrote %s. It does not hold %s: keep a copy of that apart.\n", c.File, store.KeyFileName)
	return nil
}
