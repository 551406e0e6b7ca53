package sheet

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"assay/eval"
)

const (
	maxSheets = 1000
	// xlsxWriterVersion marks the files of XlsxWriter, which pandas uses. It stores 0 as every formula's value.
	xlsxWriterVersion = "124519"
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
			Version string `xml:"calcId,attr"`
			OnLoad  string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	if err := w.decode(main, &book); err != nil {
		return err
	}
	if len(book.Sheets) > maxSheets {
		return eval.Invalid("", "The workbook %s has more than %d sheets. Copy the table into a new one.",
			w.fileName, maxSheets)
	}
	w.date1904 = isTrue(book.Properties.Date1904)
	w.stale = isTrue(book.Calculation.OnLoad) && book.Calculation.Version == xlsxWriterVersion
	related, err := w.relations(main)
	if err != nil {
		return err
	}
	for _, entry := range book.Sheets {
		if err := w.addSheet(entry, related); err != nil {
			return w.damaged(err)
		}
	}
	if w.formats, err = w.readFormats(related.ofType("styles")); err != nil {
		return err
	}
	return w.strings.open(ctx, w.archive, related.ofType("sharedStrings"))
}

type sheetEntry struct {
	Name     string `xml:"name,attr"`
	State    string `xml:"state,attr"`
	Relation string `xml:"id,attr"`
}

// addSheet passes over charts and macros, which are listed as sheets too.
func (w *workbook) addSheet(entry sheetEntry, related relations) error {
	i := slices.IndexFunc(related, func(r relation) bool { return r.ID == entry.Relation })
	if i < 0 && entry.Relation != "" {
		return fmt.Errorf("the sheet %q is missing", entry.Name)
	}
	if i < 0 || path.Base(related[i].Type) != "worksheet" {
		return nil
	}
	part := partKey(related[i].Target)
	if slices.ContainsFunc(w.sheets, func(s *worksheet) bool { return s.part == part }) {
		return fmt.Errorf("the sheet %q has another's cells", entry.Name)
	}
	hidden := strings.HasSuffix(strings.ToLower(entry.State), "hidden")
	w.sheets = append(w.sheets, &worksheet{workbook: w, name: unescape(entry.Name), part: part, hidden: hidden})
	return nil
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }
