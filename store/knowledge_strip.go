package store

import (
	"context"
	"crypto/sha256"
	"database/sql"

	"assay/eval/knowledge"
)

// A knowledge base holds on to its last version after its documents change, so that the next version need not pay for
// the same embeddings again. For that it needs only the hashes of the passages that the documents still have.

// stripVersion reduces such a version to those hashes.
func (db *DB) stripVersion(ctx context.Context, version int64) error {
	current, err := db.currentHashes(ctx, version)
	if err != nil {
		return err
	}
	first := version * idsPerVersion
	var kept, gone []int64
	err = each(ctx, db.read, func(rows *sql.Rows) error {
		var id int64
		var hash string
		err := rows.Scan(&id, &hash)
		if current[hash] {
			kept = append(kept, id)
		} else {
			gone = append(gone, id)
		}
		return err
	}, `SELECT id, hash FROM passages WHERE id >= ? AND id < ?`, first, first+idsPerVersion)
	if err != nil {
		return err
	}
	if err := db.execForIDs(ctx, `DELETE FROM passages WHERE`, gone); err != nil {
		return err
	}
	return db.execForIDs(ctx, `UPDATE passages SET document = '', heading = '', text = '' WHERE text != '' AND`, kept)
}

// currentHashes returns the hashes of the passages in the present documents of the bases that hold a version.
func (db *DB) currentHashes(ctx context.Context, version int64) (map[string]bool, error) {
	hashes := map[string]bool{}
	return hashes, each(ctx, db.read, func(rows *sql.Rows) error {
		var text string
		err := rows.Scan(&text)
		for _, passage := range knowledge.Split(text) {
			hash := sha256.Sum256([]byte(passage))
			hashes[string(hash[:])] = true
		}
		return err
	}, `SELECT text FROM documents WHERE base_id IN (SELECT id FROM knowledge_bases WHERE version_id = ?)`, version)
}
