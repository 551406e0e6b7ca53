package store

import (
	"context"
	"database/sql"
	"fmt"

	"assay/eval"
)

// Column returns the eval.CellKey of each of one column's cells, by position.
func (t *TaskRows) Column(ctx context.Context, name string) ([]string, error) {
	return t.columnKeys(ctx, name, false)
}

// ExactColumn returns the eval.ExactKey of each of one column's cells, by position.
func (t *TaskRows) ExactColumn(ctx context.Context, name string) ([]string, error) {
	return t.columnKeys(ctx, name, true)
}

func (t *TaskRows) columnKeys(ctx context.Context, name string, exact bool) ([]string, error) {
	keyOf := eval.CellKey
	if exact {
		keyOf = eval.ExactKey
	}
	column := t.header.Index(name)
	if column < 0 {
		return nil, eval.Invalid("column", "This task has no column “%s”.", name)
	}
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	key := columnKey{sets: fmt.Sprint(t.frozen.Sets), rows: t.frozen.Rows, seed: t.frozen.Seed, draw: t.frozen.Draw, column: column, exact: exact}
	return t.db.caches.columns.Get(ctx, key, 0, func(ctx context.Context) ([]string, error) {
		keys := make([]string, t.frozen.Rows)
		return keys, t.eachCell(ctx, column, 0, t.frozen.Rows, func(position int, cell string) error {
			keys[position] = keyOf(cell)
			return nil
		})
	})
}

// eachCell calls visit with a column's cells, one at a time, from the position first up to end.
func (t *TaskRows) eachCell(ctx context.Context, column, first, end int, visit func(position int, cell string) error) error {
	return t.eachRun(first, end, func(set eval.TaskSet, position, last int) (int, error) {
		index := column
		if set.Order != nil {
			index = set.Order[column]
		}
		err := each(ctx, t.db.read, func(rows *sql.Rows) error {
			var id int64
			var cell sql.NullString
			if err := rows.Scan(&id, &cell); err != nil || id != t.id(position) {
				return err // a row that the sample leaves out is skipped
			}
			position++
			return visit(position-1, cell.String)
		}, `SELECT id, cells ->> ? FROM rows WHERE id BETWEEN ? AND ? ORDER BY id`, index, t.id(position), t.id(last))
		return position, err
	})
}

// eachRun cuts the positions from first up to end into runs that one query can read: rows of one set, with rising ids.
// read returns the position after the last row that it found.
func (t *TaskRows) eachRun(first, end int, read func(set eval.TaskSet, first, last int) (int, error)) error {
	for position := first; position < end; {
		last := position
		for last+1 < end && t.id(last+1)/idsPerSet == t.id(last)/idsPerSet && t.id(last+1) > t.id(last) {
			last++
		}
		var err error
		if position, err = read(t.setOf(t.id(position)), position, last); err != nil {
			return err
		}
		if position <= last {
			return fmt.Errorf("read the task's rows: %w", eval.ErrNotFound)
		}
	}
	return nil
}
