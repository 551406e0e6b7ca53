package sheet

import (
	"context"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

type workbook struct {
	file  *excelize.File
	sheet string
}

func (w *workbook) close() error { return w.file.Close() }

func (t *Table) openWorkbook(ctx context.Context, _ int64) (top, error) {
	file, err := excelize.OpenFile(t.file.Name(), excelize.Options{UnzipSizeLimit: eval.MaxUnpackedBytes})
	if err != nil {
		return top{}, eval.Invalid("", "The workbook %s is damaged.", t.name)
	}
	t.Sheets, t.Sheet = file.GetSheetList(), t.opts.Sheet
	if t.Sheet == "" {
		t.Sheet = file.GetSheetName(0)
	}
	t.book = &workbook{file, t.Sheet}
	t.source = t.book
	return readTop(ctx, t.source, t.opts.HeaderRow), nil
}

func (w *workbook) scan(_ context.Context, each func(record) error) error {
	rows, err := w.file.Rows(w.sheet)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if r := (record{number: number, cells: cells}); err == nil && r.width() > 0 {
			err = each(r)
		}
		if err != nil {
			return err
		}
	}
	return rows.Error()
}
