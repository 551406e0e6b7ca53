package setedit

import (
	"context"
	"maps"
	"slices"

	"assay/eval"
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
	set.Change, set.FormerNames = &eval.SetChange{Restored: &version}, laterNames(set, v.Base.Set)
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
