package sheet

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// worksheet is one sheet of a workbook. Its declared dimension is often wrong, and is never looked at.
type worksheet struct {
	*workbook
	name, part string
	hidden     bool
	survey     *survey
}

func (s *worksheet) scan(ctx context.Context, each func(record) error) (err error) {
	if s.survey == nil {
		if s.survey, err = s.makeSurvey(ctx); err != nil {
			return s.damaged(err)
		}
	}
	content, _, err := s.open(s.part)
	if err != nil {
		return err
	}
	defer content.Close()
	e := newElements(s.meter.watch(ctx, content, s.survey.valuesEnd))
	merged := mergeFiller{waiting: s.survey.merges}
	for number := 0; e.decoder.InputOffset() < s.survey.valuesEnd; {
		start, err := e.next("row")
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return s.damaged(err)
		}
		row, err := s.readRow(ctx, e, start, number)
		if err != nil {
			return s.damaged(err)
		}
		if number = row.number; row.width() == 0 && row.unsaved == nil {
			continue
		}
		merged.fill(&row)
		if err := each(row); err != nil {
			return err
		}
	}
	return nil
}

// readRow consumes the row that was just opened. Rows and cells that lack a position follow the one before.
func (s *worksheet) readRow(ctx context.Context, e *elements, start xml.StartElement, previous int) (record, error) {
	row := record{number: previous + 1, hidden: isTrue(attribute(start, "hidden"))}
	if given := attribute(start, "r"); given != "" {
		if row.number, _ = strconv.Atoi(given); row.number <= previous {
			return row, fmt.Errorf("row %q comes after row %d", given, previous)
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
		if err != nil || column > maxFileColumns {
			return fmt.Errorf("a cell of row %d has no valid position", row.number)
		}
		c, err := readCell(e, child)
		if err != nil {
			return err
		}
		text, err := s.cellText(ctx, c)
		if size += len(text); size > maxRowBytes {
			return errLongRow(row.number)
		}
		switch {
		case s.unsaved(c):
			row.unsaved = append(row.unsaved, column-1)
		case text != "":
			row.set(column-1, text)
			if c.kind == "e" {
				row.failed = append(row.failed, column-1)
			}
		}
		return err
	})
	return row, err
}

func (r *record) set(i int, text string) {
	r.cells = append(r.cells, make([]string, max(0, i+1-len(r.cells)))...)
	r.cells[i] = text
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
func (w *workbook) unsaved(c cell) bool {
	isText := c.kind == "str" || c.kind == "inlineStr"
	return c.formula && (!c.hasValue || !isText && (c.value == "" || w.stale && c.value == "0"))
}

func (w *workbook) cellText(ctx context.Context, c cell) (string, error) {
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
