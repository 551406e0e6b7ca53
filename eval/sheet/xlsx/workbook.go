// Package xlsx reads the cells of .xlsx workbooks as text, the way that their author typed them, in bounded memory.
// It knows nothing of headers or roles. Errors that are the file's fault are eval.Problems, written for users.
//
// It does not use excelize's row reader, which stops at damaged XML without an error, knows nothing of merged cells,
// and gives either rounded numbers or undated ones.
package xlsx

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

const (
	maxSheets = 1000
	// xlsxWriterVersion marks the files of XlsxWriter, which pandas uses. It stores 0 as every formula's value.
	xlsxWriterVersion = "124519"
)

// Workbook is an open .xlsx file.
type Workbook struct {
	// Sheets lists the sheets of cells in order, the hidden ones too.
	Sheets []*Sheet

	archive
	strings  sharedStrings
	formats  []numberFormat // by style
	date1904 bool
	// uncalculated says that the program that wrote the file left the calculation of its formulas to the next one.
	uncalculated bool
}

// Open reads a workbook's list of sheets and its styles. fileName is the user's name for the file.
// A ZIP file of another kind gives a NotWorkbookError.
func Open(ctx context.Context, file io.ReaderAt, size int64, fileName string) (*Workbook, error) {
	archive, err := openArchive(file, size, fileName)
	if err != nil {
		return nil, err
	}
	if kind := archive.foreignKind(); !kind.IsZero() {
		return nil, NotWorkbookError{kind}
	}
	w := &Workbook{archive: archive}
	if err := w.load(ctx); err != nil {
		return nil, err
	}
	return w, nil
}

// UnpackedSize returns the size of all the workbook's XML, in bytes.
func (w *Workbook) UnpackedSize() int64 { return w.unpacked }

// Close removes the workbook's temporary file, if it has one. It does not close the file given to Open.
func (w *Workbook) Close() error { return w.strings.close() }

// load reads the parts that all sheets depend on.
func (w *Workbook) load(ctx context.Context) error {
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
	w.uncalculated = isTrue(book.Calculation.OnLoad) && book.Calculation.Version == xlsxWriterVersion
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
func (w *Workbook) addSheet(entry sheetEntry, related relations) error {
	i := slices.IndexFunc(related, func(r relation) bool { return r.ID == entry.Relation })
	if i < 0 && entry.Relation != "" {
		return text.Errorf("the sheet %q is missing", eval.Shorten(entry.Name, maxQuoted))
	}
	if i < 0 || path.Base(related[i].Type) != "worksheet" {
		return nil
	}
	part := partKey(related[i].Target)
	if slices.ContainsFunc(w.Sheets, func(s *Sheet) bool { return s.part == part }) {
		return text.Errorf("the sheet %q has another's cells", eval.Shorten(entry.Name, maxQuoted))
	}
	hidden := strings.HasSuffix(strings.ToLower(entry.State), "hidden")
	w.Sheets = append(w.Sheets, &Sheet{Name: unescape(entry.Name), Hidden: hidden, book: w, part: part})
	return nil
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }
