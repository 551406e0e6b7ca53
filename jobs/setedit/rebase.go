package setedit

import (
	"context"
	"errors"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// quotedLength is how much of a cell a note repeats.
const quotedLength = 200

// locate finds in the newest version a row of an earlier one: the same stored row, or else the row that has its number
// and its input, or else the only row that has its input. It returns eval.ErrNotFound if there is none.
func locate(ctx context.Context, earlier, newest *store.SetReader, row eval.Row) (eval.Row, error) {
	if index := newest.Shared(earlier, row.Position); index >= 0 {
		return newest.At(ctx, index)
	}
	same, err := newest.Numbered(ctx, row.Number)
	if err == nil && inputOf(same) == inputOf(row) || err != nil && !errors.Is(err, eval.ErrNotFound) {
		return same, err
	}
	found := 0
	for candidate, err := range newest.All(ctx) {
		if err != nil {
			return same, err
		}
		// A row that the earlier version had too is another row with the same input.
		if inputOf(candidate) == inputOf(row) && earlier.Shared(newest, candidate.Position) < 0 {
			same, found = candidate, found+1
		}
	}
	if found != 1 {
		return same, eval.ErrNotFound
	}
	return same, nil
}

// rebase carries an edit over from one version to another.
type rebase struct {
	earlier, newest *store.SetReader
	edit            Edit
	notes           []text.Message
}

// Rebase returns the changes, deletions and new rows of an edit that has missed a save, as an edit of the newest
// version. It saves nothing, and drops nothing that was typed. The notes say where the two authors' work overlaps.
func Rebase(ctx context.Context, w store.Workspace, newest eval.Set, edit Edit) (_ Edit, notes []text.Message, err error) {
	if edit.Version == nil {
		return edit, nil, eval.Invalid("version", "Say which version the edit started from.")
	}
	r := rebase{edit: Edit{Version: &newest.Version}}
	if r.earlier, err = openVersion(ctx, w, newest.ID, *edit.Version); err != nil {
		return edit, nil, err
	}
	if r.newest, err = w.OpenSet(ctx, newest); err != nil {
		return edit, nil, err
	}
	for _, number := range edit.Delete {
		if err := r.delete(ctx, number); err != nil {
			return edit, nil, err
		}
	}
	for _, change := range edit.Change {
		if slices.Contains(edit.Delete, change.Row) {
			continue
		}
		if err := r.change(ctx, change); err != nil {
			return edit, nil, err
		}
	}
	err = r.add(ctx, edit.Add)
	return r.edit, r.notes, err
}

// find returns a row as it was and as it is. If it is gone, now has no cells.
func (r *rebase) find(ctx context.Context, number int) (then, now eval.Row, err error) {
	if then, err = numbered(ctx, r.earlier, number); err != nil {
		return then, now, err
	}
	if now, err = locate(ctx, r.earlier, r.newest, then); errors.Is(err, eval.ErrNotFound) {
		return then, eval.Row{}, nil
	}
	return then, now, err
}

func (r *rebase) delete(ctx context.Context, number int) error {
	then, now, err := r.find(ctx, number)
	switch {
	case err != nil:
		return err
	case now.Cells == nil:
		r.notes = append(r.notes, text.New("Row %d, which you deleted, is already gone or has another query.", number))
		return nil
	case r.newest.Shared(r.earlier, then.Position) < 0:
		r.notes = append(r.notes, text.New("Row %d, which you deleted, has been changed.", now.Number))
	}
	r.edit.Delete = append(r.edit.Delete, now.Number)
	return nil
}

func (r *rebase) change(ctx context.Context, change RowChange) error {
	then, now, err := r.find(ctx, change.Row)
	if err != nil {
		return err
	}
	if now.Cells == nil {
		cells := CellsOf(then)
		maps.DeleteFunc(cells, func(column, _ string) bool { return r.newest.ChosenHeader().Index(column) < 0 })
		maps.Copy(cells, change.Cells)
		if saved, err := r.newest.Numbered(ctx, change.Row); err == nil && maps.Equal(CellsOf(saved), cells) {
			return nil
		}
		r.edit.Add = append(r.edit.Add, r.withColumns(cells))
		r.notes = append(r.notes, text.New("Row %d is gone or has another query, so your version of it is a new row.", change.Row))
		return nil
	}
	cells := Cells{}
	for _, column := range slices.Sorted(maps.Keys(change.Cells)) {
		if now.Cell(column) == change.Cells[column] {
			continue
		}
		if cells[column] = change.Cells[column]; now.Cell(column) != then.Cell(column) {
			r.notes = append(r.notes, text.New("In row %d, “%s” has been changed to “%s”. Saving puts your text in its place.",
				now.Number, column, eval.Shorten(now.Cell(column), quotedLength)))
		}
	}
	if len(cells) > 0 {
		r.edit.Change = append(r.edit.Change, RowChange{now.Number, r.withColumns(cells)})
	}
	return nil
}

// add leaves out the rows that have been added in the meantime, as by a save whose reply was lost.
func (r *rebase) add(ctx context.Context, rows []Cells) error {
	last, err := lastNumber(ctx, r.earlier)
	if err != nil {
		return err
	}
	first, err := r.newest.Seek(ctx, last+1)
	if err != nil {
		return err
	}
	saved := map[uint64]int{}
	for row, err := range r.newest.Between(ctx, first, r.newest.Rows) {
		if err != nil {
			return err
		}
		saved[eval.ExtendDigest(0, row.Cells...)]++
	}
	blank, repeated := widened(eval.Row{}, r.newest.ChosenHeader()), 0
	for _, cells := range rows {
		row, err := cells.onto(blank)
		if digest := eval.ExtendDigest(0, row.Cells...); err == nil && saved[digest] > 0 {
			saved[digest]--
			repeated++
		} else {
			r.edit.Add = append(r.edit.Add, r.withColumns(cells))
		}
	}
	if repeated > 0 {
		r.notes = append(r.notes, text.Plural(repeated, "%d of your new rows is already saved.", "%d of your new rows are already saved."))
	}
	return nil
}

// withColumns follows renamed columns, and has the edit bring back each that is gone and that the cells have text for.
func (r *rebase) withColumns(cells Cells) Cells {
	header := r.newest.ChosenHeader()
	for _, column := range slices.Sorted(maps.Keys(cells)) {
		switch i, cell := header.Index(column), cells[column]; {
		case i >= 0:
			delete(cells, column)
			cells[header.Columns[i]] = cell
		case slices.Contains(r.edit.AddColumns, column):
		case cell == "":
			delete(cells, column)
		default:
			r.edit.AddColumns = append(r.edit.AddColumns, column)
			r.notes = append(r.notes, text.New("The column “%s” is gone. Saving adds it again, with your text.", column))
		}
	}
	return cells
}
