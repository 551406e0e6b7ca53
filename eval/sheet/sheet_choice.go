package sheet

import (
	"context"
	"fmt"
	"slices"

	"assay/eval"
)

// openWorkbook picks the sheet to read and returns its first rows.
func (t *Table) openWorkbook(ctx context.Context, size int64) (top, error) {
	archive, err := openArchive(t.file, size, t.name)
	if err != nil {
		return top{}, err
	}
	if kind := archive.foreignKind(); kind != "" {
		return top{}, t.refuse(kind)
	}
	t.book = &workbook{archive: archive, meter: &t.meter}
	if err := t.book.load(ctx); err != nil {
		return top{}, err
	}
	candidates, err := t.candidateSheets()
	if err != nil {
		return top{}, err
	}
	var best top
	bestFit := -1
	for _, sheet := range candidates {
		top := readTop(ctx, sheet, t.opts.HeaderRow)
		// A sheet that cannot be read may be the one that is meant, so no later one stands in for it.
		if fit := sheetFit(top, t.opts); fit > bestFit {
			t.source, t.Sheet, best, bestFit = sheet, sheet.name, top, fit
		}
		if bestFit == fitsSet {
			break
		}
	}
	if len(t.Sheets) > 1 && t.opts.Sheet == "" && len(candidates) > 1 {
		others := slices.DeleteFunc(slices.Clone(t.Sheets), func(name string) bool { return name == t.Sheet })
		t.notes = append(t.notes, fmt.Sprintf("Only the sheet %q was read, not %s.", t.Sheet, quoted(others)))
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

func sheetFit(top top, opts Options) int {
	if top.err != nil {
		return fitsSet
	}
	if len(top.rows) == 0 {
		return fitsEmpty
	}
	at := findHeader(top.rows, opts)
	switch header, hasRows := top.rows[at], at+1 < len(top.rows); {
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
func (t *Table) candidateSheets() ([]*worksheet, error) {
	all := t.book.sheets
	named := slices.IndexFunc(all, func(s *worksheet) bool { return s.name == t.opts.Sheet })
	if named < 0 && t.opts.Sheet != "" {
		named = slices.IndexFunc(all, func(s *worksheet) bool { return eval.Fold(s.name) == eval.Fold(t.opts.Sheet) })
	}
	var visible []*worksheet
	for i, sheet := range all {
		t.AllSheets = append(t.AllSheets, sheet.name)
		if !sheet.hidden || i == named {
			visible, t.Sheets = append(visible, sheet), append(t.Sheets, sheet.name)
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
