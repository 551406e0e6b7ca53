package eval

import (
	"assay/eval/text"
)

// PairedColumns says which cells pair the rows of two tasks. Each entry is a column's index in the earlier task and in
// the later one. An index of -1 stands for a blank cell.
type PairedColumns struct {
	// Input holds the query and the history. Read holds the other columns that an application or a scorer reads,
	// and Other those that nothing reads. Recorded outputs and passages are in none.
	Input, Read, Other [][2]int
}

// RowPrint holds a digest of a row's cells for each group of PairedColumns.
type RowPrint struct {
	Position           int
	Input, Read, Other uint64
}

// Print returns the digests of a row of the earlier task, as side 0, or of the later one, as side 1.
func (c PairedColumns) Print(row Row, side int) RowPrint {
	digest := func(columns [][2]int) (sum uint64) {
		for _, column := range columns {
			cell := ""
			if column[side] >= 0 {
				cell = row.Cells[column[side]]
			}
			sum = ExtendDigest(sum, cell)
		}
		return sum
	}
	return RowPrint{row.Position, row.Turn.Input(digest(c.Input)), digest(c.Read), digest(c.Other)}
}

// NoPartner marks a row of the later task whose input the earlier task lacks.
const NoPartner = -1

// Pairing says which row of an earlier task each row of a later one is.
type Pairing struct {
	// Earlier holds, by position in the later task, the partner's position or NoPartner.
	Earlier []int
	// Edited says, by position in the later task, that the partner differs in a cell that is read.
	Edited []bool
	// EarlierRows is how many rows the earlier task has.
	EarlierRows int
}

// NewPairing returns a pairing in which no row has a partner yet.
func NewPairing(earlierRows, laterRows int) Pairing {
	p := Pairing{Earlier: make([]int, laterRows), Edited: make([]bool, laterRows), EarlierRows: earlierRows}
	for position := range p.Earlier {
		p.Earlier[position] = NoPartner
	}
	return p
}

// pairingKeys go from the closest likeness to the loosest, so that a row never takes the partner of a better match.
var pairingKeys = []func(RowPrint) [3]uint64{
	func(r RowPrint) [3]uint64 { return [3]uint64{r.Input, r.Read, r.Other} },
	func(r RowPrint) [3]uint64 { return [3]uint64{r.Input, r.Read} },
	func(r RowPrint) [3]uint64 { return [3]uint64{r.Input, r.Other} },
	func(r RowPrint) [3]uint64 { return [3]uint64{r.Input} },
}

// Match pairs rows by their input. Where several share one, it goes by their other cells, and then in order.
func (p Pairing) Match(earlier, later []RowPrint) {
	taken := make([]bool, len(earlier))
	for _, keyOf := range pairingKeys {
		// first and next chain the free rows that have one key, in order. They hold indexes plus one, so 0 is the end.
		first, next := map[[3]uint64]int{}, make([]int, len(earlier))
		for i := len(earlier) - 1; i >= 0; i-- {
			if !taken[i] {
				key := keyOf(earlier[i])
				next[i], first[key] = first[key], i+1
			}
		}
		for _, row := range later {
			if p.Earlier[row.Position] != NoPartner {
				continue
			}
			if i := first[keyOf(row)] - 1; i >= 0 {
				taken[i], first[keyOf(row)] = true, next[i]
				p.Earlier[row.Position], p.Edited[row.Position] = earlier[i].Position, earlier[i].Read != row.Read
			}
		}
	}
}

// Positions lists the rows that have a partner and are edited, or are not: in the earlier task, then in the later.
func (p Pairing) Positions(edited bool) (positions [2][]int) {
	for position, partner := range p.Earlier {
		if partner != NoPartner && p.Edited[position] == edited {
			positions[0], positions[1] = append(positions[0], partner), append(positions[1], position)
		}
	}
	return positions
}

// RowCounts sums up a Pairing. Paired leaves out the Edited rows. Added are only in the later task, and Removed only in
// the earlier.
type RowCounts struct {
	Paired  int `json:"paired"`
	Edited  int `json:"edited"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Counts sums up the pairing.
func (p Pairing) Counts() (c RowCounts) {
	for position, partner := range p.Earlier {
		switch {
		case partner == NoPartner:
			c.Added++
		case p.Edited[position]:
			c.Edited++
		default:
			c.Paired++
		}
	}
	c.Removed = p.EarlierRows - c.Paired - c.Edited
	return c
}

// Words reads like "1 row edited and 10 rows added". It is zero if the two tasks have the same rows.
func (c RowCounts) Words() text.Message {
	var parts []text.Message
	if c.Edited > 0 {
		parts = append(parts, text.Plural(c.Edited, "%d row edited", "%d rows edited"))
	}
	if c.Added > 0 {
		parts = append(parts, text.Plural(c.Added, "%d row added", "%d rows added"))
	}
	if c.Removed > 0 {
		parts = append(parts, text.Plural(c.Removed, "%d row removed", "%d rows removed"))
	}
	return text.And(parts)
}
