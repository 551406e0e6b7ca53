package setedit

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/store"
)

// Apply saves an edit as the set's next version, all or nothing. An edit that changes nothing makes no version.
// Bad input is eval.Problems, and an edit that has missed a save is an eval.Conflict.
func Apply(ctx context.Context, w store.Workspace, id int64, edit Edit) (eval.Set, error) {
	v, err := begin(ctx, w, id, edit.Version)
	if err != nil {
		return eval.Set{}, err
	}
	defer v.Close(ctx)
	set, err := edit.describe(v.Base.Set)
	if err != nil {
		return set, err
	}
	touched, err := edit.touchedRows(ctx, v.Base, set.ChosenHeader())
	if err != nil {
		return set, err
	}
	added, err := edit.addedRows(set.ChosenHeader())
	if err != nil {
		return set, err
	}
	d, kept := &delta{}, 0
	for _, index := range slices.Sorted(maps.Keys(touched)) {
		v.Keep(v.Base, kept, index, 0)
		row := touched[index]
		kept, d.out = index+1, append(d.out, row.before)
		if row.after.Cells == nil {
			set.Change.Removed++
			continue
		}
		set.Change.Changed++
		if err := d.write(ctx, v, row.after); err != nil {
			return set, err
		}
	}
	v.Keep(v.Base, kept, v.Base.Rows, 0)
	if set.LastNumber, err = lastNumber(ctx, v.Base); err != nil {
		return set, err
	}
	for _, row := range added {
		set.LastNumber++
		set.Change.Added, row.Number = set.Change.Added+1, set.LastNumber
		if err := d.write(ctx, v, row); err != nil {
			return set, err
		}
	}
	set.Skipped = eval.RowNumbers{}
	return commit(ctx, v, set, d)
}

// Restore saves an earlier version's rows, columns and roles as the set's next version. seen is as Edit.Version.
func Restore(ctx context.Context, w store.Workspace, id int64, version int, seen *int) (eval.Set, error) {
	v, err := begin(ctx, w, id, seen)
	if err != nil {
		return eval.Set{}, err
	}
	defer v.Close(ctx)
	if version == v.Base.Version {
		return v.Base.Set, nil
	}
	earlier, err := openVersion(ctx, w, id, version)
	if err != nil {
		return eval.Set{}, err
	}
	set := earlier.Set
	set.Change = &eval.SetChange{Restored: &version}
	if set.LastNumber, err = lastNumber(ctx, v.Base); err != nil {
		return set, err
	}
	v.Keep(earlier, 0, earlier.Rows, 0)
	return v.Finish(ctx, set)
}

func openVersion(ctx context.Context, w store.Workspace, id int64, version int) (*store.SetReader, error) {
	set, err := w.SetVersion(ctx, id, version)
	if err != nil {
		return nil, err
	}
	return w.OpenSet(ctx, set)
}

// begin starts a set's next version, unless the author has not seen its newest.
func begin(ctx context.Context, w store.Workspace, id int64, seen *int) (*store.VersionWriter, error) {
	v, err := w.NextVersion(ctx, id)
	if err != nil || seen == nil || *seen == v.Base.Version {
		return v, err
	}
	v.Close(ctx)
	saved, err := w.SetVersions(ctx, v.Base.Set, 0, 1)
	if err != nil {
		return nil, err
	}
	if len(saved) == 0 || saved[0].By == "" || saved[0].Change == nil {
		return nil, store.ErrStale
	}
	return nil, eval.Conflict(text.New("%s has saved version %d of this set in the meantime (%s), so your change was not saved.",
		saved[0].By, saved[0].Version, saved[0].Change.Words()))
}

// lastNumber returns the highest number that a row of the set has had, so that no new row takes a deleted one's.
// As in a spreadsheet, the header is row 1.
func lastNumber(ctx context.Context, rows *store.SetReader) (int, error) {
	if rows.Rows == 0 {
		return max(rows.LastNumber, 1), nil
	}
	last, err := rows.NumberAt(ctx, rows.Rows-1)
	return max(rows.LastNumber, last), err
}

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
