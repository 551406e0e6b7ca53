package export

import (
	"archive/zip"
	"compress/flate"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/score"
)

// The workbook's sheets, in order.
const (
	sheetSummary     = "Evaluation Task"
	sheetDetails     = "Task Details"
	sheetAnnotations = "Annotations"
	sheetFindings    = "Findings"
)

// book is a workbook being written.
type book struct {
	file   *excelize.File
	styles [styleKinds]int
	// rowLimit is how many rows a sheet can hold, its header included.
	rowLimit int
}

func (e writer) writeWorkbook(ctx context.Context, w io.Writer, tempDir string) error {
	return e.writeBook(ctx, w, &book{file: excelize.NewFile(excelize.Options{TmpDir: tempDir}), rowLimit: excelize.TotalRows})
}

func (e writer) writeBook(ctx context.Context, w io.Writer, b *book) (err error) {
	defer func() { err = errors.Join(err, b.file.Close()) }()
	if err := errors.Join(b.addStyles(), b.file.SetSheetName(b.file.GetSheetName(0), sheetSummary),
		b.file.SetDocProps(&excelize.DocProperties{Title: e.summary.Name, Creator: "Assay"})); err != nil {
		return fmt.Errorf("starting the workbook: %w", err)
	}
	if err := b.writeSummary(ctx, e.summary); err != nil {
		return fmt.Errorf("writing the sheet %s: %w", sheetSummary, err)
	}
	if err := e.writeLists(ctx, b); err != nil {
		return err
	}
	if err := b.writeFindings(ctx, e.summary); err != nil {
		return fmt.Errorf("writing the sheet %s: %w", sheetFindings, err)
	}
	// excelize builds the whole archive in memory before it writes any. Pointing its zip writer at w avoids that.
	b.file.SetZipWriter(func(io.Writer) excelize.ZipWriter {
		archive := zip.NewWriter(w)
		archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
			return flate.NewWriter(out, flate.BestSpeed)
		})
		return archive
	})
	return b.file.Write(io.Discard)
}

// newStream starts a sheet, declaring the range that it will fill, or none. Left alone, excelize declares A1, and
// readers that trust this, such as openpyxl in read-only mode, see a single cell.
func (b *book) newStream(sheet, extent string) (*excelize.StreamWriter, error) {
	if err := b.file.SetSheetDimension(sheet, extent); err != nil {
		return nil, err
	}
	return b.file.NewStreamWriter(sheet)
}

// writeLists fills the sheets of rows in one pass over the rows.
func (e writer) writeLists(ctx context.Context, b *book) error {
	lists := []*list{e.detailsList(ctx)}
	for _, scorer := range e.task.Frozen.Scorers {
		sheet := score.SheetOf(scorer)
		if sheet.Name != "" && !slices.ContainsFunc(lists, func(l *list) bool { return l.name == sheet.Name }) {
			lists = append(lists, e.statementsList(sheet))
		}
	}
	if e.reviews.HasAnnotations() {
		lists = append(lists, e.annotationsList())
	}
	for _, l := range lists {
		if err := l.open(ctx, b); err != nil {
			return err
		}
	}
	err := e.eachLine(ctx, func(line *eval.Line) error {
		for _, l := range lists {
			for _, row := range l.rowsOf(line) {
				if err := l.add(ctx, b, row); err != nil {
					return fmt.Errorf("writing the sheet %s: %w", l.name, err)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, l := range lists {
		err = errors.Join(err, l.close(b))
	}
	return err
}
