package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"assay/eval"
)

// AbandonImports gives up the sets that an earlier process was still importing. Only the scheduler's owner may call it.
func (db *DB) AbandonImports(ctx context.Context) error {
	_, err := db.write.ExecContext(ctx, `UPDATE sets SET state = 'deleted' WHERE state = 'importing'`)
	return err
}

// AwaitsPurge reports whether there are any of the things that a run can hold on to or leave behind: deleted tasks and
// sets, and unused versions of knowledge bases.
func (db *DB) AwaitsPurge(ctx context.Context) (bool, error) {
	return one(ctx, db.read, value[bool], `SELECT EXISTS (SELECT 1 FROM tasks WHERE deleted)
		OR EXISTS (SELECT 1 FROM sets WHERE state = 'deleted' AND id NOT IN (SELECT set_id FROM task_sets))
		OR EXISTS (SELECT 1 FROM knowledge_versions WHERE `+versionUnused+`)`)
}

// NextPurge returns when something that Purge has spared for a while is due to go, or the zero time.
func (db *DB) NextPurge(ctx context.Context) (time.Time, error) {
	return one(ctx, db.read, func(rows *sql.Rows, due *time.Time) error { return rows.Scan(asTime{due}) },
		`SELECT min(due) + 1 FROM (SELECT pinned_at + ?1 AS due FROM knowledge_versions WHERE ready AND `+versionUnused+`
			UNION ALL SELECT created_at + ?2 FROM tasks WHERE deleted AND imported AND created_at + ?2 > ?3)`,
		pinGrace.Milliseconds(), importGrace.Milliseconds(), now())
}

// Purge removes what has been marked as deleted, in steps too short to hold up other writes.
// It spares the tasks in busy, whose last calls are still being stored.
func (db *DB) Purge(ctx context.Context, busy func() []int64) error {
	// A request or an import that was under way may have added to a workspace since it was deleted.
	if err := emptyDeletedWorkspaces(ctx, db.write); err != nil {
		return fmt.Errorf("empty deleted workspaces: %w", err)
	}
	if err := db.purgeTasks(ctx, busy); err != nil {
		return fmt.Errorf("purge tasks: %w", err)
	}
	if err := db.purgeSets(ctx); err != nil {
		return fmt.Errorf("purge sets: %w", err)
	}
	_, err := db.write.ExecContext(ctx, `DELETE FROM workspaces WHERE deleted
		AND id NOT IN (SELECT workspace_id FROM tasks) AND id NOT IN (SELECT workspace_id FROM sets)`)
	if err != nil {
		return err
	}
	if err := db.purgeKnowledge(ctx); err != nil {
		return fmt.Errorf("purge knowledge bases: %w", err)
	}
	return nil
}

func (db *DB) purgeTasks(ctx context.Context, busy func() []int64) error {
	ids, err := all(ctx, db.read, value[int64], `SELECT id FROM tasks WHERE deleted
		AND id NOT IN (SELECT earlier_id FROM reuses JOIN tasks ON id = task_id WHERE copying AND NOT deleted)
		AND NOT `+importedAndNeeded, now()-importGrace.Milliseconds())
	if err != nil {
		return err
	}
	for _, id := range ids {
		if slices.Contains(busy(), id) {
			continue
		}
		for _, table := range []string{"outputs", "verdicts", "measures", "held_replies", "offers"} {
			if err := db.purgeRanges(ctx, table, resultRanges(id, eval.MaxRepeats)); err != nil {
				return err
			}
		}
		db.searchFiles.discard(id)
		if err := db.purgeAnnotations(ctx, id); err != nil {
			return err
		}
		if _, err := db.write.ExecContext(ctx, `DELETE FROM tasks WHERE id = ?`, id); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) purgeRanges(ctx context.Context, table string, ranges idRanges) error {
	for _, ids := range ranges {
		if err := db.purgeRange(ctx, table, ids[0], ids[1]-ids[0]); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) purgeSets(ctx context.Context) error {
	ids, err := all(ctx, db.read, value[int64],
		`SELECT id FROM sets WHERE state = 'deleted' AND id NOT IN (SELECT set_id FROM task_sets)`)
	if err != nil {
		return err
	}
	for _, id := range ids {
		rows, err := db.rangesOfSet(ctx, id)
		if err != nil {
			return err
		}
		if err := db.purgeRanges(ctx, "rows", rows); err != nil {
			return err
		}
		if err := db.purgeRange(ctx, "file_pieces", id*idsPerSet, idsPerSet); err != nil {
			return err
		}
		if _, err := db.write.ExecContext(ctx, `DELETE FROM sets WHERE id = ?`, id); err != nil {
			return err
		}
	}
	return nil
}
