package sheet

import (
	"slices"

	"assay/eval"
)

// longestHeader is the length past which a cell is not even compared with the usual headers.
const longestHeader = 1000

// findHeader returns the index of the header among a table's first rows.
func findHeader(rows []record, opts Options) int {
	if opts.HeaderRow > 0 {
		return 0
	}
	best := headerByNames(rows, opts)
	if best < 0 {
		return headerByShape(rows)
	}
	// In a header of two tiers the query's cell is merged down, and the lower tier names the other columns.
	query := queryCell(rows[best], opts)
	for query >= 0 && best+1 < len(rows) && slices.Contains(rows[best+1].merged, query) {
		best++
	}
	return best
}

// headerByNames finds the row that names the query column, or returns -1. A row in the midst of a table is not taken
// for its header just because one of its cells says "question".
func headerByNames(rows []record, opts Options) int {
	best, bestNames, widest := -1, 0, 0
	for i, row := range rows {
		width := row.width()
		opens := i == 0 || width > widest || row.number > rows[i-1].number+1
		widest = max(widest, width)
		if best >= 0 && !opens || !hasQuery(row, opts) {
			continue
		}
		names := countRoleNames(row, opts)
		first := best < 0 && (names > 1 || opts.Roles.Query != "" || opens && !underTable(rows, i))
		// What was found before may be a title, or a note that explains the columns.
		better := best >= 0 && (names > bestNames || width > 1 && rows[best].width() == 1)
		if first || better {
			best, bestNames = i, names
		}
	}
	return best
}

// underTable reports whether rows[i] follows rows of about its width: one directly, or many.
func underTable(rows []record, i int) bool {
	const many = 8
	alike := 0
	for _, above := range rows[:i] {
		if width := above.width(); width > 1 && width >= rows[i].width()-1 {
			if alike++; alike == many || above.number == rows[i].number-1 && !eval.Blank(above.cell(len(rows[i].cells)-1)) {
				return true
			}
		}
	}
	return false
}

// headerByShape returns the first row that is as wide as rows mostly are.
func headerByShape(rows []record) int {
	counts, usual := map[int]int{}, 0
	for _, row := range rows {
		width := row.width()
		if counts[width]++; counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	at := slices.IndexFunc(rows, func(r record) bool { return r.width() >= usual })
	// pandas leaves the header of its index blank.
	if at > 0 && usual > 2 && rows[at-1].width() == usual-1 && eval.Blank(rows[at-1].cell(0)) {
		return at - 1
	}
	return at
}

func hasQuery(row record, opts Options) bool { return queryCell(row, opts) >= 0 }

// queryCell returns the index of a cell that names the query column, or -1.
func queryCell(row record, opts Options) int {
	return slices.IndexFunc(row.cells, func(cell string) bool { return namesRole(cell, query, opts) })
}

func countRoleNames(row record, opts Options) int {
	count := 0
	for role := range eval.BasicRoles {
		if slices.ContainsFunc(row.cells, func(cell string) bool { return namesRole(cell, role, opts) }) {
			count++
		}
	}
	return count
}

// namesRole reports whether a cell is a header of the role: the one that the user gave, or else a usual one.
func namesRole(cell string, role int, opts Options) bool {
	if cell == "" || len(cell) > longestHeader {
		return false
	}
	if given := opts.Roles.Names()[role]; given != "" && given != None {
		return eval.Fold(cell) == eval.Fold(given)
	}
	if len(cell) > 60 {
		return false
	}
	fold := eval.Fold(cell)
	return slices.Contains(roleHeaders[role], fold) || role == reference && slices.Contains(answerHeaders, fold)
}
