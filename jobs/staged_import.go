package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"assay/eval"
	"assay/store"
)

// importJob is the kind of job that imports a staged upload. Its subject is the upload, and its details a queuedImport.
const importJob = "import"

var importPlaces = places{all: 32}

// queuedImport is what the next process needs to take an import up again.
type queuedImport struct {
	WorkspaceID int64
	Upload
}

// Import queues the upload's import, unless that is under way or done.
// The channel is closed when the import has ended, one way or another.
func (u *Staged) Import() <-chan struct{} {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.state.waiting() {
		return u.ended
	}
	u.begin()
	if err := u.enqueue(); err != nil {
		u.end(Imported{}, err)
	}
	return u.ended
}

func (u *Staged) enqueue() error {
	// After a power cut, the job must not find only a part of the file.
	file, err := os.OpenFile(u.state.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := cmp.Or(file.Sync(), file.Close()); err != nil {
		return err
	}
	details, err := json.Marshal(queuedImport{u.workspace.ID, u.state.Upload})
	if err != nil {
		return err
	}
	return u.imports.queue.add(store.Job{Kind: importJob, Subject: u.ID, Details: details})
}

// Cancel stops the upload's import and waits for its end. An import that finishes first is kept.
func (u *Staged) Cancel() {
	if !u.State().Importing {
		return
	}
	if err := u.imports.queue.cancel(importJob, u.ID); err != nil {
		u.imports.log.Error("cancel an import", "error", err)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.end(Imported{}, context.Canceled)
}

// importStaged is the job. It runs again only if ctx cuts it off, since any other failure is shown on the upload's page.
func (im *Imports) importStaged(ctx context.Context, job store.Job) (next time.Time, err error) {
	var queued queuedImport
	if err := json.Unmarshal(job.Details, &queued); err != nil {
		return next, err
	}
	u, _ := im.Staged(im.db.In(queued.WorkspaceID), job.Subject)
	if u == nil || !u.State().Importing {
		return next, nil
	}
	upload := u.State().Upload
	upload.Opened = func(progress func() float64) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.progress = progress
	}
	var imported Imported
	if job.Restarts < maxRestarts {
		imported, err = im.FromFile(ctx, u.workspace, upload)
	} else {
		err = eval.Invalid("", "The server stopped several times while it imported this file. Try again, or split it into several.")
	}
	if err != nil && ctx.Err() != nil {
		return next, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.end(imported, err)
	return next, nil
}

// begin needs u.mu held.
func (u *Staged) begin() {
	u.expiry.Reset(stagedLifetime)
	u.state.Importing, u.state.Problems, u.ended = true, nil, make(chan struct{})
}

// end needs u.mu held. It does nothing if the import has ended already.
func (u *Staged) end(imported Imported, err error) {
	if !u.state.Importing {
		return
	}
	defer close(u.ended)
	u.state.Importing, u.progress = false, nil
	fault, unwritable := store.DiskFaultIn(err, u.imports.db.Dir())
	switch {
	case err == nil:
		u.state.Imported = &imported
		u.removeFile()
	case errors.Is(err, context.Canceled): // the upload waits as it did before
	case eval.ProblemsIn(err) != nil:
		u.state.Problems = eval.ProblemsIn(err)
	case unwritable:
		u.state.Problems.Nest("", fault)
	default:
		u.imports.log.Error("import a set", "error", err)
		u.state.Problems.Add("", "The set could not be saved. Try again; if it keeps happening, the server's log has the cause.")
	}
}

// restore stages again the uploads that an earlier process was importing, and removes its other temporary files.
func (im *Imports) restore(ctx context.Context) error {
	jobs, err := im.db.Jobs(ctx)
	if err != nil {
		return err
	}
	byPath := map[string]store.Job{}
	for _, job := range jobs {
		if job.Kind == importJob {
			byPath[im.stagedPath(job.Subject)] = job
		}
	}
	files, _ := os.ReadDir(tempDir(im.db)) // there is no folder before the first file
	for _, file := range files {
		path := filepath.Join(tempDir(im.db), file.Name())
		var queued queuedImport
		if job, found := byPath[path]; found && json.Unmarshal(job.Details, &queued) == nil {
			u := im.track(im.db.In(queued.WorkspaceID), job.Subject, queued.Upload)
			u.mu.Lock()
			u.begin()
			u.mu.Unlock()
		} else if err := os.RemoveAll(path); err != nil {
			im.log.Error("remove a left-over file", "error", err)
		}
	}
	return nil
}
