package storetest

import (
	"slices"
	"testing"
	"time"

	"assay/store"
)

// AwaitJobs returns once the queue has no job of a kind.
func AwaitJobs(t testing.TB, db *store.DB, kind string) {
	t.Helper()
	for range time.Tick(2 * time.Millisecond) {
		jobs, err := db.Jobs(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(jobs, func(job store.Job) bool { return job.Kind == kind }) {
			return
		}
	}
}
