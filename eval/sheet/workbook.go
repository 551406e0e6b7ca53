package sheet

import (
	"context"
	"errors"
	"slices"

	"assay/eval"
	"assay/eval/sheet/xlsx"
	"assay/eval/text"
)

// worksheet is a sheet of a workbook as a source.
type worksheet struct {
	*xlsx.Sheet
	progress *progress
}

func (s worksheet) scan(ctx context.Context, each func(record) error) error {
	return s.Scan(ctx, func(row xlsx.Row) error {
		s.progress.set(row.Progress)
		return each(record{
			number: row.Number, cells: row.Cells, hidden: row.Hidden,
			merged: row.Merged, unsaved: row.Unsaved, failed: row.Failed,
		})
	})
}

// openWorkbook picks the sheet to read and returns its first rows.
func (t *Table) openWorkbook(ctx context.Context, size int64) (firstRows, error) {
	book, err := xlsx.Open(ctx, t.file, size, t.name)
	if other, ok := errors.AsType[xlsx.NotWorkbookError](err); ok {
		return firstRows{}, t.refuse(other.Kind)
	} else if err != nil {
		return firstRows{}, err
	}
	t.book = book
	candidates, err := t.candidateSheets()
	if err != nil {
		return firstRows{}, err
	}
	var best firstRows
	bestFit := -1
	for _, sheet := range candidates {
		source := worksheet{sheet, &t.progress}
		first := readFirstRows(ctx, source, t.opts.HeaderRow)
		// A sheet that cannot be read may be the one that is meant, so no later one stands in for it.
		if fit := sheetFit(first, t.opts); fit > bestFit {
			t.source, t.Sheet, best, bestFit = source, sheet.Name, first, fit
		}
		if bestFit == fitsSet {
			break
		}
	}
	if len(t.Sheets) > 1 && t.opts.Sheet == "" && len(candidates) > 1 {
		others := slices.DeleteFunc(slices.Clone(t.Sheets), func(name string) bool { return name == t.Sheet })
		t.notes = append(t.notes, text.New("Only the sheet %q was read, not %s.", t.Sheet, quoted(others)))
	}
	return best, nil
}

// How well a sheet would do as the set.
const (
	fitsEmpty = iota
	fitsText
	fitsTable
	fitsHeader
	fitsSet
)

func sheetFit(first firstRows, opts Options) int {
	if first.err != nil {
		return fitsSet
	}
	if len(first.rows) == 0 {
		return fitsEmpty
	}
	at := findHeader(first.rows, opts)
	switch header, hasRows := first.rows[at], at+1 < len(first.rows); {
	case hasQuery(header, opts) && hasRows:
		return fitsSet
	case hasQuery(header, opts):
		return fitsHeader
	case header.width() > 1 && hasRows:
		return fitsTable
	}
	return fitsText
}

// candidateSheets sets t.Sheets and returns the sheets among which the set is to be found.
func (t *Table) candidateSheets() ([]*xlsx.Sheet, error) {
	all := t.book.Sheets
	named := slices.IndexFunc(all, func(s *xlsx.Sheet) bool { return s.Name == t.opts.Sheet })
	if named < 0 && t.opts.Sheet != "" {
		named = slices.IndexFunc(all, func(s *xlsx.Sheet) bool { return eval.Fold(s.Name) == eval.Fold(t.opts.Sheet) })
	}
	var visible []*xlsx.Sheet
	for i, sheet := range all {
		t.AllSheets = append(t.AllSheets, sheet.Name)
		if !sheet.Hidden || i == named {
			visible, t.Sheets = append(visible, sheet), append(t.Sheets, sheet.Name)
		}
	}
	switch {
	case named >= 0:
		return all[named : named+1], nil
	case t.opts.Sheet != "":
		return nil, eval.Invalid("sheet", "The workbook %s has no sheet %q. Its sheets are %s.",
			t.name, t.opts.Sheet, quoted(t.Sheets))
	case len(visible) == 0:
		return nil, eval.Invalid("", "The workbook %s has no visible sheet of cells.", t.name)
	case len(visible) > 1 && slices.Equal(t.Sheets[:2], exportSheets):
		return visible[1:2], nil
	}
	return visible, nil
}
