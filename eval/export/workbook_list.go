package export

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"assay/eval"
)

// A list's rows are as tall as their text, up to a height at which the sheet can still be skimmed.
const (
	maxRowLines    = 6
	maxHeaderLines = 4
)

// list is a table with a frozen header and filters. Past a sheet's last row it goes on in a numbered sheet.
type list struct {
	name     string
	headings []heading
	rowsOf   func(*eval.Line) [][]any
	// expected is how many rows are to come, or 0 if that is not known.
	expected int

	stream       *excelize.StreamWriter
	sheets, rows int
}

func (l *list) open(ctx context.Context, b *book) (err error) {
	name := l.name
	if l.sheets++; l.sheets > 1 {
		name = fmt.Sprintf("%s %d", l.name, l.sheets)
	}
	if _, err := b.file.NewSheet(name); err != nil {
		return err
	}
	for i := range l.headings {
		h := &l.headings[i]
		// A header's words stay whole, beside the filter's button.
		for word := range strings.FieldsSeq(h.name) {
			h.width = min(wide, max(h.width, displayWidth(word)+4))
		}
	}
	if err := b.setUpListPages(name, l.headings); err != nil {
		return err
	}
	extent := ""
	if l.expected > 0 {
		extent = "A1:" + address(len(l.headings), min(b.rowLimit, 1+l.expected-(l.sheets-1)*(b.rowLimit-1)))
	}
	if l.stream, err = b.newStream(name, extent); err != nil {
		return err
	}
	header, lines := make([]any, len(l.headings)), 1
	for i, h := range l.headings {
		err = errors.Join(err, l.stream.SetColWidth(i+1, i+1, float64(h.width)))
		header[i], lines = fit(ctx, h.name), max(lines, linesFor(h.name, h.width-3, maxHeaderLines))
	}
	l.rows = 1
	return errors.Join(err,
		l.stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		l.stream.SetRow("A1", header,
			excelize.RowOpts{StyleID: b.styles[styleHeader], Height: float64(lines * lineHeight)}))
}

// add writes a row, and may change it. A string is always stored as text, never as a formula.
func (l *list) add(ctx context.Context, b *book, row []any) error {
	if l.rows == b.rowLimit {
		if err := errors.Join(l.close(b), l.open(ctx, b)); err != nil {
			return err
		}
	}
	lines := 1
	for i, value := range row {
		switch value := value.(type) {
		case time.Time:
			row[i] = excelize.Cell{StyleID: b.styles[styleTime], Value: value}
		case float64:
			// A long fraction is shown rounded; a small one, such as a cost, in full.
			if math.Abs(value) >= 0.01 && math.Round(value*1e4)/1e4 != value {
				row[i] = excelize.Cell{StyleID: b.styles[styleFraction], Value: value}
			}
		case string:
			if value == "" {
				row[i] = nil
			} else if cut := fit(ctx, value); cut != value {
				row[i] = excelize.Cell{StyleID: b.styles[styleCut], Value: cut}
			}
			lines = max(lines, linesFor(value, l.headings[i].width, maxRowLines))
		}
	}
	l.rows++
	return l.stream.SetRow(address(1, l.rows), row,
		excelize.RowOpts{StyleID: b.styles[styleListed], Height: float64(lines * lineHeight)})
}

func (l *list) close(b *book) error {
	if err := b.file.AutoFilter(l.stream.Sheet, "A1:"+address(len(l.headings), l.rows), nil); err != nil {
		return err
	}
	return l.stream.Flush()
}

// address names a cell, counting from 1. One outside the sheet gets no name, which excelize then refuses.
func address(column, row int, absolute ...bool) string {
	name, _ := excelize.CoordinatesToCellName(column, row, absolute...)
	return name
}
