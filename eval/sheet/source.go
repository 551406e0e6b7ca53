package sheet

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"assay/eval"
)

const (
	// sampleRows is how many rows with text are searched for the header.
	sampleRows = 50
	// sampleBytes ends that search early where rows are huge.
	sampleBytes = 16 << 20
	// maxRowBytes bounds what is held in memory at once.
	maxRowBytes = 16 << 20
)

// source gives a file's rows in order, from the top, each time that it is asked. It leaves out blank rows.
type source interface {
	scan(ctx context.Context, each func(record) error) error
}

// record is a row as its file holds it.
type record struct {
	number int
	cells  []string
	// keys names the cells in JSON, which has no header. It only grows from one record to the next.
	keys []string
	// objects lists the cells of a JSON row that are objects.
	objects []int
	// split is the separator of a text row that looks as if one of its cells was cut in two at it.
	split byte
	// A workbook's cells that were filled from a merged cell above, that hold a formula without a value,
	// and that hold an error such as #N/A.
	merged, unsaved, failed []int
	hidden                  bool
}

func (r record) keyed() bool { return r.keys != nil }

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// width counts the cells that have text.
func (r record) width() int {
	width := 0
	for _, cell := range r.cells {
		if !blank(cell) {
			width++
		}
	}
	return width
}

func (r record) size() int {
	size := 0
	for _, cell := range r.cells {
		size += len(cell)
	}
	return size
}

// blank reports whether a cell shows nothing.
func blank(cell string) bool { return strings.TrimLeftFunc(cell, invisible) == "" }

// top is a source's first rows. err is what cut them short, if anything.
type top struct {
	rows []record
	err  error
}

var errEnough = errors.New("enough rows were read")

// readTop samples a source from the row of that number on.
func readTop(ctx context.Context, s source, from int) top {
	var t top
	size := 0
	t.err = s.scan(ctx, func(r record) error {
		if r.number < from && !r.keyed() {
			return nil
		}
		t.rows = append(t.rows, r)
		if size += r.size(); len(t.rows) == sampleRows || size > sampleBytes {
			return errEnough
		}
		return nil
	})
	if errors.Is(t.err, errEnough) {
		t.err = nil
	}
	return t
}

func errLongRow(number int) error {
	return eval.Invalid("", "Row %d is larger than %d MB, the limit for one row.", number, maxRowBytes>>20)
}

// meter measures the way through a stream.
type meter struct{ done, total atomic.Int64 }

func (m *meter) start(total int64) {
	m.done.Store(0)
	m.total.Store(total)
}

func (m *meter) fraction() float64 {
	return min(1, float64(m.done.Load())/float64(max(1, m.total.Load())))
}

// watch returns a reader of r's total bytes that moves the meter and ends with ctx.
func (m *meter) watch(ctx context.Context, r io.Reader, total int64) io.Reader {
	m.start(total)
	return readerFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n, err := r.Read(p)
		m.done.Add(int64(n))
		return n, err
	})
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
