package jobs

import (
	"context"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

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
func (u *Staged) Preview(ctx context.Context) (sheet.Glimpse, error) {
	state := u.State()
	glimpse, err := sheet.Preview(ctx, state.Path, state.FileName, state.Options)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Previewed = !glimpse.Partial && u.state.Options == state.Options
	return glimpse, err
}

// Import starts to import the upload in the background, unless that is under way or done.
// The channel is closed when the import has ended, one way or another.
func (u *Staged) Import() (<-chan struct{}, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if !u.state.waiting() {
		return u.ended, nil
	}
	upload, ended := u.state.Upload, make(chan struct{})
	upload.Opened = func(progress func() float64) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.progress = progress
	}
	ctx, cancel := context.WithCancel(u.scheduler.closing)
	started := u.scheduler.Go(func(context.Context) {
		defer close(ended)
		defer cancel()
		imported, err := u.scheduler.Import(ctx, u.workspace, upload)
		u.end(ctx, imported, err)
	})
	if !started {
		cancel()
		return nil, eval.Conflict("The server is stopping. Upload the file again once it is back.")
	}
	u.expiry.Reset(stagedLifetime)
	u.state.Importing, u.state.Problems, u.cancel, u.ended = true, nil, cancel, ended
	return ended, nil
}

func (u *Staged) end(ctx context.Context, imported Imported, err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Importing, u.progress = false, nil
	fault, unwritable := store.DiskFaultIn(err, u.scheduler.db.Dir())
	switch {
	case err == nil:
		u.state.Imported = &imported
		u.removeFile()
	case ctx.Err() != nil: // cancelled, so the upload waits as it did before
	case eval.ProblemsIn(err) != nil:
		u.state.Problems = eval.ProblemsIn(err)
	case unwritable:
		u.state.Problems.Add("", "%s", fault)
	default:
		u.scheduler.log.Error("import a set", "error", err)
		u.state.Problems.Add("", "The set could not be saved. Try again; if it keeps happening, the server's log has the cause.")
	}
}

// Cancel stops the upload's import and waits for its end. An import that finishes first is kept.
func (u *Staged) Cancel() {
	u.mu.Lock()
	cancel, ended := u.cancel, u.ended
	u.mu.Unlock()
	if cancel != nil {
		cancel()
		<-ended
	}
}
