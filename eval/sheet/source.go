package sheet

import (
	"context"
	"errors"
	"io"
	"math"
	"sync/atomic"

	"assay/eval"
)

const (
	// sampleRows is how many rows with text are searched for the header.
	sampleRows = 50
	// sampleBytes ends that search early where rows are huge.
	sampleBytes = 16 << 20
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
	if 0 <= i && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// width counts the cells that have text.
func (r record) width() int {
	width := 0
	for _, cell := range r.cells {
		if !eval.Blank(cell) {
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

// firstRows is the start of a source. err is what cut them short, if anything.
type firstRows struct {
	rows []record
	err  error
}

// errStopScan ends a scan that has read what it needs.
var errStopScan = errors.New("enough rows were read")

// readFirstRows samples a source from the row of that number on.
func readFirstRows(ctx context.Context, s source, from int) firstRows {
	var t firstRows
	size := 0
	t.err = s.scan(ctx, func(r record) error {
		if r.number < from && !r.keyed() {
			return nil
		}
		t.rows = append(t.rows, r)
		if size += r.size(); len(t.rows) == sampleRows || size > sampleBytes {
			return errStopScan
		}
		return nil
	})
	if errors.Is(t.err, errStopScan) {
		t.err = nil
	}
	return t
}

// progress is how much of a file has been read, from 0 to 1. It is safe for concurrent use.
type progress struct{ bits atomic.Uint64 }

func (p *progress) set(fraction float64) { p.bits.Store(math.Float64bits(min(1, fraction))) }

func (p *progress) fraction() float64 { return math.Float64frombits(p.bits.Load()) }

// watch returns a reader of r's total bytes that updates the progress, and fails once ctx has ended.
func (p *progress) watch(ctx context.Context, r io.Reader, total int64) io.Reader {
	p.set(0)
	done := 0
	return readerFunc(func(buffer []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n, err := r.Read(buffer)
		done += n
		p.set(float64(done) / float64(max(1, total)))
		return n, err
	})
}

type readerFunc func(p []byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
