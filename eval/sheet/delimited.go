package sheet

import (
	"bufio"
	"context"
	"errors"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/sheet/xlsx"
	"assay/eval/text"
)

// noSeparator makes each line one cell. No UTF-8 text has this byte.
const noSeparator = 0xff

// delimited is a CSV or TSV file. Its rows are numbered as a spreadsheet program would show them.
type delimited struct {
	textFile
	separator byte
	// padded says that the file has a space after each separator.
	padded bool
}

// openDelimited picks the separator under which the first rows look most like a table with a query column.
func (t *Table) openDelimited(ctx context.Context, file textFile) firstRows {
	var best firstRows
	chosen, bestFit := delimited{textFile: file}, -1
	for _, separator := range []byte{',', '\t', ';', noSeparator} {
		candidate := delimited{textFile: file, separator: separator}
		first := readFirstRows(ctx, candidate, t.opts.HeaderRow)
		if len(first.rows) == 0 && first.err == nil {
			return first
		}
		if fit := separatorFit(first.rows, separator, t.opts); fit > bestFit {
			chosen, best, bestFit = candidate, first, fit
		}
	}
	if len(best.rows) > 0 {
		header := best.rows[findHeader(best.rows, t.opts)].cells[1:]
		chosen.padded = len(header) > 0 && !slices.ContainsFunc(header, func(cell string) bool {
			return !strings.HasPrefix(cell, " ") || strings.HasSuffix(cell, " ")
		})
	}
	if t.source = chosen; chosen.padded {
		return readFirstRows(ctx, chosen, t.opts.HeaderRow)
	}
	return best
}

// separatorFit rates rows as a table. A query column counts most, then the header's width.
func separatorFit(rows []record, separator byte, opts Options) int {
	if len(rows) == 0 {
		return 0
	}
	at := findHeader(rows, opts)
	width, alike := len(rows[at].cells), 0
	for _, row := range rows[at:] {
		if len(row.cells) == width {
			alike++
		}
	}
	switch {
	case width == 1 && separator != noSeparator:
		// In a plain list of questions, a comma is part of the question.
		return 0
	case hasQuery(rows[at], opts):
		return xlsx.MaxColumns + width
	case at == 0 || alike > len(rows)*2/3:
		return width
	}
	return 0
}

func (d delimited) scan(ctx context.Context, each func(record) error) error {
	rows := rowSplitter{separator: d.separator, padded: d.padded}
	scanner := bufio.NewScanner(d.reader(ctx))
	scanner.Buffer(make([]byte, 16<<10), eval.MaxRowBytes)
	scanner.Split(rows.split)
	number, exported := 1, false
	for ; scanner.Scan(); number++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		line := scanner.Text()
		if err := d.check(number, line); err != nil {
			return err
		}
		if number == 1 && len(line) == len("sep=;") && strings.HasPrefix(line, "sep=") {
			continue
		}
		r := record{number: number, cells: rows.cells(line)}
		if exported = exported || number == 1 && exportedColumn(r.cells, roleKeys[output]) >= 0; exported {
			undefuse(r.cells)
		}
		if rows.looksSplit(line) {
			r.split = d.separator
		}
		if r.width() > 0 {
			if err := each(r); err != nil {
				return err
			}
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) && rows.inQuote {
		return d.explain(errOpenQuote, number)
	}
	return d.explain(scanner.Err(), number)
}

func (d delimited) explain(err error, number int) error {
	fix := text.New(`Put quotes around the whole cell and double each quote inside it ("").`)
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return eval.RowTooLarge(number)
	case errors.Is(err, errOpenQuote):
		return eval.Invalid("", "A cell in row %d of %s opens with a quote that is not closed. "+
			"If the file was cut off, save it again. Otherwise: %s", number, d.name, fix)
	case errors.Is(err, errStrayQuote):
		return eval.Invalid("", "A cell in row %d of %s opens with a quote but does not end with one. %s",
			number, d.name, fix)
	case errors.Is(err, errManyCells):
		return errManyColumns()
	}
	return err
}
