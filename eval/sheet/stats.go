package sheet

import (
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// Stats is what reading a whole table has shown.
type Stats struct {
	Columns []string
	// Roles is final: a column that is wholly blank has none.
	Roles eval.Roles
	Rows  int
	// Skipped lists the rows left out for their empty query, and WithoutReference those whose reference is blank.
	Skipped, WithoutReference eval.RowNumbers
	// ListReferences counts the rows whose reference is a JSON or Python list.
	ListReferences int
	// Notes are sentences for the user about choices that were made and things that were passed over.
	Notes []text.Message
}

// rowCounts counts rows by what is notable about them.
type rowCounts struct {
	rows, skipped, hidden eval.RowNumbers
	// nonQueries are the rows that are no queries: totals and repeated headers.
	nonQueries eval.RowNumbers
	// silent are the rows with neither an output nor a call, in a table that has a column of calls.
	silent eval.RowNumbers
	// blanks has, for each column, the rows in which it is blank.
	blanks []eval.RowNumbers
	// lists has, for each column, how many of its cells are lists. Only columns that may be the reference are counted.
	lists map[int]int
}

func (t *rowCounts) count(row record, cells []string) {
	for len(t.blanks) < len(cells) {
		t.blanks = append(t.blanks, eval.RowNumbers{Count: t.rows.Count, First: slices.Clone(t.rows.First)})
	}
	for i, cell := range cells {
		if eval.Blank(cell) {
			t.blanks[i].Add(row.number)
		}
	}
	if row.hidden {
		t.hidden.Add(row.number)
	}
	t.rows.Add(row.number)
}

// countLists counts the cells that are lists. It skips the columns that cannot become the reference, because passages
// are often long lists, which are slow to parse.
func (r *reading) countLists(row record, cells []string) {
	for i, cell := range cells {
		if !strings.HasPrefix(strings.TrimSpace(cell), "[") || !r.mayBeReference(i) {
			continue
		}
		if items, isList := eval.ListItems(cell); isList {
			r.lists[i]++
			if items == nil && r.opts.ReferenceList == eval.ReferenceAny {
				r.blanks[i].Add(row.number)
			}
		}
	}
}

func (r *reading) mayBeReference(column int) bool {
	return r.columns.names[column] == r.Roles.Reference || namesRole(r.columns.headers[column], reference, r.opts)
}

// reassign is assign for the columns so far. The query stays where it is.
func (r *reading) reassign(empty []string) (eval.Roles, []text.Message) {
	// The names that the user gave were checked when the table was opened, and columns are only ever added.
	roles, notes, _ := assign(r.columns, r.opts.Roles, empty)
	if roles.Query != r.Roles.Query {
		given := r.opts.Roles
		given.Query = r.Roles.Query
		roles, notes, _ = assign(r.columns, given, empty)
	}
	return roles, notes
}

// stats sums up the rows so far. Only a whole table shows that a column is blank.
func (r *reading) stats(whole bool) Stats {
	s := Stats{Columns: r.columns.names, Rows: r.rows.Count, Skipped: r.skipped, Notes: slices.Clone(r.notes)}
	blanks := map[string]eval.RowNumbers{}
	var empty []string
	for i, rows := range r.blanks {
		if blanks[s.Columns[i]] = rows; whole && rows.Count == s.Rows {
			empty = append(empty, s.Columns[i])
		}
	}
	roles, notes := r.reassign(empty)
	s.Roles, s.Notes, s.WithoutReference = roles, append(s.Notes, notes...), blanks[roles.Reference]
	s.ListReferences = r.lists[slices.Index(s.Columns, roles.Reference)]

	for role, name := range r.Roles.Names() {
		switch other := roles.Names()[role]; {
		case !slices.Contains(empty, name):
		case other == "":
			s.Notes = append(s.Notes, text.New("The column %q is empty, so the set has no %s.", name, roleNames[role]))
		default:
			s.Notes = append(s.Notes, text.New("The column %q is empty, so %q was taken as the %s.", name, other, roleNames[role]))
		}
	}
	for i, name := range s.Columns {
		if header := r.columns.headers[i]; eval.Fold(header) == "" {
			s.Notes = append(s.Notes, text.New("A column without a header was named %q.", name))
		} else if header != name {
			s.Notes = append(s.Notes, text.New("Another column headed %q was named %q.", header, name))
		}
	}
	withoutOutput := blanks[roles.Output]
	if r.Roles.ToolCalls != "" && r.Roles.Output != "" {
		withoutOutput = r.silent
	}
	s.Notes = slices.Concat(s.Notes, r.conversationNotes(roles), r.rowNotes(withoutOutput, whole))
	return s
}

// rowNotes points out rows that were left out, or read although the user may not expect it.
func (r *reading) rowNotes(withoutOutput eval.RowNumbers, whole bool) (notes []text.Message) {
	if withoutOutput.Count > 0 {
		notes = append(notes, text.New("There is no recorded output in %s.", withoutOutput))
	}
	if r.nonQueries.Count > 0 {
		notes = append(notes, text.New("Left out as a total, a repeated header or a code fence: %s.", r.nonQueries))
	}
	if r.hidden.Count > 0 {
		notes = append(notes, text.New("Rows that are hidden or filtered out in the workbook were read too: %s.", r.hidden))
	}
	if found := r.footnotes.found(); whole && found.Count > 0 {
		notes = append(notes, text.New("Left out as a note under the table: %s. "+
			"If that is a query, remove the blank row above it.", found))
	}
	if kept := r.footnotes.kept; whole && kept.Count > 0 {
		notes = append(notes, text.New("Text below the table was read as queries: %s. "+
			"If it is a note, delete it from the file.", kept))
	}
	return notes
}
