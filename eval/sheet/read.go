package sheet

import (
	"context"
	"slices"
	"strings"

	"assay/eval"
)

// Read streams every row that has a query, with its number in the file. each may keep the cells.
// Columns can appear on the way, so a row may be shorter than Stats.Columns.
// After an error the rows already given are not a set: the rest of the file is missing from them.
func (t *Table) Read(ctx context.Context, each func(number int, cells []string) error) (Stats, error) {
	r := t.newReading(each)
	measured, size := t.book == nil, int64(0)
	return r.finish(t.source.scan(ctx, func(row record) error {
		// A workbook with more text than XML repeats shared or merged cells, and may be of any size.
		if size += int64(row.size()); !measured && size > max(t.book.UnpackedSize(), unmeasuredBytes) {
			if err := t.measure(ctx); err != nil {
				return err
			}
			measured = true
		}
		return r.addRow(row)
	}))
}

// unmeasuredBytes is how much text is read before measure is worth a pass: storing so little in vain does no harm.
const unmeasuredBytes = 4 << 20

// measure refuses a workbook whose text is over the limit. It is far quicker than storing the rows to find that out.
func (t *Table) measure(ctx context.Context) error {
	sheet := t.source.(worksheet)
	sheet.progress = new(progress) // this pass must not show as progress
	var size int64
	return sheet.scan(ctx, func(row record) error {
		if size += int64(row.size()); size > eval.MaxUnpackedBytes {
			return eval.Invalid("", "The file %s unpacks to more than %d GB, the limit for a set, because many rows repeat "+
				"a long cell. Shorten that cell, or split the file into several.", t.name, eval.MaxUnpackedBytes>>30)
		}
		return nil
	})
}

// reading is one pass through a table.
type reading struct {
	*Table
	rowCounts
	conversationCounts
	each      func(number int, cells []string) error
	query     int // the file's column
	footnotes footnoteFinder
}

func (t *Table) newReading(each func(int, []string) error) *reading {
	return &reading{
		Table: t, rowCounts: rowCounts{lists: map[int]int{}}, each: each, query: t.columns.position(t.Roles.Query),
		conversationCounts: conversationCounts{played: map[string]playedSoFar{}},
	}
}

// addRow checks a row of the file, and passes it on unless it is no query.
func (r *reading) addRow(row record) error {
	if row.number <= r.HeaderRow {
		return nil
	}
	if err := r.check(row); err != nil {
		return err
	}
	r.footnotes.see(row)
	if eval.Blank(row.cell(r.query)) {
		r.skipped.Add(row.number)
		return nil
	}
	if r.repeatsHeader(row) || r.isTotal(row) {
		r.nonQueries.Add(row.number)
		return nil
	}
	if r.footnotes.hold(row) {
		return nil
	}
	for _, held := range r.footnotes.release(row) {
		if err := r.emit(held); err != nil {
			return err
		}
	}
	return r.emit(row)
}

// emit hands a row of the file over: as it is or, if it holds a conversation, as its turns.
func (r *reading) emit(row record) error {
	known := len(r.columns.names)
	if err := r.columns.addColumnsOf(row); err != nil {
		return err
	}
	cells := r.columns.arrange(row)
	r.columns.see(row)
	if len(r.columns.names) > known {
		// A column that first appears far down gets its role now, so that its cells are checked.
		r.Roles, _ = r.reassign(nil)
	}
	r.bars.split(cells)
	// A script's lists have an item for each turn, and are checked once they have been shared out.
	if r.log == nil || !r.log.scripted {
		if err := r.checkContent(row.number, cells); err != nil {
			return err
		}
	}
	if r.log != nil {
		return r.emitLog(row, cells)
	}
	r.readDifyMessage(row.number, cells)
	return r.emitCells(row, cells)
}

// emitCells hands over one of the set's rows.
func (r *reading) emitCells(row record, cells []string) error {
	if r.rows.Count == eval.MaxSetRows {
		return eval.Invalid("", "%s has more than 200,000 rows, the limit for a set. Split it into several.", r.place())
	}
	if err := r.countTurn(row.number, cells); err != nil {
		return err
	}
	if r.Roles.ToolCalls != "" && eval.Blank(r.columns.cell(cells, r.Roles.Output)) && !hasContent(r.columns.cell(cells, r.Roles.ToolCalls)) {
		r.silent.Add(row.number)
	}
	r.count(row, cells)
	r.countLists(row, cells)
	return r.each(row.number, cells)
}

// repeatsHeader finds the copies of the header that joining files leaves behind.
func (r *reading) repeatsHeader(row record) bool {
	if row.keyed() || len(row.cell(r.query)) > len(r.header.cell(r.query))+len("\ufeff") || r.header.width() < 2 {
		return false
	}
	for i := range max(len(row.cells), len(r.header.cells)) {
		if eval.Fold(row.cell(i)) != eval.Fold(r.header.cell(i)) {
			return false
		}
	}
	return true
}

var totalLabels = []string{"total", "totals", "subtotal", "grandtotal", "合计", "总计", "小计"}

// isTotal finds a row that sums the others: its query is only a label, and no other column with a role has text.
// It also finds the fence that ends a table copied from a chat.
func (r *reading) isTotal(row record) bool {
	label := row.cell(r.query)
	if row.keyed() || len(label) > len(" Grand Total: ") {
		return false
	}
	if row.width() == 1 {
		return label == "```"
	}
	roles := r.Roles.Names()
	return slices.Contains(totalLabels, strings.TrimRight(eval.Fold(label), ":：")) &&
		!slices.ContainsFunc(roles[query+1:eval.BasicRoles], func(name string) bool {
			return name != "" && !eval.Blank(row.cell(r.columns.position(name)))
		})
}

func (r *reading) finish(err error) (Stats, error) {
	switch {
	case err != nil:
	case r.rows.Count > 0:
		r.progress.set(1)
	case r.skipped.Count > 0 && r.log != nil:
		err = eval.Invalid("", "No conversation under %q has text from the user, so there is nothing to ask.", r.log.header)
	case r.skipped.Count > 0:
		err = eval.Invalid("columns.query", "The column %q is empty in every row. Fill it in, or choose another "+
			"column for the queries.", r.Roles.Query)
	default:
		err = eval.Invalid("", "%s has a header but no rows. Add at least one under it.", r.place())
	}
	return r.stats(err == nil), err
}
