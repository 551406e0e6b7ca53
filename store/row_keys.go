package store

import (
	"context"
	"errors"

	"assay/eval"
)

// packedRowKey is the size of a stored eval.RowKey: its input, then its cluster.
const packedRowKey = 16

// RowKeys returns each row's input and cluster, by position. The first call for a task reads every row, and stores
// the keys for later ones.
func (r *Results) RowKeys(ctx context.Context) ([]eval.RowKey, error) {
	packed, err := one(ctx, r.db.read, value[[]byte], `SELECT keys FROM row_keys WHERE task_id = ?`, r.task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		packed, err = r.makeRowKeys(ctx)
	}
	keys := make([]eval.RowKey, len(packed)/packedRowKey)
	for i := range keys {
		key := packed[i*packedRowKey:]
		keys[i] = eval.RowKey{Input: littleEndian.Uint64(key), Cluster: littleEndian.Uint64(key[8:])}
	}
	return keys, err
}

func (r *Results) makeRowKeys(ctx context.Context) ([]byte, error) {
	positions := make([]int, r.frozen.Rows)
	for i := range positions {
		positions[i] = i
	}
	packed := make([]byte, 0, len(positions)*packedRowKey)
	for page, err := range r.pagesOf(ctx, positions) {
		if err != nil {
			return nil, err
		}
		rows, err := r.Rows(ctx, page)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			key := row.Key(r.frozen.ClusterBy)
			packed = littleEndian.AppendUint64(littleEndian.AppendUint64(packed, key.Input), key.Cluster)
		}
	}
	// A page must still show when the disk is full. Keys that were not stored are made again.
	_, _ = r.db.write.ExecContext(ctx, `INSERT OR IGNORE INTO row_keys (task_id, keys) VALUES (?, ?)`, r.task.ID, packed)
	return packed, nil
}
