package store

import (
	"context"
	"errors"

	"assay/eval"
)

// packedRowKey is the size of a stored eval.RowKey.
const packedRowKey = 8

// RowKeys returns each row's key, by position. The first call for a task reads every row, and stores
// the keys for later ones.
func (r *Results) RowKeys(ctx context.Context) ([]eval.RowKey, error) {
	packed, err := one(ctx, r.db.read, value[[]byte], `SELECT keys FROM row_keys WHERE task_id = ?`, r.task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return r.makeRowKeys(ctx)
	}
	keys := make([]eval.RowKey, len(packed)/packedRowKey)
	for i := range keys {
		keys[i].Input = littleEndian.Uint64(packed[i*packedRowKey:])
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
	conversations, err := r.turns(ctx)
	if err != nil {
		return nil, err
	}
	packed := make([]byte, 0, len(keys)*packedRowKey)
	for position := range keys {
		keys[position].Input = conversations.Turn(position).Input(keys[position].Input)
		packed = littleEndian.AppendUint64(packed, keys[position].Input)
	}
	// A page must still show when the disk is full. Keys that were not stored are made again.
	_, _ = r.db.write.ExecContext(ctx, `INSERT OR IGNORE INTO row_keys (task_id, keys) VALUES (?, ?)`, r.task.ID, packed)
	return keys, nil
}
