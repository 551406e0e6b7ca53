package sheet

import (
	"bufio"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// UsualRoles gives each column the role that its header usually has, if any.
func UsualRoles(columns []string) (roles eval.Roles) {
	for role, slot := range roles.Slots() {
		for _, header := range roleHeaders[role] {
			if i := slices.IndexFunc(columns, func(column string) bool { return eval.Fold(column) == header }); i >= 0 {
				*slot = columns[i]
				break
			}
		}
	}
	return roles
}

// ReadPaste reads rows that were copied from a spreadsheet, and gives each a cell for each of header's columns.
// With a line of headers they may have some of the columns, in any order. Without one they must have all, in order.
func ReadPaste(pasted string, header *eval.Header) ([][]string, error) {
	lines, err := splitPaste(pasted)
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 {
		return nil, eval.Invalid("paste", "There is nothing to paste. Copy some rows in a spreadsheet first.")
	}
	slots, err := pastedColumns(lines[0].cells, header)
	if err != nil {
		return nil, err
	}
	headed := slots != nil
	if headed {
		if lines = lines[1:]; len(lines) == 0 {
			return nil, eval.Invalid("paste", "You pasted a header but no rows. Copy the rows under it too.")
		}
	} else {
		for i := range header.Columns {
			slots = append(slots, i)
		}
	}
	rows := make([][]string, len(lines))
	for i, line := range lines {
		if !headed && (len(line.cells) < len(slots) || (record{cells: line.cells[len(slots):]}).width() > 0) {
			return nil, eval.Invalid("paste", "Pasted row %d has %s, but the set has %s: %s. "+
				"Copy all of them in that order, or copy the header too.", line.number,
				text.Plural(len(line.cells), "%d cell", "%d cells"), text.Plural(len(slots), "%d column", "%d columns"),
				quoted(header.Columns))
		}
		rows[i] = make([]string, len(header.Columns))
		for at, cell := range line.cells {
			if at < len(slots) && slots[at] >= 0 {
				rows[i][slots[at]] = cell
			} else if !eval.Blank(cell) {
				return nil, eval.Invalid("paste", "Pasted row %d has text in a column without a header. "+
					"Give that column one, or leave it out.", line.number)
			}
		}
	}
	return rows, nil
}

// splitPaste returns the rows that are not blank.
func splitPaste(pasted string) (lines []record, _ error) {
	rows := rowSplitter{separator: '\t'}
	scanner := bufio.NewScanner(strings.NewReader(pasted))
	scanner.Buffer(nil, eval.MaxRowBytes)
	scanner.Split(rows.split)
	number := 1
	for ; scanner.Scan(); number++ {
		if line := (record{number: number, cells: rows.cells(scanner.Text())}); line.width() > 0 {
			lines = append(lines, line)
		}
	}
	if scanner.Err() != nil {
		return nil, eval.Invalid("paste", "Pasted row %d cannot be read: a cell opens with a quote that is not closed, or "+
			"the row is too large. Save the rows as a file and append that.", number)
	}
	return lines, nil
}

// pastedColumns returns the set's column for each cell of a line of headers, or -1 for a blank one.
// It returns nil if the line is a row: one that names neither the query's column nor two others.
func pastedColumns(cells []string, header *eval.Header) ([]int, error) {
	slots, known, query := make([]int, len(cells)), 0, header.Index(header.Roles.Query)
	var unknown []string
	for i, cell := range cells {
		slots[i] = header.Index(cell)
		for role, column := range header.Roles.Names() {
			if slots[i] < 0 && slices.Contains(roleHeaders[role], eval.Fold(cell)) {
				slots[i] = header.Index(column)
			}
		}
		if slots[i] >= 0 {
			known++
		}
		if slots[i] < 0 && !eval.Blank(cell) || slots[i] >= 0 && slices.Contains(slots[:i], slots[i]) {
			unknown = append(unknown, cell)
		}
	}
	switch hasQuery := slices.Contains(slots, query); {
	case !hasQuery && known < 2:
		return nil, nil
	case unknown != nil:
		return nil, eval.Invalid("paste", "The set has no column for %s in the pasted header. Its columns are %s. "+
			"Add the missing column first, or leave it out.", quoted(unknown), quoted(header.Columns))
	case !hasQuery:
		return nil, eval.Invalid("paste", "The pasted header lacks %q, which holds the queries. Copy that column too.",
			header.Roles.Query)
	}
	return slots, nil
}
