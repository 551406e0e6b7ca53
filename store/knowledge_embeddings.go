package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"assay/eval"
	"assay/eval/knowledge"
)

// embeddingKey names what decides a text's embedding. Assay's own name for the model does not.
func embeddingKey(model eval.Model) string {
	return strings.TrimRight(model.BaseURL, "/") + " " + model.Model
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

// Vectors returns the embeddings of all the passages, which must have been saved. The result is read-only.
func (x *Index) Vectors(ctx context.Context, model eval.Model) (knowledge.Vectors, error) {
	key := embeddingKey(model)
	return x.w.db.caches.vectors.get(ctx, fmt.Sprint(x.version, " ", key), 0,
		func(ctx context.Context) (knowledge.Vectors, error) {
			return all(ctx, x.w.db.read, scanVector, `SELECT vector`+passagesWithEmbeddings+`ORDER BY p.id`,
				x.w.ID, key, x.version*idsPerVersion, x.passages)
		})
}

func scanVector(rows *sql.Rows, vector *[]float32) error {
	var packed sql.RawBytes
	if err := rows.Scan(&packed); err != nil {
		return err
	}
	if len(packed) == 0 {
		return fmt.Errorf("a passage's embedding: %w", eval.ErrNotFound)
	}
	*vector = make([]float32, len(packed)/4)
	for i := range *vector {
		(*vector)[i] = math.Float32frombits(binary.LittleEndian.Uint32(packed[4*i:]))
	}
	knowledge.Normalize(*vector)
	return nil
}
