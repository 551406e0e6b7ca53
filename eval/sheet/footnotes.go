package sheet

import "assay/eval"

// maxFootnotes is the most rows that can be notes. A longer run is a list of queries whose other cells are yet to come.
const maxFootnotes = 10

// tail finds the notes under a table. They come after a blank row, each is alone in its row where most rows have
// more, and no row of the table follows them. Rows that may be such notes are held back until that is known.
type tail struct {
	last     int
	afterGap bool
	// filled and lone count the table's rows so far that have more than a query, and those that do not.
	filled, lone int
	held         []record
	// kept lists the last rows if they look like notes but were read as queries.
	kept eval.RowNumbers
}

// see must be given every row under the header, in order.
func (t *tail) see(row record) {
	t.afterGap = t.afterGap || t.last > 0 && row.number > t.last+1
	t.last = row.number
}

// hold keeps back a row that has a query, if it may be a note.
func (t *tail) hold(row record) bool {
	if !t.isLoneAfterGap(row) || t.filled <= t.lone || len(t.held) == maxFootnotes || t.kept.Count > 0 {
		return false
	}
	t.held = append(t.held, row)
	return true
}

func (t *tail) isLoneAfterGap(row record) bool { return t.afterGap && !row.keyed() && row.width() == 1 }

// release returns the rows that were held, which the coming of a row of the table has shown to be queries.
func (t *tail) release(row record) []record {
	held := t.held
	switch {
	case row.width() > 1:
		t.filled, t.afterGap, t.kept = t.filled+1, false, eval.RowNumbers{}
	case t.isLoneAfterGap(row) && t.filled > 0:
		for _, earlier := range held {
			t.kept.Add(earlier.number)
		}
		t.kept.Add(row.number)
		fallthrough
	default:
		t.lone++
	}
	t.held, t.lone = nil, t.lone+len(held)
	return held
}

// footnotes lists the rows that are still held. At the table's end those are the notes.
func (t *tail) footnotes() eval.RowNumbers {
	var rows eval.RowNumbers
	for _, row := range t.held {
		rows.Add(row.number)
	}
	return rows
}
