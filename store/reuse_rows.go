package store

import (
	"context"
	"slices"

	"assay/eval"
)

// SameCells reports, by position, whether a row has a partner in the earlier task with the same cells in some columns.
// Each pair of columns has the earlier task's index first. It reads only the rows that the two do not share.
func (t *TaskRows) SameCells(ctx context.Context, earlier *TaskRows, pairing eval.Pairing, columns [][2]int) ([]bool, error) {
	same, shareable := make([]bool, len(pairing.Earlier)), storedAlike(earlier.frozen, t.frozen, columns)
	var unknown []int
	for position, partner := range pairing.Earlier {
		if partner == eval.NoPartner {
			continue
		}
		if same[position] = shareable && t.id(position) == earlier.id(partner); !same[position] {
			unknown = append(unknown, position)
		}
	}
	for page := range slices.Chunk(unknown, digestBatchRows) {
		partners := make([]int, len(page))
		for i, position := range page {
			partners[i] = pairing.Earlier[position]
		}
		then, err := earlier.Rows(ctx, partners)
		if err != nil {
			return nil, err
		}
		now, err := t.Rows(ctx, page)
		if err != nil {
			return nil, err
		}
		for i, position := range page {
			same[position] = !slices.ContainsFunc(columns, func(c [2]int) bool { return then[i].Cells[c[0]] != now[i].Cells[c[1]] })
		}
	}
	return same, nil
}
