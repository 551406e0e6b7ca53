package setedit

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/sheet"
	"assay/store"
)

// touchedRow is a row that an edit changes. If it is deleted, after has no cells.
type touchedRow struct{ before, after eval.Row }

// touchedRows returns the rows that the edit changes or deletes, by index.
func (e Edit) touchedRows(ctx context.Context, base *store.SetReader, header *eval.Header) (map[int]touchedRow, error) {
	touched := map[int]touchedRow{}
	for _, change := range e.Change {
		before, err := numbered(ctx, base, change.Row)
		if err != nil {
			return nil, err
		}
		before = widened(before, header)
		after := before
		if earlier, twice := touched[before.Position]; twice {
			after = earlier.after
		}
		if after, err = change.Cells.onto(after); err != nil {
			return nil, err
		}
		if !after.Fills(header.Roles.Query) && !slices.Contains(e.Delete, change.Row) {
			return nil, emptyQuery(after)
		}
		if touched[before.Position] = (touchedRow{before, after}); slices.Equal(before.Cells, after.Cells) {
			delete(touched, before.Position)
		}
	}
	for _, number := range e.Delete {
		before, err := numbered(ctx, base, number)
		if err != nil {
			return nil, err
		}
		touched[before.Position] = touchedRow{before: widened(before, header)}
	}
	return touched, nil
}

func numbered(ctx context.Context, rows *store.SetReader, number int) (eval.Row, error) {
	row, err := rows.Numbered(ctx, number)
	if errors.Is(err, eval.ErrNotFound) {
		err = eval.Invalid("", "The set has no row %d.", number)
	}
	return row, err
}

// addedRows returns the edit's new rows, without numbers. As in a file, blank ones are passed over.
func (e Edit) addedRows(header *eval.Header) (rows []eval.Row, _ error) {
	for _, cells := range e.Add {
		row, err := cells.onto(widened(eval.Row{}, header))
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	if e.Paste != "" {
		pasted, err := sheet.ReadPaste(e.Paste, header)
		if err != nil {
			return nil, err
		}
		for _, cells := range pasted {
			rows = append(rows, eval.Row{Header: header, Cells: cells})
		}
	}
	for i, row := range rows {
		if !row.Fills(header.Roles.Query) && !isBlank(row) {
			return nil, eval.Invalid("", "New row %d has no query. Fill in its “%s”, or delete the row.", i+1, header.Roles.Query)
		}
	}
	return slices.DeleteFunc(rows, isBlank), nil
}

func isBlank(row eval.Row) bool { return !slices.ContainsFunc(row.Header.Columns, row.Fills) }

// widened returns a copy of a row under a header that has its columns first, and perhaps more.
func widened(row eval.Row, header *eval.Header) eval.Row {
	cells := make([]string, len(header.Columns))
	copy(cells, row.Cells)
	row.Header, row.Cells = header, cells
	return row
}

// onto returns a copy of a row with these cells in place of its own.
func (c Cells) onto(row eval.Row) (eval.Row, error) {
	row.Cells = slices.Clone(row.Cells)
	for _, column := range slices.Sorted(maps.Keys(c)) {
		i := row.Header.Index(column)
		if i < 0 {
			return row, noColumn(column, row.Header.Columns)
		}
		row.Cells[i] = c[column]
	}
	return row, nil
}

// CellsOf returns all of a row's cells.
func CellsOf(row eval.Row) Cells {
	cells := Cells{}
	for i, column := range row.Header.Columns {
		cells[column] = row.Cells[i]
	}
	return cells
}
