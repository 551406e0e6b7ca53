package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/store"
	"assay/store/storetest"
)

func purge(t *testing.T, db *store.DB) {
	t.Helper()
	succeed(t, db.Purge(t.Context(), func() []int64 { return nil }))
	succeed(t, db.Shrink(t.Context()))
}

// Tasks that run side by side, with replies of all sizes in any order, make SQLite move rows between pages.
func TestNothingOfADeletedTaskStaysBesideItsNeighbours(t *testing.T) {
	const tasks, rows = 30, 20
	for seed := range uint64(2) {
		db, ctx, random := storetest.Open(t), t.Context(), rand.New(rand.NewPCG(seed, 14))
		w := db.In(store.DefaultWorkspaceID)
		_, newSize := storetest.FilesHolding(t, db.Dir(), "")
		mark := func(task int) string { return fmt.Sprintf("<task %d>", task) }
		var results []*store.Results
		for task := range tasks {
			id := must(w.StartTask(ctx, store.Submission{Spec: eval.Spec{Name: mark(task)}},
				&eval.Frozen{Rows: rows, Variants: make([]eval.Variant, 1)}))
			results = append(results, must(w.Results(ctx, must(w.Task(ctx, id)))))
		}
		for _, n := range random.Perm(tasks * rows) {
			output := &eval.Output{Text: strings.Repeat(mark(n%tasks), 1+random.IntN(1<<random.IntN(13)))}
			succeed(t, results[n%tasks].Save(store.Change{Position: n / tasks, NewOutput: true, Result: eval.Result{Output: output}}))
		}
		raw := must(sql.Open("sqlite", filepath.Join(db.Dir(), store.FileName)))
		defer raw.Close()
		for _, task := range random.Perm(tasks) {
			var whole int
			succeed(t, raw.QueryRow(`SELECT count(*) FROM outputs WHERE text != '' AND replace(text, ?, '') = ''`, mark(task)).Scan(&whole))
			if whole != rows {
				t.Fatalf("seed %d: before it is deleted, task %d has %d whole outputs", seed, task, whole)
			}
			succeed(t, w.DeleteTask(ctx, results[task].Task().ID))
			purge(t, db)
			if names, _ := storetest.FilesHolding(t, db.Dir(), mark(task)); names != nil {
				t.Errorf("seed %d: task %d can still be read in %q", seed, task, names)
			}
			var integrity string
			if err := raw.QueryRow(`PRAGMA integrity_check`).Scan(&integrity); err != nil || integrity != "ok" {
				t.Fatalf("seed %d: the integrity check says %q (%v)", seed, integrity, err)
			}
		}
		if _, size := storetest.FilesHolding(t, db.Dir(), ""); size > newSize+1<<18 {
			t.Errorf("seed %d: the emptied directory takes %d bytes, and a new one %d", seed, size, newSize)
		}
	}
}

func TestErasingBesideWritesAndBackupsHarmsNothingThatIsKept(t *testing.T) {
	const writers, documents = 3, 60
	db, ctx := storetest.Open(t), t.Context()
	w := db.In(store.DefaultWorkspaceID)
	base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manual"}))
	var writing, erasing errgroup.Group
	for writer := range uint64(writers) {
		writing.Go(func() error {
			random := rand.New(rand.NewPCG(writer, 15))
			for n := range documents {
				name := fmt.Sprintf("<%s %d %d>", []string{"kept", "gone"}[n%2], random.Int32(), n)
				text := strings.Repeat(name, 1+random.IntN(1<<random.IntN(13)))
				id, err := w.SaveDocument(ctx, base, 0, knowledge.Document{Name: name, Text: text})
				if err == nil && n%2 == 1 {
					err = w.DeleteDocument(ctx, base, id)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	var written atomic.Bool
	erasing.Go(func() error {
		for !written.Load() {
			if err := db.Shrink(ctx); err != nil && !errors.Is(err, store.ErrLogInUse) {
				return err
			}
		}
		return nil
	})
	backup := filepath.Join(t.TempDir(), "backup.db")
	err := errors.Join(store.Backup(ctx, db.Dir(), backup), writing.Wait())
	written.Store(true)
	succeed(t, errors.Join(err, erasing.Wait()))
	purge(t, db)

	if names, _ := storetest.FilesHolding(t, db.Dir(), "<gone "); names != nil {
		t.Errorf("deleted documents can still be read in %q", names)
	}
	for _, path := range []string{filepath.Join(db.Dir(), store.FileName), backup} {
		raw := must(sql.Open("sqlite", path))
		defer raw.Close()
		var integrity string
		var all, whole int
		succeed(t, raw.QueryRow(`SELECT (SELECT * FROM pragma_integrity_check), count(*),
			count(*) FILTER (WHERE length(text) = size AND replace(text, name, '') = '') FROM documents`).Scan(&integrity, &all, &whole))
		if integrity != "ok" || whole != all || (path != backup && all != writers*documents/2) {
			t.Errorf("%s: the integrity check says %q, and %d of %d documents are whole", path, integrity, whole, all)
		}
	}
}

func TestUpgradeDropsWhatAnEarlierReleaseDeleted(t *testing.T) {
	dir := inFormatOne(t, "WAL", `
		INSERT INTO workspaces (name) VALUES ('Deleted before ' || hex(randomblob(2000000)));
		INSERT INTO workspaces (name) VALUES ('Deleted after ' || hex(randomblob(2000000)));
		DELETE FROM workspaces WHERE id = 2;
		UPDATE workspaces SET deleted = 1 WHERE id = 3`)
	db := must(store.Open(t.Context(), dir))
	defer db.Close()
	succeed(t, os.Remove(filepath.Join(dir, db.UpgradeCopies()[0])))
	purge(t, db)
	if names, size := storetest.FilesHolding(t, dir, "Deleted "); names != nil || size > 3<<19 {
		t.Errorf("the directory takes %d bytes, with deleted text in %q", size, names)
	}
}

func TestShrinkGivesWayToALongRead(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	w := db.In(store.DefaultWorkspaceID)
	id := must(w.SaveModel(ctx, eval.Model{Name: "confidential"}, nil))
	raw := must(sql.Open("sqlite", filepath.Join(db.Dir(), store.FileName)))
	defer raw.Close()
	reading := must(raw.Query(`SELECT name FROM models`))
	reading.Next()
	succeed(t, w.DeleteModel(ctx, id))
	if err := db.Shrink(ctx); !errors.Is(err, store.ErrLogInUse) {
		t.Errorf("during the read: %v", err)
	}
	succeed(t, errors.Join(reading.Err(), reading.Close(), db.Shrink(ctx)))
	if names, _ := storetest.FilesHolding(t, db.Dir(), "confidential"); names != nil {
		t.Errorf("the model can still be read in %q", names)
	}
}
