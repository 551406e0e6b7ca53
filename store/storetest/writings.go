package storetest

import (
	"slices"
	"testing"
	"time"

	"assay/eval"
	"assay/store"
)

// AwaitWriting returns a writing once its job has left the queue.
func AwaitWriting(t testing.TB, db *store.DB, id int64) eval.Writing {
	t.Helper()
	for range time.Tick(5 * time.Millisecond) {
		jobs, err := db.Jobs(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(jobs, func(job store.Job) bool { return job.Kind == store.WritingJob && job.Subject == id }) {
			break
		}
	}
	writing, err := db.Writing(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	return writing
}
