package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// pinGrace is how long a version outlives its last pin with nothing holding it: time to start the task that will.
const pinGrace = 10 * time.Minute

// purgeKnowledge removes the documents of deleted knowledge bases, and the versions that nothing holds.
func (db *DB) purgeKnowledge(ctx context.Context) error {
	err := db.inSteps(ctx, `DELETE FROM documents WHERE id IN (
		SELECT id FROM (SELECT id, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS before FROM (
			SELECT id, size FROM documents WHERE base_id NOT IN (SELECT id FROM knowledge_bases) LIMIT 200
		)) WHERE before < ?)`, batchBytes)
	if err != nil {
		return err
	}
	// With the lock, a version that is not ready is one that nobody is still indexing.
	db.indexing.Lock()
	defer db.indexing.Unlock()
	versions, err := all(ctx, db.write, value[int64], `UPDATE knowledge_versions SET ready = 0
		WHERE (NOT ready OR pinned_at < ? OR workspace_id IS NULL)
		AND id NOT IN (SELECT version_id FROM task_knowledge)
		AND id NOT IN (SELECT version_id FROM knowledge_bases WHERE version_id IS NOT NULL)
		RETURNING id`, now()-pinGrace.Milliseconds())
	if err != nil || len(versions) == 0 {
		return err
	}
	if err := db.purgeEmbeddings(ctx); err != nil {
		return err
	}
	for _, version := range versions {
		if err := db.purgeVersion(ctx, version); err != nil {
			return err
		}
	}
	return nil
}

// purgeEmbeddings removes the embeddings of texts that no version in use has.
func (db *DB) purgeEmbeddings(ctx context.Context) error {
	ids, err := all(ctx, db.read, value[int64], `SELECT id FROM embeddings WHERE id NOT IN (
		SELECT e.id FROM knowledge_versions v
		CROSS JOIN (SELECT DISTINCT workspace_id, model FROM embeddings) m ON m.workspace_id = v.workspace_id
		CROSS JOIN passages p ON p.id >= v.id * ?1 AND p.id < (v.id + 1) * ?1
		CROSS JOIN embeddings e ON e.workspace_id = m.workspace_id AND e.model = m.model AND e.hash = p.hash
		WHERE ready)`, idsPerVersion)
	if err != nil {
		return err
	}
	for step := range slices.Chunk(ids, 200) {
		err := db.inSteps(ctx, `DELETE FROM embeddings WHERE id IN (SELECT value FROM json_each(?))`, asJSON{step})
		if err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) purgeVersion(ctx context.Context, version int64) error {
	if err := db.purgeRange(ctx, "passages", version*idsPerVersion, idsPerVersion, 500); err != nil {
		return err
	}
	return db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DROP TABLE `+indexTable(version)); err != nil {
			return err
		}
		return change(ctx, tx, `DELETE FROM knowledge_versions WHERE id = ?`, version)
	})
}
