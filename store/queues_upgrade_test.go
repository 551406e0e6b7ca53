package store_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/pressly/goose/v3"

	"assay/eval"
	"assay/store"
)

// Format 7 showed a sample to whoever had no row left, so they may have seen its scores.
func TestReviewsOfFormatSevenKeepTheirProgressAndBecomeFinalForThoseWhoFinished(t *testing.T) {
	dir := t.TempDir()
	raw, err := sql.Open("sqlite", filepath.Join(dir, store.FileName))
	succeed(t, err)
	defer raw.Close()
	provider, err := goose.NewProvider(goose.DialectSQLite3, raw, os.DirFS("migrations"))
	succeed(t, err)
	_, err = provider.UpTo(t.Context(), 7)
	succeed(t, err)
	_, err = raw.Exec(`
		INSERT INTO users (id, name, password_hash, created_at) VALUES (1, 'fast', '', 0), (2, 'slow', '', 0);
		INSERT INTO tasks (id, workspace_id, name, status, created_at) VALUES (1, 1, 'old', 'succeeded', 0);
		INSERT INTO task_specs (task_id, spec, frozen) VALUES (1, '{}', '{"rows": 2, "variants": [{}]}');
		INSERT INTO queues VALUES (1, 1, 'correct', 2, 0, '', '[1,0]'), (2, 1, 'correct', 1, 0, '', '[0]');
		INSERT INTO turns VALUES (1, 0, 1, 1, 1), (1, 1, 1, 2, 1), (1, 0, 2, 3, 1), (2, 0, 1, 4, 1)`)
	succeed(t, err)
	succeed(t, raw.Close())

	db, err := store.Open(t.Context(), dir)
	succeed(t, err)
	defer db.Close()
	results, err := db.In(1).TaskResults(t.Context(), 1)
	succeed(t, err)
	statuses, err := results.QueueStatuses(t.Context(), 2)
	succeed(t, err)
	if s := statuses[0]; s.State() != store.QueueOpen || s.QueueProgress != (store.QueueProgress{Done: 3, Total: 4, Mine: 1, Left: 1}) {
		t.Errorf("the unfinished review is %s with %+v", s.State(), s.QueueProgress)
	}
	if state := statuses[1].State(); state != store.QueueFinished {
		t.Errorf("the finished review is %s", state)
	}
	for turn, want := range map[*store.Turn]bool{
		{Queue: statuses[0].Queue, UserID: 1, Item: 1}: true,
		{Queue: statuses[0].Queue, UserID: 2, Item: 0}: false,
		{Queue: statuses[1].Queue, UserID: 1, Item: 0}: true,
	} {
		if final, err := results.IsFinal(t.Context(), *turn, eval.Annotation{}); err != nil || final != want {
			t.Errorf("%+v: final is %t, with the error %v", *turn, final, err)
		}
	}
}
