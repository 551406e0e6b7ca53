package jobs_test

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"assay/eval"
	"assay/jobs"
)

func (r *rig) stagedFiles() int {
	return len(must(filepath.Glob(filepath.Join(r.db.Dir(), "staged", "*"))))
}

func (r *rig) importUnderWay() *jobs.Staged {
	content := "query,reference\n" + strings.Repeat("Is this a long enough question?,Yes\n", eval.MaxSetRows)
	upload := must(r.s.Imports.Stage(r.w, "big.csv", strings.NewReader(content)))
	upload.Import()
	// By then a few batches of rows are in the database.
	for state := upload.State(); state.Importing && state.Progress < 0.03; state = upload.State() {
		runtime.Gosched()
	}
	return upload
}

func TestAnInterruptedImportLeavesNoSet(t *testing.T) {
	for name, interrupt := range map[string]func(*rig, *jobs.Staged){
		"cancel":  func(_ *rig, u *jobs.Staged) { u.Cancel() },
		"discard": func(_ *rig, u *jobs.Staged) { u.Discard() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			upload := r.importUnderWay()
			interrupt(r, upload)
			if state := upload.State(); state.Importing || state.Imported != nil || state.Problems != nil {
				t.Errorf("the upload is left as %+v", state)
			}
			if sets := must(r.w.Sets(t.Context())); len(sets) > 0 {
				t.Errorf("a set of %d rows is left", sets[0].Rows)
			}
			if kept := r.stagedFiles() == 1; kept != (name == "cancel") {
				t.Errorf("the file is kept: %v", kept)
			}
		})
	}
}

func TestARestartContinuesAnImportAndDropsOtherUploads(t *testing.T) {
	r := newRig(t, 1)
	waiting := must(r.s.Imports.Stage(r.w, "a.csv", strings.NewReader("query\nWhy?\n")))
	id := r.importUnderWay().ID
	r.s.Close()
	if sets := must(r.w.Sets(t.Context())); len(sets) > 0 {
		t.Errorf("a set of %d rows is left", sets[0].Rows)
	}
	r.restart()
	<-must(r.s.Imports.Staged(r.w, id)).Import()
	if sets := must(r.w.Sets(t.Context())); len(sets) != 1 || sets[0].Rows != eval.MaxSetRows || sets[0].Name != "big.csv" {
		t.Errorf("the sets are %+v", sets)
	}
	if _, err := r.s.Imports.Staged(r.w, waiting.ID); err == nil || r.stagedFiles() > 0 {
		t.Errorf("%d files are kept, and the upload that was waiting gives %v", r.stagedFiles(), err)
	}
}

func TestUploadsArePrivateAndDoNotPileUp(t *testing.T) {
	r := newRig(t, 1)
	first := must(r.s.Imports.Stage(r.w, "a.csv", strings.NewReader("query\nWhy?\n")))
	if mode := must(os.Stat(first.State().Path)).Mode(); runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("the file has the mode %v", mode)
	}
	if _, err := r.s.Imports.Staged(r.db.In(r.w.ID+1), first.ID); !errors.Is(err, eval.ErrNotFound) {
		t.Errorf("another workspace got %v", err)
	}
	var last *jobs.Staged
	for range 25 {
		last = must(r.s.Imports.Stage(r.w, "a.csv", strings.NewReader("query\nWhy?\n")))
	}
	if _, err := r.s.Imports.Staged(r.w, first.ID); err == nil || r.stagedFiles() != 20 {
		t.Errorf("%d files are kept, and the oldest gives %v", r.stagedFiles(), err)
	}
	if <-last.Import(); r.stagedFiles() != 19 {
		t.Error("an imported file is kept")
	}
}

func TestAnUploadThatFailsLeavesNoFile(t *testing.T) {
	r := newRig(t, 1)
	for want, content := range map[string]io.Reader{
		"100 MB":         rand.Reader,
		"unexpected EOF": io.MultiReader(strings.NewReader("query\n"), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		if _, err := r.s.Imports.Stage(r.w, "a.csv", content); err == nil || !strings.Contains(err.Error(), want) || r.stagedFiles() > 0 {
			t.Errorf("got %v and %d files, want %q and none", err, r.stagedFiles(), want)
		}
	}
}
