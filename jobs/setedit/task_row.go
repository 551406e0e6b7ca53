package setedit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// Origin returns the newest version of the set that a task's row came from, and the row as it is there.
// If either is gone, the error is an eval.Conflict.
func Origin(ctx context.Context, w store.Workspace, task *eval.Frozen, row eval.Row) (eval.Set, eval.Row, error) {
	used := task.Sets[slices.IndexFunc(task.Sets, func(set eval.TaskSet) bool { return set.File == row.Set })]
	set, err := w.Set(ctx, used.ID)
	if errors.Is(err, eval.ErrNotFound) {
		err = eval.Conflict(text.New("The set “%s” has been deleted. You can add this row to another set.", used.Name))
	}
	if err != nil {
		return set, row, err
	}
	earlier, err := openVersion(ctx, w, used.ID, used.Version)
	if err != nil {
		return set, row, err
	}
	newest, err := w.OpenSet(ctx, set)
	if err != nil {
		return set, row, err
	}
	if row, err = earlier.Numbered(ctx, row.Number); err != nil {
		return set, row, err
	}
	if row, err = locate(ctx, earlier, newest, row); errors.Is(err, eval.ErrNotFound) {
		err = eval.Conflict(text.New("Since this task started, the row has been removed from “%s”, or its query has changed. "+
			"You can add it to the set again.", set.Name))
	}
	return set, row, err
}

// FixReference saves a new reference for a task's row in the set that the row came from. seen is as Edit.Version.
func FixReference(
	ctx context.Context, w store.Workspace, task *eval.Frozen, row eval.Row, reference string, seen *int,
) (eval.Set, error) {
	set, row, err := Origin(ctx, w, task, row)
	if err != nil {
		return set, err
	}
	edit := Edit{Version: &set.Version}
	if seen != nil {
		edit.Version = seen
	}
	edit.Change = []RowChange{{row.Number, Cells{edit.referenceColumn(set): reference}}}
	return Apply(ctx, w, set.ID, edit)
}

// referenceColumn returns the set's reference column, which the edit adds if there is none.
func (e *Edit) referenceColumn(set eval.Set) string {
	header := set.ChosenHeader()
	if header.Roles.Reference != "" {
		return header.Roles.Reference
	}
	name := "reference"
	for n := 2; header.Index(name) >= 0; n++ {
		name = fmt.Sprint("reference ", n)
	}
	e.AddColumns, e.Roles.Reference = append(e.AddColumns, name), name
	return name
}

// AddRow adds a task's row to a set, with that reference. Its columns are matched by role, and else by name.
// leftOut lists those with text that the set lacks.
func AddRow(
	ctx context.Context, w store.Workspace, set eval.Set, row eval.Row, reference string,
) (_ eval.Set, leftOut []string, _ error) {
	if row.Turn.Played && row.Turn.Number > 1 {
		return set, nil, eval.Invalid("set", "This row is turn %d of a conversation, and alone it would be another question. "+
			"Use Save as set, which keeps the turns before it.", row.Turn.Number)
	}
	header, roles := set.ChosenHeader(), row.Header.Roles.Names()
	edit, cells, ownRoles := Edit{Version: &set.Version}, Cells{}, header.Roles.Names()
	for i, column := range row.Header.Columns {
		at := header.Index(column)
		if role := slices.Index(roles[:], column); role >= 0 && ownRoles[role] != "" {
			at = header.Index(ownRoles[role])
		} else if at >= 0 && slices.Contains(ownRoles[:], set.Columns[at]) {
			at = -1 // the name has a meaning in the set that it lacks in the task
		}
		switch {
		case column == row.Header.Roles.Reference:
		case at >= 0:
			cells[set.Columns[at]] = row.Cells[i]
		case row.Fills(column):
			leftOut = append(leftOut, column)
		}
	}
	if !eval.Blank(reference) {
		cells[edit.referenceColumn(set)] = reference
	}
	if err := refuseTwin(ctx, w, set, cells); err != nil {
		return set, nil, err
	}
	edit.Add = []Cells{cells}
	set, err := Apply(ctx, w, set.ID, edit)
	return set, leftOut, err
}

// refuseTwin keeps a second click from making a row count double.
func refuseTwin(ctx context.Context, w store.Workspace, set eval.Set, cells Cells) error {
	wanted, err := cells.onto(widened(eval.Row{}, set.ChosenHeader()))
	if err != nil {
		return nil //nolint:nilerr // no row has a cell under a column that is still to be added
	}
	rows, err := w.OpenSet(ctx, set)
	if err != nil {
		return err
	}
	for row, err := range rows.All(ctx) {
		if err != nil {
			return err
		}
		if slices.Equal(row.Cells, wanted.Cells) {
			return eval.Invalid("set", "“%s” already has this row, as row %d.", set.Name, row.Number)
		}
	}
	return nil
}
