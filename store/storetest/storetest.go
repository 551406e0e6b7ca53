// Package storetest opens real databases for tests.
package storetest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"assay/store"
)

// At the real cost, each password takes a quarter of a second.
func init() { store.PasswordCost = bcrypt.MinCost }

// Open returns a new database in a directory that goes with the test.
func Open(t testing.TB) *store.DB {
	t.Helper()
	dir := t.TempDir()
	content, err := newDatabase()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, store.FileName), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(t.Context(), dir)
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

// newDatabase returns the file of a new database. Copying it costs far less than running the migrations for each test.
var newDatabase = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "assay-new")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	db, err := store.Open(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.FileName))
})
