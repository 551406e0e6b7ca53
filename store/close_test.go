package store

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

func TestClosingLeavesEverythingInTheOneFileWhileAReadIsBeingCancelled(t *testing.T) {
	dir := t.TempDir()
	for range 20 {
		db, err := Open(t.Context(), dir)
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		reading, err := db.read.BeginTx(ctx, nil)
		if err == nil {
			_, err = one(ctx, reading, value[int], `SELECT count(*) FROM workspaces`)
		}
		if cancel(); err != nil {
			t.Fatal(err)
		}
		if err := db.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(filepath.Join(dir, FileName+"-wal")); err == nil {
			t.Fatal("the write-ahead log is left")
		}
	}
}
