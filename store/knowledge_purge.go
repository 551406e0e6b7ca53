package store

import (
	"context"
	"database/sql"
	"math"
	"time"
)

const (
	// pinGrace is how long a version outlives its last pin with nothing holding it: time to start the task that will.
	pinGrace = 10 * time.Minute
	// withoutGrace is a time so long ago that a version pinned then is purged at once, as deleted text must be.
	withoutGrace = 0
)

const (
	// versionUnused holds for a version that no task retrieves from, that no unfinished writing is known by,
	// and that shows no knowledge base as it is now.
	versionUnused = `id NOT IN (SELECT version_id FROM task_knowledge)
		AND id NOT IN (SELECT version_id FROM writings WHERE status != 'succeeded')
		AND id NOT IN (SELECT version_id FROM knowledge_bases WHERE version_revision = revision)`
	// versionHeld holds for the version that a knowledge base pinned last.
	versionHeld = `id IN (SELECT version_id FROM knowledge_bases WHERE version_id IS NOT NULL)`
)

// purgeKnowledge removes the documents of deleted knowledge bases, and the versions that nothing uses.
func (db *DB) purgeKnowledge(ctx context.Context) error {
	if err := db.purgeRows(ctx, "documents", `base_id NOT IN (SELECT id FROM knowledge_bases)`); err != nil {
		return err
	}
	// With the lock, a version that is not ready is one that nobody is still indexing.
	db.indexing.Lock()
	defer db.indexing.Unlock()
	// A held version whose index is gone has been stripped already.
	versions, err := all(ctx, db.write, value[int64], `UPDATE knowledge_versions SET ready = 0
		WHERE (NOT ready OR pinned_at < ? OR workspace_id IS NULL) AND `+versionUnused+`
		AND (NOT `+versionHeld+` OR ? || id IN (SELECT name FROM sqlite_schema))
		RETURNING id`, now()-pinGrace.Milliseconds(), indexTablePrefix)
	if err != nil || len(versions) == 0 {
		return err
	}
	for _, version := range versions {
		if err := db.stripVersion(ctx, version); err != nil {
			return err
		}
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

// purgeEmbeddings removes the embeddings of texts that no version in use has, and no knowledge base.
func (db *DB) purgeEmbeddings(ctx context.Context) error {
	ids, err := all(ctx, db.read, value[int64], `SELECT id FROM embeddings WHERE id NOT IN (
		SELECT e.id FROM (SELECT id, workspace_id FROM knowledge_versions WHERE ready OR `+versionHeld+`) v
		CROSS JOIN (SELECT DISTINCT workspace_id, model FROM embeddings) m ON m.workspace_id = v.workspace_id
		CROSS JOIN passages p ON p.id >= v.id * ?1 AND p.id < (v.id + 1) * ?1
		CROSS JOIN embeddings e ON e.workspace_id = m.workspace_id AND e.model = m.model AND e.hash = p.hash
	)`, idsPerVersion)
	if err != nil {
		return err
	}
	return db.execForIDs(ctx, `DELETE FROM embeddings WHERE`, ids)
}

// purgeVersion drops a stripped version's index, and the version too unless a knowledge base holds it.
func (db *DB) purgeVersion(ctx context.Context, version int64) error {
	// Dropping a full index would be one long write. FTS5 keeps its own records in the rows up to 10.
	const firstIndexPage = 11
	if err := db.purgeRange(ctx, indexTable(version)+"_data", firstIndexPage, math.MaxInt64-firstIndexPage); err != nil {
		return err
	}
	return db.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DROP TABLE IF EXISTS `+indexTable(version)); err != nil {
			return err
		}
		// If its base has let go of it since it was stripped, it has passages left, and waits for the next purge.
		_, err := tx.ExecContext(ctx, `DELETE FROM knowledge_versions WHERE id = ?1 AND NOT `+versionHeld+`
			AND NOT EXISTS (SELECT 1 FROM passages WHERE id >= ?1 * ?2 AND id < (?1 + 1) * ?2)`, version, idsPerVersion)
		return err
	})
}
