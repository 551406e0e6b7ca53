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
		return r.makeRowKeys(ctx)
	}
	keys := make([]eval.RowKey, len(packed)/packedRowKey)
	for i := range keys {
		key := packed[i*packedRowKey:]
		keys[i] = eval.RowKey{Input: littleEndian.Uint64(key), Cluster: littleEndian.Uint64(key[8:])}
	}
	return keys, err
}

func (r *Results) makeRowKeys(ctx context.Context) ([]eval.RowKey, error) {
	keys := make([]eval.RowKey, r.frozen.Rows)
	for _, column := range r.header.InputColumns() {
		err := r.eachCell(ctx, r.header.Index(column), 0, len(keys), func(position int, cell string) error {
			keys[position].Input = eval.ExtendInput(keys[position].Input, cell)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, column := range r.frozen.ClusterBy {
		err := r.eachCell(ctx, r.header.Index(column), 0, len(keys), func(position int, cell string) error {
			keys[position].Cluster = eval.ExtendDigest(keys[position].Cluster, cell)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	packed := make([]byte, 0, len(keys)*packedRowKey)
	for position := range keys {
		if len(r.frozen.ClusterBy) == 0 {
			keys[position].Cluster = uint64(position)
		}
		packed = littleEndian.AppendUint64(littleEndian.AppendUint64(packed, keys[position].Input), keys[position].Cluster)
	}
	// A page must still show when the disk is full. Keys that were not stored are made again.
	_, _ = r.db.write.ExecContext(ctx, `INSERT OR IGNORE INTO row_keys (task_id, keys) VALUES (?, ?)`, r.task.ID, packed)
	return keys, nil
}
