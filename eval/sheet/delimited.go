package sheet

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"assay/eval"
)

// noSeparator makes each line one cell. No text has it.
const noSeparator = 0

// delimited is a CSV or TSV file. Its rows are numbered as a spreadsheet program would show them.
type delimited struct {
	textFile
	separator byte
}

// openDelimited picks the separator under which the first rows look most like a table with a query column.
func (t *Table) openDelimited(ctx context.Context, file textFile) top {
	var best top
	bestFit, bestWidth := -1, 0
	for _, separator := range []byte{',', '\t', ';'} {
		candidate := delimited{file, separator}
		top := readTop(ctx, candidate, t.opts.HeaderRow)
		fit, width := 0, 0
		if len(top.rows) > 0 {
			header := top.rows[findHeader(top.rows, t.opts)]
			width = len(header.cells)
			if fit = width; hasQuery(header, t.opts) {
				fit += 1 << 20
			}
		}
		if fit > bestFit {
			t.source, best, bestFit, bestWidth = candidate, top, fit, width
		}
	}
	if bestWidth == 1 && hasQuery(best.rows[findHeader(best.rows, t.opts)], t.opts) {
		// In a plain list of questions, a comma is part of the question.
		t.source = delimited{file, noSeparator}
		return readTop(ctx, t.source, t.opts.HeaderRow)
	}
	return best
}

func (d delimited) scan(ctx context.Context, each func(record) error) error {
	rows := rowSplitter{separator: d.separator}
	scanner := bufio.NewScanner(d.reader(ctx))
	scanner.Buffer(make([]byte, 16<<10), maxRowBytes)
	scanner.Split(rows.split)
	number := 1
	for ; scanner.Scan(); number++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		text := scanner.Text()
		if err := d.check(number, text); err != nil {
			return err
		}
		if number == 1 && len(text) == len("sep=;") && strings.HasPrefix(text, "sep=") {
			continue
		}
		r := record{number: number, cells: rows.cells(text)}
		if rows.looksSplit(text) {
			r.split = d.separator
		}
		if r.width() > 0 {
			if err := each(r); err != nil {
				return err
			}
		}
	}
	return d.explain(scanner.Err(), number)
}

func (d delimited) explain(err error, number int) error {
	const fix = `Put quotes around the whole cell and double each quote inside it ("").`
	switch {
	case errors.Is(err, bufio.ErrTooLong):
		return errLongRow(number)
	case errors.Is(err, errOpenQuote):
		return eval.Invalid("", "A cell in row %d of %s opens with a quote that is never closed. "+
			"If the file was cut off, save it again. Otherwise: %s", number, d.name, fix)
	case errors.Is(err, errStrayQuote):
		return eval.Invalid("", "A cell in row %d of %s opens with a quote but does not end with one. %s",
			number, d.name, fix)
	case errors.Is(err, errManyCells):
		return errManyColumns()
	}
	return err
}
