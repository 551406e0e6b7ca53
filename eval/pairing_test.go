package eval_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
)

// prints reads rows written as three letters each: the input, a cell that is read, and one that is not.
func prints(rows string) (list []eval.RowPrint) {
	columns := eval.PairedColumns{Input: [][2]int{{0, 0}}, Read: [][2]int{{1, 1}}, Other: [][2]int{{2, 2}}}
	for position, row := range strings.Fields(rows) {
		list = append(list, columns.Print(eval.Row{Position: position, Cells: strings.Split(row, "")}, 0))
	}
	return list
}

func TestRowsPairByInputThenByOtherCellsThenInOrder(t *testing.T) {
	for _, c := range []struct{ earlier, later, want string }{
		{"ax1 bx2 cx3", "cx3 dx4 ax1", "[2 -1 0] [false false false] {2 0 1 1}"},
		{"ax1", "ax9", "[0] [false] {1 0 0 0}"},
		{"ax1", "ay1", "[0] [true] {0 1 0 0}"},
		{"ax1 ay2", "az3 ax1", "[1 0] [true false] {1 1 0 0}"},
		{"ax1 ax2", "ax2 ax1", "[1 0] [false false] {2 0 0 0}"},
		{"ax1 ay2", "av2 aw1", "[1 0] [true true] {0 2 0 0}"},
		{"ax1 ax1", "ax1 ax1 ax1", "[0 1 -1] [false false false] {2 0 1 0}"},
	} {
		earlier, later := prints(c.earlier), prints(c.later)
		p := eval.NewPairing(len(earlier), len(later))
		p.Match(earlier, later)
		if got := fmt.Sprint(p.Earlier, p.Edited, p.Counts()); got != c.want {
			t.Errorf("%s, then %s: got %s, want %s", c.earlier, c.later, got, c.want)
		}
	}
}
