package sheet

import "assay/eval"

// maxFootnotes is the most rows that can be notes. More are taken as queries whose other cells are not filled in.
const maxFootnotes = 10

// footnoteFinder finds the notes under a table. They come after a blank row, each is alone in its row where most rows
// have more, and no row of the table follows them. Rows that may be such notes are held back until that is known.
type footnoteFinder struct {
	last     int
	afterGap bool
	// filled and queryOnly count the table's rows so far that have more than a query, and those that do not.
	filled, queryOnly int
	held              []record
	// kept lists the last rows if they look like notes but were read as queries.
	kept eval.RowNumbers
}

// see must be given every row under the header, in order.
func (f *footnoteFinder) see(row record) {
	f.afterGap = f.afterGap || f.last > 0 && row.number > f.last+1
	f.last = row.number
}

// hold keeps back a row that has a query, if it may be a note.
func (f *footnoteFinder) hold(row record) bool {
	if !f.isAloneAfterGap(row) || f.filled <= f.queryOnly || len(f.held) == maxFootnotes || f.kept.Count > 0 {
		return false
	}
	f.held = append(f.held, row)
	return true
}

func (f *footnoteFinder) isAloneAfterGap(row record) bool {
	return f.afterGap && !row.keyed() && row.width() == 1
}

// release takes in a row of the table, and returns the rows that were held: with a row after them, they are no notes.
func (f *footnoteFinder) release(row record) []record {
	held := f.held
	switch {
	case row.width() > 1:
		f.filled, f.afterGap, f.kept = f.filled+1, false, eval.RowNumbers{}
	case f.isAloneAfterGap(row) && f.filled > 0:
		for _, earlier := range held {
			f.kept.Add(earlier.number)
		}
		f.kept.Add(row.number)
		fallthrough
	default:
		f.queryOnly++
	}
	f.held, f.queryOnly = nil, f.queryOnly+len(held)
	return held
}

// found lists the rows that are still held. At the table's end those are the notes.
func (f *footnoteFinder) found() eval.RowNumbers {
	var rows eval.RowNumbers
	for _, row := range f.held {
		rows.Add(row.number)
	}
	return rows
}
