package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
)

// embeddingKey is made of the settings that decide a passage's embedding. Renaming the model leaves it the same.
func embeddingKey(model eval.Model) string {
	params := model.Params.ForEmbedding()
	key := fmt.Sprintf("%s %s %v", strings.TrimRight(model.BaseURL, "/"), model.Model, params["dimensions"])
	if delete(params, "dimensions"); len(params) > 0 || model.PassagePrefix != "" {
		others, _ := json.Marshal(params) // a model is stored as JSON
		key += fmt.Sprintf(" %s %q", others, model.PassagePrefix)
	}
	return key
}

const passagesWithEmbeddings = ` FROM passages p
	LEFT JOIN embeddings e ON workspace_id = ?1 AND model = ?2 AND e.hash = p.hash
	WHERE p.id >= ?3 AND p.id < ?3 + ?4 `

// Unembedded returns a position for each distinct text that the model has not yet embedded.
func (x *Index) Unembedded(ctx context.Context, model eval.Model) ([]int, error) {
	return all(ctx, x.w.db.read, value[int],
		`SELECT min(p.id) - ?3`+passagesWithEmbeddings+`AND e.id IS NULL GROUP BY p.hash ORDER BY 1`,
		x.w.ID, embeddingKey(model), x.version*idsPerVersion, x.passages)
}

// SaveEmbeddings stores the embedding of each text, for every version that has or will have it as a passage.
func (x *Index) SaveEmbeddings(ctx context.Context, model eval.Model, texts []string, vectors [][]float32) error {
	return x.w.db.transact(ctx, func(tx *sql.Tx) error {
		for i, text := range texts {
			hash := sha256.Sum256([]byte(text))
			packed, err := binary.Append(nil, binary.LittleEndian, vectors[i])
			if err != nil {
				return err
			}
			_, err = tx.ExecContext(ctx, `INSERT INTO embeddings (workspace_id, model, hash, vector) VALUES (?, ?, ?, ?)
				ON CONFLICT DO NOTHING`, x.w.ID, embeddingKey(model), hash[:], packed)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// EmbeddingLock returns the lock to hold while embedding this version with the model. It is a channel, so that
// waiting can be cancelled: send to lock it, and receive to unlock it.
func (x *Index) EmbeddingLock(model eval.Model) chan struct{} {
	lock, _ := x.w.db.embedding.LoadOrStore(x.vectorsKey(model), make(chan struct{}, 1))
	return lock.(chan struct{})
}

func (x *Index) vectorsKey(model eval.Model) string {
	return fmt.Sprint(x.version, " ", embeddingKey(model))
}

// Vectors returns the embeddings of all the passages, read-only. Unless they are in memory already,
// it first calls complete, which must save those that are missing.
func (x *Index) Vectors(
	ctx context.Context, model eval.Model, complete func(context.Context) error,
) (knowledge.Vectors, error) {
	cached, key := x.w.db.caches.vectors, x.vectorsKey(model)
	if !cached.entries.Contains(key) {
		if err := complete(ctx); err != nil {
			return nil, err
		}
	}
	return cached.Get(ctx, key, 0, func(ctx context.Context) (knowledge.Vectors, error) {
		return all(ctx, x.w.db.read, scanVector, `SELECT vector`+passagesWithEmbeddings+`ORDER BY p.id`,
			x.w.ID, embeddingKey(model), x.version*idsPerVersion, x.passages)
	})
}

// OldestAndNewestEmbeddings returns the positions and vectors of the passages that were embedded first and last:
// two, one or none. If the model behind a name has changed since any passage was embedded, one of these shows it.
func (x *Index) OldestAndNewestEmbeddings(
	ctx context.Context, model eval.Model,
) (positions []int, vectors knowledge.Vectors, err error) {
	err = each(ctx, x.w.db.read, func(rows *sql.Rows) error {
		var position int
		var packed sql.RawBytes
		err := rows.Scan(&position, &packed)
		positions, vectors = append(positions, position), append(vectors, unpackVector(packed))
		return err
	}, `WITH stored AS MATERIALIZED (SELECT e.id, p.id - ?3 AS position`+passagesWithEmbeddings+`AND e.id IS NOT NULL)
		SELECT min(position), vector FROM stored JOIN embeddings USING (id)
		WHERE id IN ((SELECT min(id) FROM stored), (SELECT max(id) FROM stored)) GROUP BY id`,
		x.w.ID, embeddingKey(model), x.version*idsPerVersion, x.passages)
	return positions, vectors, err
}

// ForgetEmbeddings removes all of the model's embeddings in the workspace.
func (x *Index) ForgetEmbeddings(ctx context.Context, model eval.Model) error {
	defer x.w.db.caches.vectors.entries.Purge()
	return x.w.db.inSteps(ctx, `DELETE FROM embeddings WHERE id IN (SELECT id FROM embeddings
		WHERE workspace_id = ? AND model = ? LIMIT 200)`, x.w.ID, embeddingKey(model))
}

func scanVector(rows *sql.Rows, vector *[]float32) error {
	var packed sql.RawBytes
	if err := rows.Scan(&packed); err != nil {
		return err
	}
	if len(packed) == 0 {
		return fmt.Errorf("a passage's embedding: %w", eval.ErrNotFound)
	}
	*vector = unpackVector(packed)
	return nil
}

func unpackVector(packed []byte) []float32 {
	vector := make([]float32, len(packed)/4)
	for i := range vector {
		vector[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
	}
	knowledge.Normalize(vector)
	return vector
}
