package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

// Left-over uploads go after a day, or sooner when their workspace has too many.
const (
	stagedLifetime = 24 * time.Hour
	maxStaged      = 20
)

// Staged is a file that waits on disk while its owner previews it. It outlasts the process only if it is being imported.
type Staged struct {
	// ID is random, so that an address from an earlier process never finds another file.
	ID int64

	imports   *Imports
	workspace store.Workspace
	expiry    *time.Timer

	mu       sync.Mutex
	state    StagedState
	progress func() float64
	ended    chan struct{}
}

func (im *Imports) stagedPath(id int64) string {
	return filepath.Join(tempDir(im.db), strconv.FormatInt(id, 10))
}

// Stage saves a file in a private folder of the data directory, as an upload of one workspace.
func (im *Imports) Stage(w store.Workspace, fileName string, content io.Reader) (*Staged, error) {
	id := 1 + rand.Int64N(1<<53)
	if err := saveUpload(im.stagedPath(id), content); err != nil {
		return nil, err
	}
	u := im.track(w, id, Upload{FileName: fileName})
	idle := slices.DeleteFunc(im.StagedIn(w), func(u *Staged) bool { return u.State().Importing })
	for _, old := range idle[:max(0, len(idle)-maxStaged)] {
		old.Discard()
	}
	return u, nil
}

// track adds an upload whose file is in the folder to those that are staged.
func (im *Imports) track(w store.Workspace, id int64, upload Upload) *Staged {
	upload.Path = im.stagedPath(id)
	u := &Staged{ID: id, imports: im, workspace: w, state: StagedState{Upload: upload}}
	u.mu.Lock()
	u.expiry = time.AfterFunc(stagedLifetime, u.Discard)
	u.mu.Unlock()
	im.mu.Lock()
	defer im.mu.Unlock()
	im.staged = append(im.staged, u)
	return u
}

func saveUpload(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("create the folder for uploads: %w", err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fmt.Errorf("save an upload: %w", err)
	}
	size, err := io.Copy(file, io.LimitReader(content, eval.MaxSetBytes+1))
	if size > eval.MaxSetBytes {
		err = eval.Invalid("", "This file is over the limit of %d MB. Split it up.", eval.MaxSetBytes>>20)
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// StagedIn lists a workspace's uploads, oldest first.
func (im *Imports) StagedIn(w store.Workspace) []*Staged {
	im.mu.Lock()
	defer im.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(im.staged), func(u *Staged) bool { return u.workspace.ID != w.ID })
}

// Staged returns one of a workspace's uploads, or eval.ErrNotFound.
func (im *Imports) Staged(w store.Workspace, id int64) (*Staged, error) {
	for _, u := range im.StagedIn(w) {
		if u.ID == id {
			return u, nil
		}
	}
	return nil, eval.ErrNotFound
}

// Discard stops the upload's import, if there is one, and forgets it. A set that it has already become stays.
func (u *Staged) Discard() {
	im := u.imports
	im.mu.Lock()
	im.staged = slices.DeleteFunc(im.staged, func(other *Staged) bool { return other == u })
	im.mu.Unlock()
	u.Cancel()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.expiry.Stop()
	u.removeFile()
}

func (u *Staged) removeFile() {
	if err := os.RemoveAll(u.state.Path); err != nil {
		u.imports.log.Error("remove an upload", "error", err)
	}
}

// StagedState is an upload at one moment.
type StagedState struct {
	// Upload has the file and the choices made so far.
	Upload
	// Previewed says that a preview with these choices covered the whole file.
	Previewed bool
	Importing bool
	// Progress runs from 0 to 1 during an import.
	Progress float64
	// Imported is set once the upload has become a set. Its file is then gone.
	Imported *Imported
	// Problems say why the last import with these choices failed.
	Problems eval.Problems
}

// State returns the upload as it is now.
func (u *Staged) State() StagedState {
	u.mu.Lock()
	defer u.mu.Unlock()
	state := u.state
	if u.progress != nil {
		state.Progress = u.progress()
	}
	return state
}

func (s StagedState) waiting() bool { return !s.Importing && s.Imported == nil }

// Choose names the set and says how to read the file. It does nothing during or after an import.
func (u *Staged) Choose(name string, options sheet.Options) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.state.waiting() {
		return
	}
	// Other choices read other columns and rows, in which the old ones would mean nothing.
	before := u.state.Options
	if options.Sheet != before.Sheet {
		options.HeaderRow = 0
	}
	if options.Sheet != before.Sheet || options.HeaderRow != before.HeaderRow || options.Encoding != before.Encoding ||
		options.RowsKey != before.RowsKey {
		options.Roles = eval.Roles{}
	}
	u.state.Name, u.state.Options, u.state.Problems = name, options, nil
	u.state.Previewed = u.state.Previewed && options == before
}

// Preview is sheet.Preview with the choices made so far.
func (u *Staged) Preview(ctx context.Context) (sheet.Preview, error) {
	state := u.State()
	preview, err := sheet.ReadPreview(ctx, state.Path, state.FileName, state.Options)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Previewed = !preview.Partial && u.state.Options == state.Options
	return preview, err
}
