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
	"sync"
	"time"

	"assay/eval"
	"assay/store"
)

// Left-over uploads go after a day, or sooner when their workspace has too many.
const (
	stagedLifetime = 24 * time.Hour
	maxStaged      = 20
)

// stage holds the uploads that have arrived and have not been discarded, oldest first.
type stage struct {
	mu      sync.Mutex
	uploads []*Staged
}

// Staged is a file that waits on disk while its owner previews it. It lasts no longer than the process.
type Staged struct {
	// ID is random, so that an address from an earlier process never finds another file.
	ID int64

	scheduler *Scheduler
	workspace store.Workspace
	expiry    *time.Timer

	mu       sync.Mutex
	state    StagedState
	progress func() float64
	cancel   context.CancelFunc
	ended    chan struct{}
}

func (s *Scheduler) stageDir() string { return filepath.Join(s.db.Dir(), "staged") }

// Stage saves a file in a private folder of the data directory, as an upload of one workspace.
func (s *Scheduler) Stage(w store.Workspace, fileName string, content io.Reader) (*Staged, error) {
	path, err := s.saveStaged(content)
	if err != nil {
		return nil, err
	}
	u := &Staged{ID: 1 + rand.Int64N(1<<53), scheduler: s, workspace: w}
	u.state.Upload = Upload{Path: path, FileName: fileName}
	u.mu.Lock()
	u.expiry = time.AfterFunc(stagedLifetime, u.Discard)
	u.mu.Unlock()
	s.stage.mu.Lock()
	s.stage.uploads = append(s.stage.uploads, u)
	s.stage.mu.Unlock()

	idle := slices.DeleteFunc(s.StagedIn(w), func(u *Staged) bool { return u.State().Importing })
	for _, old := range idle[:max(0, len(idle)-maxStaged)] {
		old.Discard()
	}
	return u, nil
}

func (s *Scheduler) saveStaged(content io.Reader) (string, error) {
	if err := os.MkdirAll(s.stageDir(), 0o700); err != nil {
		return "", fmt.Errorf("create the folder for uploads: %w", err)
	}
	file, err := os.CreateTemp(s.stageDir(), "")
	if err != nil {
		return "", fmt.Errorf("save an upload: %w", err)
	}
	size, err := io.Copy(file, io.LimitReader(content, eval.MaxSetBytes+1))
	if size > eval.MaxSetBytes {
		err = eval.Invalid("", "This file is over the limit of %d MB. Split it up.", eval.MaxSetBytes>>20)
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// StagedIn lists a workspace's uploads, oldest first.
func (s *Scheduler) StagedIn(w store.Workspace) []*Staged {
	s.stage.mu.Lock()
	defer s.stage.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.stage.uploads), func(u *Staged) bool { return u.workspace.ID != w.ID })
}

// Staged returns one of a workspace's uploads, or eval.ErrNotFound.
func (s *Scheduler) Staged(w store.Workspace, id int64) (*Staged, error) {
	for _, u := range s.StagedIn(w) {
		if u.ID == id {
			return u, nil
		}
	}
	return nil, eval.ErrNotFound
}

// Discard stops the upload's import, if there is one, and forgets it. A set that it has already become stays.
func (u *Staged) Discard() {
	stage := &u.scheduler.stage
	stage.mu.Lock()
	stage.uploads = slices.DeleteFunc(stage.uploads, func(other *Staged) bool { return other == u })
	stage.mu.Unlock()
	u.Cancel()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.expiry.Stop()
	u.removeFile()
}

func (u *Staged) removeFile() {
	if err := os.RemoveAll(u.state.Path); err != nil {
		u.scheduler.log.Error("remove an upload", "error", err)
	}
}

// clearStage removes the files of every upload, those of earlier processes too.
func (s *Scheduler) clearStage() {
	if err := os.RemoveAll(s.stageDir()); err != nil {
		s.log.Error("remove left-over uploads", "error", err)
	}
}
