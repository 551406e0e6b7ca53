package sheet

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/eval"
)

// workbook is an open .xlsx file. It is read here and not by excelize, whose row reader stops at damaged XML
// without an error, knows nothing of merged cells, and gives either rounded numbers or undated ones.
type workbook struct {
	archive
	meter    *meter
	sheets   []*worksheet
	strings  sharedStrings
	formats  []numberFormat // by style
	date1904 bool
	// stale says that the program that wrote the file left the calculation of its formulas to the next one.
	stale bool
}

func (w *workbook) close() error { return w.strings.close() }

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

// load reads the parts that all sheets depend on.
func (w *workbook) load(ctx context.Context) error {
	root, err := w.relations("")
	if err != nil {
		return err
	}
	main := root.ofType("officeDocument")
	var book struct {
		Properties struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			OnLoad string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name     string `xml:"name,attr"`
			State    string `xml:"state,attr"`
			Relation string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := w.decode(main, &book); err != nil {
		return err
	}
	w.date1904, w.stale = isTrue(book.Properties.Date1904), isTrue(book.Calculation.OnLoad)
	related, err := w.relations(main)
	if err != nil {
		return err
	}
	for _, sheet := range book.Sheets {
		i := slices.IndexFunc(related, func(r relation) bool { return r.ID == sheet.Relation })
		if i < 0 && sheet.Relation != "" {
			return w.damaged(fmt.Errorf("the sheet %q is missing", sheet.Name))
		}
		if i >= 0 && path.Base(related[i].Type) == "worksheet" {
			w.sheets = append(w.sheets, &worksheet{
				workbook: w, name: unescape(sheet.Name), part: related[i].Target,
				hidden: strings.HasSuffix(strings.ToLower(sheet.State), "hidden"),
			})
		}
	}
	if w.formats, err = w.readFormats(related.ofType("styles")); err != nil {
		return err
	}
	return w.strings.open(ctx, w.archive, related.ofType("sharedStrings"))
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }
