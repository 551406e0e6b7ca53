package store

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"

	"assay/eval"
)

// drawSample returns the ids of a task's seeded sample, in the sets' order, or nil if the task takes every row.
func (t *TaskRows) drawSample() []int64 {
	frozen := t.frozen
	total := frozen.SetRows()
	if frozen.Rows == total {
		return nil
	}
	if frozen.DrawnRows != nil {
		return frozen.DrawnRows
	}
	random := rand.New(rand.NewPCG(uint64(frozen.Seed), 0))
	ids := make([]int64, 0, frozen.Rows)
	for index := range total {
		if random.IntN(total-index) < frozen.Rows-len(ids) {
			ids = append(ids, t.all.id(index))
		}
	}
	return ids
}

// TaskRows reads the rows of a frozen spec by position.
type TaskRows struct {
	db     *DB
	frozen *eval.Frozen
	header *eval.Header
	// all lists the rows of the task's sets, end to end. sample is nil unless the task takes only some of them.
	all    *rowList
	sample []int64
}

// RowsOf returns the rows that a task with this spec would have, for a trial before it exists.
func (w Workspace) RowsOf(frozen *eval.Frozen) *TaskRows {
	return &TaskRows{db: w.db, frozen: frozen, header: frozen.Header()}
}

// open finds out which rows the task has, unless that is known. The rows of a Results are always open.
func (t *TaskRows) open(ctx context.Context) error {
	if t.all != nil {
		return nil
	}
	list, err := readRowList(ctx, t.db.read, t.frozen.Sets...)
	if err != nil {
		return err
	}
	if t.all = &list; t.sample == nil {
		t.sample = t.drawSample()
	}
	return nil
}

func (t *TaskRows) id(position int) int64 {
	if t.sample != nil {
		return t.sample[position]
	}
	return t.all.id(position)
}

// RowIDs returns each position's row id. Equal ids in two tasks are the same row of the same set.
func (t *TaskRows) RowIDs(ctx context.Context) ([]int64, error) {
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	ids := make([]int64, t.frozen.Rows)
	for position := range ids {
		ids[position] = t.id(position)
	}
	return ids, nil
}

// Rows returns the rows at the positions, in that order. A position that the task lacks is eval.ErrNotFound.
func (t *TaskRows) Rows(ctx context.Context, positions []int) ([]eval.Row, error) {
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	conversations, err := t.turns(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := t.readRows(ctx, positions)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].Turn = conversations.Turn(positions[i])
	}
	return rows, nil
}

// readRows is Rows without their turns.
func (t *TaskRows) readRows(ctx context.Context, positions []int) ([]eval.Row, error) {
	ids := make([]int64, len(positions))
	for i, position := range positions {
		if position < 0 || position >= t.frozen.Rows {
			return nil, eval.ErrNotFound
		}
		ids[i] = t.id(position)
	}
	list, found := make([]eval.Row, len(positions)), 0
	err := each(ctx, t.db.read, func(rows *sql.Rows) error {
		var i int
		row := eval.Row{Header: t.header}
		if err := rows.Scan(&i, &row.Number, asJSON{&row.Cells}); err != nil {
			return err
		}
		set := t.setOf(ids[i])
		row.Position, row.Set, row.Cells = positions[i], set.File, arranged(row.Cells, set.Order, len(t.header.Columns))
		row.Number += t.all.shift(ids[i])
		list[i] = row
		found++
		return nil
	}, `SELECT wanted.key, number, cells FROM json_each(?) AS wanted JOIN rows ON rows.id = wanted.value`, asJSON{ids})
	if err == nil && found < len(positions) {
		err = fmt.Errorf("read the task's rows: %w", eval.ErrNotFound)
	}
	return list, err
}

func (t *TaskRows) setOf(rowID int64) eval.TaskSet {
	sets := t.frozen.Sets
	return sets[slices.IndexFunc(sets, func(set eval.TaskSet) bool { return set.ID == rowID%idsPerSetVersion/idsPerSet })]
}

func arranged(cells []string, order []int, width int) []string {
	cells = padded(cells, width)
	if order == nil {
		return cells
	}
	result := make([]string, width)
	for i, from := range order {
		result[i] = cells[from]
	}
	return result
}
