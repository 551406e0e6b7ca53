package setedit

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

const (
	// weighedBytes is how much new text makes a version worth measuring against the limit for a set.
	weighedBytes = 64 << 10
	// searchedRows bounds how far a small edit reads to lengthen the list of the first rows without a reference.
	// Their count is exact either way.
	searchedRows = 5000
)

// delta is the rows that leave a set and those that enter it. A changed row is in both.
type delta struct{ out, in []eval.Row }

func (d *delta) write(ctx context.Context, v *store.VersionWriter, row eval.Row) error {
	if (eval.Line{Row: row}).Size() > eval.MaxRowBytes {
		return eval.RowTooLarge(row.Number)
	}
	d.in = append(d.in, row)
	return v.Add(ctx, row)
}

func emptyQuery(row eval.Row) error {
	return eval.Invalid("", "Row %d would have no query. Fill in its “%s”, or delete the row.", row.Number, row.Header.Roles.Query)
}

// commit checks and counts the rows that v has been given, and saves them as a version that set describes.
// With a delta, it need not read them all.
func commit(ctx context.Context, v *store.VersionWriter, set eval.Set, d *delta) (eval.Set, error) {
	if set.Change.None() {
		return v.Base.Set, nil
	}
	set.FormerNames = set.FormerNames.Among(set.Columns)
	rows, err := v.Read(ctx, set)
	if err != nil {
		return set, err
	}
	if err := checkRowCount(rows.Rows); err != nil {
		return set, err
	}
	if v.Written > weighedBytes {
		if size, err := rows.Bytes(ctx); err != nil {
			return set, err
		} else if size > eval.MaxUnpackedBytes {
			return set, eval.Invalid("", "The set would hold more than %d GB, the limit for a set. Put these rows in another.",
				eval.MaxUnpackedBytes>>30)
		}
	}
	if d == nil || set.Change.Roles || v.Written > weighedBytes || d.lengthensConversation() {
		if err := checkConversations(ctx, rows); err != nil {
			return set, err
		}
	}
	var tally eval.SetTally
	// The counts of a blank reference column are not stored, and empty lists may be among its cells.
	unknown := v.Base.Roles.Reference == "" && set.ReferenceList == eval.ReferenceAny
	if d == nil || set.Change.Roles || set.Change.RenamedColumns != nil || unknown {
		tally, err = countAll(ctx, rows)
	} else {
		tally, err = d.count(ctx, v.Base.Set, rows)
	}
	if err != nil {
		return set, err
	}
	tally.Describe(&set)
	return v.Finish(ctx, set)
}

func checkRowCount(rows int) error {
	if rows > eval.MaxSetRows {
		return eval.Invalid("", "The set would have %d rows, and the limit is %d. Put the new ones in another set.",
			text.Count(rows), text.Count(eval.MaxSetRows))
	}
	return nil
}

func countAll(ctx context.Context, rows *store.SetReader) (tally eval.SetTally, _ error) {
	for row, err := range rows.All(ctx) {
		if err != nil {
			return tally, err
		}
		if !row.Fills(row.Header.Roles.Query) {
			return tally, emptyQuery(row)
		}
		tally.Add(row)
	}
	return tally, nil
}

// count works out the tally of rows from what the version before says of itself.
func (d *delta) count(ctx context.Context, base eval.Set, rows *store.SetReader) (tally eval.SetTally, err error) {
	var out eval.SetTally
	for _, row := range d.out {
		out.Add(row)
	}
	for _, row := range d.in {
		tally.Add(row)
	}
	before := base.WithoutReference
	if base.Roles.Reference == "" {
		before = eval.RowNumbers{Count: base.Rows}
	}
	tally.ListReferences += base.ListReferences - out.ListReferences
	blank := before.Count - out.WithoutReference.Count + tally.WithoutReference.Count
	for role, column := range base.Roles.Names() {
		switch {
		case column == "" || tally.Filled[role]:
		case column == base.Roles.Reference:
			tally.Filled[role] = blank < rows.Rows
		case !out.Filled[role]:
			tally.Filled[role] = true
		default:
			if tally.Filled[role], err = anyFills(ctx, rows, column); err != nil {
				return tally, err
			}
		}
	}
	if blank < rows.Rows {
		tally.WithoutReference, err = d.listWithoutReference(ctx, before, blank, rows)
	}
	return tally, err
}

func anyFills(ctx context.Context, rows *store.SetReader, column string) (bool, error) {
	for row, err := range rows.All(ctx) {
		if err != nil || row.Fills(column) {
			return err == nil, err
		}
	}
	return false, nil
}

// listWithoutReference lists the first of the count rows that have no reference, given the list before the edit.
func (d *delta) listWithoutReference(
	ctx context.Context, before eval.RowNumbers, count int, rows *store.SetReader,
) (list eval.RowNumbers, _ error) {
	// Up to the number known, the earlier list missed no row.
	known := 0
	if len(before.First) > 0 {
		known = slices.Max(before.First)
	}
	numbers := slices.DeleteFunc(slices.Clone(before.First), func(number int) bool {
		return slices.ContainsFunc(d.out, func(row eval.Row) bool { return row.Number == number })
	})
	for _, row := range d.in {
		if !row.Fills(row.Header.Roles.Reference) && (row.Number <= known || len(before.First) == before.Count) {
			numbers = append(numbers, row.Number)
		}
	}
	slices.Sort(numbers)
	for _, number := range numbers {
		list.Add(number)
	}
	if list.Count == count {
		return list, nil
	}
	first, err := rows.Seek(ctx, known+1)
	if err != nil {
		return list, err
	}
	for row, err := range rows.Between(ctx, first, rows.Rows) {
		if err != nil {
			return list, err
		}
		if list.Count == count || list.Count > len(list.First) || list.Count > 0 && row.Position > first+searchedRows {
			break
		}
		if !row.Fills(row.Header.Roles.Reference) {
			list.Add(row.Number)
		}
	}
	list.Count = count
	return list, nil
}
