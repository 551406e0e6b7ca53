package jobs_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"assay/eval"
	"assay/jobs"
	"assay/store"
)

// unreadUpload queues three pages on a scheduler that reads nothing, like one that stopped before it could.
func (r *rig) unreadUpload() (base int64) {
	r.s.Close()
	r.s = must(jobs.New(r.db, slog.New(slog.DiscardHandler)))
	base = must(r.w.SaveKnowledgeBase(r.Context(), eval.KnowledgeBase{Name: "help"}))
	upload := must(r.s.NewDocumentUpload())
	defer upload.Close()
	for _, name := range []string{"a.html", "b.docx", "c.md"} {
		r.ok(upload.Add(name, strings.NewReader("The text of "+name)))
	}
	r.ok(upload.Queue(r.Context(), r.w, base, 0, false))
	return base
}

func (r *rig) wantRead(base int64, want store.Reading) {
	r.Helper()
	for reading := true; reading; runtime.Gosched() {
		reading = false
		for _, job := range must(r.db.Jobs(r.Context())) {
			reading = reading || job.Kind == store.ReadingJob
		}
	}
	left, _ := os.ReadDir(filepath.Join(r.db.Dir(), "unread"))
	got, docs := must(r.w.Reading(r.Context(), base)), must(r.w.Documents(r.Context(), base, 0, 10))
	if got != want || len(docs) != want.Added || len(left) > 0 {
		r.Errorf("got %+v, the documents %v and the uploads %v", got, docs, left)
	}
}

func TestReadingDocumentsGoesOnAfterARestartAndPastABadFile(t *testing.T) {
	r := newRig(t, 1)
	base := r.unreadUpload()
	r.restart()
	r.wantRead(base, store.Reading{Added: 2, Refused: 1})
}

func TestAnUploadThatIsLostIsReportedFileByFile(t *testing.T) {
	r := newRig(t, 1)
	base := r.unreadUpload()
	r.ok(os.RemoveAll(filepath.Join(r.db.Dir(), "unread")))
	r.restart()
	r.wantRead(base, store.Reading{Refused: 3})
}

func TestAnUploadLeavesTheDiskIfReadingIsStoppedOrItsBaseDeleted(t *testing.T) {
	for name, end := range map[string]func(r *rig, base int64) error{
		"stopped": func(r *rig, base int64) error { return r.s.StopReading(r.Context(), r.w, base) },
		"deleted": func(r *rig, base int64) error { return r.w.DeleteKnowledgeBase(r.Context(), base) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			base := r.unreadUpload()
			r.ok(end(r, base))
			r.restart()
			r.wantRead(base, store.Reading{})
		})
	}
}
