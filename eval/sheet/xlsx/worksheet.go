package xlsx

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/text"
)

// MaxColumns is the width of a worksheet, blank columns included.
const MaxColumns = 16384

// Sheet is one sheet of a workbook. Its declared dimension is often wrong, and is never looked at.
type Sheet struct {
	Name   string
	Hidden bool

	book    *Workbook
	part    string
	outline *outline
}

// Row is one row of a sheet.
type Row struct {
	// Number counts from 1.
	Number int
	Cells  []string
	Hidden bool
	// These list positions in Cells: those that were filled from a merged cell above, that hold a formula with no
	// saved value, and that hold an error such as #N/A.
	Merged, Unsaved, Failed []int
	// Progress is how much of the sheet has been read with this row, from 0 to 1.
	Progress float64
}

// Scan calls each for every row that is not blank, from the top. It may be called again, also from within each.
func (s *Sheet) Scan(ctx context.Context, each func(Row) error) (err error) {
	if s.outline == nil {
		if s.outline, err = s.readOutline(ctx); err != nil {
			return s.book.damaged(err)
		}
	}
	content, _, err := s.book.open(s.part)
	if err != nil {
		return err
	}
	defer content.Close()
	e := newElements(contextReader{ctx, content})
	merged := mergeFiller{waiting: s.outline.merges}
	for number := 0; e.decoder.InputOffset() < s.outline.valuesEnd; {
		start, err := e.next("row")
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.book.damaged(err)
		}
		row, err := s.readRow(ctx, e, start, number)
		if err != nil {
			return s.book.damaged(err)
		}
		if number = row.Number; row.blank() {
			continue
		}
		merged.fill(&row)
		row.Progress = min(1, float64(e.decoder.InputOffset())/float64(s.outline.valuesEnd))
		if err := each(row); err != nil {
			return err
		}
	}
	return nil
}

// readRow consumes the row that was just opened. Rows and cells that lack a position follow the one before.
func (s *Sheet) readRow(ctx context.Context, e *elements, start xml.StartElement, previous int) (Row, error) {
	row := Row{Number: previous + 1, Hidden: isTrue(attribute(start, "hidden"))}
	if given := attribute(start, "r"); given != "" {
		if row.Number, _ = strconv.Atoi(given); row.Number <= previous {
			return row, text.Errorf("row %q comes after row %d", eval.Shorten(given, maxQuoted), previous)
		}
	}
	column, size := 0, 0
	err := e.children(func(child xml.StartElement) (err error) {
		if child.Name.Local != "c" {
			return nil
		}
		column++
		if name := attribute(child, "r"); name != "" {
			column, err = excelize.ColumnNameToNumber(strings.TrimRight(name, "0123456789"))
		}
		if err != nil || column > MaxColumns {
			return text.Errorf("a cell of row %d has no valid position", row.Number)
		}
		c, err := readCell(e, child)
		if err != nil {
			return err
		}
		text, err := s.book.cellText(ctx, c)
		if size += len(text); size > eval.MaxRowBytes {
			return eval.RowTooLarge(row.Number)
		}
		switch {
		case s.book.unsaved(c):
			row.Unsaved = append(row.Unsaved, column-1)
		case text != "":
			row.set(column-1, text)
			if c.kind == "e" {
				row.Failed = append(row.Failed, column-1)
			}
		}
		return err
	})
	return row, err
}

func (r *Row) blank() bool {
	return r.Unsaved == nil && !slices.ContainsFunc(r.Cells, func(cell string) bool { return !eval.Blank(cell) })
}

func (r *Row) set(i int, text string) {
	r.Cells = append(r.Cells, make([]string, max(0, i+1-len(r.Cells)))...)
	r.Cells[i] = text
}

// cell is a cell as a worksheet stores it.
type cell struct {
	kind, style, value string
	formula, hasValue  bool
}

func readCell(e *elements, start xml.StartElement) (cell, error) {
	c := cell{kind: attribute(start, "t"), style: attribute(start, "s")}
	err := e.children(func(child xml.StartElement) (err error) {
		switch name := child.Name.Local; {
		case name == "f":
			c.formula = true
		case name == "is":
			c.kind, c.hasValue = "inlineStr", true
			c.value, err = e.richText()
		case name == "v" && c.value == "":
			c.hasValue = true
			c.value, err = e.text()
		}
		return err
	})
	return c, err
}

// unsaved reports whether a cell is a formula that was never calculated. Libraries store no value for one, or a 0.
func (w *Workbook) unsaved(c cell) bool {
	isText := c.kind == "str" || c.kind == "inlineStr"
	return c.formula && (!c.hasValue || !isText && (c.value == "" || w.uncalculated && c.value == "0"))
}

func (w *Workbook) cellText(ctx context.Context, c cell) (string, error) {
	value := strings.TrimSpace(c.value)
	switch {
	case c.kind == "inlineStr":
		return c.value, nil
	case c.kind == "str":
		return unescape(c.value), nil
	case c.kind == "e" || value == "":
		return value, nil
	case c.kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil {
			return "", errMissingText
		}
		return w.strings.get(ctx, i)
	case c.kind == "b" && isTrue(value):
		return "TRUE", nil
	case c.kind == "b":
		return "FALSE", nil
	case c.kind == "d":
		return isoText(value), nil
	}
	var format numberFormat
	if style, _ := strconv.Atoi(c.style); style >= 0 && style < len(w.formats) {
		format = w.formats[style]
	}
	return format.text(value, c.formula, w.date1904), nil
}
