// Package storetest opens real databases for tests.
package storetest

import (
	"testing"

	"assay/store"
)

// Open returns a new database in a directory that goes with the test.
func Open(t testing.TB) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}
