package store

import (
	"context"
	"database/sql"
	"fmt"
	"iter"

	"assay/eval"
)

// SetReader reads the rows of one version of a set. A row's Position is its index in that version.
// Row numbers rise with the index, and may have gaps.
type SetReader struct {
	eval.Set
	db     *DB
	header *eval.Header
	list   rowList
}

// OpenSet returns a reader for a version that was read from this workspace.
func (w Workspace) OpenSet(ctx context.Context, set eval.Set) (*SetReader, error) {
	list, err := readRowList(ctx, w.db.read, eval.TaskSet{ID: set.ID, Version: set.Version})
	return &SetReader{Set: set, db: w.db, header: set.ChosenHeader(), list: list}, err
}

// Between yields the rows from the index first up to end. It holds no connection while the caller has a row.
func (r *SetReader) Between(ctx context.Context, first, end int) iter.Seq2[eval.Row, error] {
	return func(yield func(eval.Row, error) bool) {
		// Batches start small, since many callers stop at one of the first rows.
		for index, size := first, 32; index < min(end, r.Rows); size = min(4*size, batchRows) {
			batch, err := r.batch(ctx, index, min(index+size, end))
			if err != nil {
				yield(eval.Row{}, err)
				return
			}
			for _, row := range batch {
				if !yield(row, nil) {
					return
				}
			}
			index += len(batch)
		}
	}
}

// All yields every row.
func (r *SetReader) All(ctx context.Context) iter.Seq2[eval.Row, error] {
	return r.Between(ctx, 0, r.Rows)
}

// batch reads at least one row. It stops at the end of a run of ids, or once it has about batchBytes.
func (r *SetReader) batch(ctx context.Context, first, end int) (batch []eval.Row, _ error) {
	id, count := r.list.run(first)
	rows, err := r.db.read.QueryContext(ctx, `SELECT number, cells FROM rows WHERE id >= ? AND id < ? ORDER BY id`,
		id, id+int64(min(count, end-first)))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for bytes := 0; bytes < batchBytes && rows.Next(); {
		row := eval.Row{Position: first + len(batch), Set: r.FileName, Header: r.header}
		if err := rows.Scan(&row.Number, asJSON{&row.Cells}); err != nil {
			return nil, err
		}
		row.Number, row.Cells = row.Number+r.list.shift(id), padded(row.Cells, len(r.Columns))
		batch, bytes = append(batch, row), bytes+eval.Line{Row: row}.Size()
	}
	if err := rows.Err(); err != nil || len(batch) > 0 {
		return batch, err
	}
	return nil, fmt.Errorf("read the set's rows: %w", eval.ErrNotFound)
}

// Seek returns the index of the first row whose number is at least number, or Rows if there is none.
func (r *SetReader) Seek(ctx context.Context, number int) (int, error) {
	low, high := 0, r.Rows
	for low < high {
		middle := (low + high) / 2
		found, err := r.NumberAt(ctx, middle)
		switch {
		case err != nil:
			return 0, err
		case found < number:
			low = middle + 1
		default:
			high = middle
		}
	}
	return low, nil
}

// NumberAt returns the number of the row at an index.
func (r *SetReader) NumberAt(ctx context.Context, index int) (int, error) {
	id := r.list.id(index)
	stored, err := one(ctx, r.db.read, value[int], `SELECT number FROM rows WHERE id = ?`, id)
	return stored + r.list.shift(id), err
}

// Numbered returns the row with a number, or eval.ErrNotFound.
func (r *SetReader) Numbered(ctx context.Context, number int) (eval.Row, error) {
	index, err := r.Seek(ctx, number)
	if err != nil {
		return eval.Row{}, err
	}
	row, err := r.At(ctx, index)
	if err == nil && row.Number != number {
		return eval.Row{}, eval.ErrNotFound
	}
	return row, err
}

// At returns the row at an index, or eval.ErrNotFound.
func (r *SetReader) At(ctx context.Context, index int) (eval.Row, error) {
	batch, err := r.batch(ctx, index, index+1)
	if err != nil {
		return eval.Row{}, err
	}
	return batch[0], nil
}

// Shared returns the index here of a row that another version of the set has at an index, or -1 if this one has
// changed or removed it.
func (r *SetReader) Shared(other *SetReader, index int) int {
	id := other.list.id(index)
	for i, ids := range r.list.ranges {
		if ids[0] <= id && id < ids[1] {
			return r.list.ends[i] - int(ids[1]-id)
		}
	}
	return -1
}

// Bytes returns the size of the rows as they are stored.
func (r *SetReader) Bytes(ctx context.Context) (int64, error) {
	size, err := one(ctx, r.db.read, value[sql.NullInt64], `SELECT sum(octet_length(cells)) FROM json_each(?) AS run
		CROSS JOIN rows ON rows.id >= run.value ->> 0 AND rows.id < run.value ->> 1`, asJSON{r.list.ranges})
	return size.Int64, err
}
