package extract

import (
	"cmp"
	"slices"
)

// tableAt returns the rows of the table with which lines start, or nil. A table is two or more lines whose cells
// stand in columns. Each cell goes into the column in which it stands, so an empty one does not shift the others.
func tableAt(lines []line) (rows [][]string) {
	var columns []cell
	count, widest := 0, 0
	for _, l := range lines {
		widest = max(widest, len(l.cells))
		merged := mergeColumns(slices.Concat(columns, l.cells))
		if len(l.cells) < 2 || len(merged) < widest {
			break
		}
		columns, count = merged, count+1
	}
	if count < 2 {
		return nil
	}
	for _, l := range lines[:count] {
		row := make([]string, len(columns))
		for _, c := range l.cells {
			column := slices.IndexFunc(columns, func(column cell) bool { return c.left <= column.right })
			row[max(column, 0)] += " " + c.text
		}
		rows = append(rows, row)
	}
	return closeUp(rows)
}

// closeUp joins neighbouring columns that no row has both of, as when a heading is centred over numbers set right.
func closeUp(rows [][]string) [][]string {
	for c := len(rows[0]) - 1; c > 0; c-- {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[c-1] != "" && row[c] != "" }) {
			continue
		}
		for i, row := range rows {
			rows[i] = slices.Replace(row, c-1, c+1, row[c-1]+row[c])
		}
	}
	return rows
}

// mergeColumns returns the stretches of the page that cells cover, from left to right.
func mergeColumns(cells []cell) (columns []cell) {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.left, b.left) })
	for _, c := range cells {
		if last := len(columns) - 1; last >= 0 && c.left <= columns[last].right {
			columns[last].right = max(columns[last].right, c.right)
		} else {
			columns = append(columns, c)
		}
	}
	return columns
}
