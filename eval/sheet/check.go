package sheet

import (
	"slices"

	"assay/eval"
	"assay/eval/export"
)

// check refuses a row whose cells are not what its author meant.
func (r *reading) check(row record) error {
	if width := len(r.header.cells); row.split != 0 && len(row.cells) > width {
		if (record{cells: row.cells[width:]}).width() > 0 {
			return eval.Invalid("", "Row %d has %d cells, but the header has %d. Put quotes around each cell that "+
				"contains %q, or add the missing header.", row.number, len(row.cells), width, string(row.split))
		}
	}
	skipped := eval.Blank(row.cell(r.query))
	for _, i := range row.unsaved {
		if !skipped || i == r.query {
			return eval.Invalid("", "Cell %s%d holds a formula with no saved value. Open %s in a spreadsheet program, "+
				"recalculate it and save it, or replace its formulas with their values.", letter(i), row.number, r.name)
		}
	}
	if skipped || row.keyed() {
		return nil
	}
	return r.checkRoles(row)
}

// formulaErrors are what a spreadsheet program writes into a CSV file for a formula that failed.
// In a file that Assay exported, they are text.
var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"}

// checkRoles refuses what would be scored as if it were a real query, reference, output or passage.
func (r *reading) checkRoles(row record) error {
	roles := r.Roles.Names()
	for i, cell := range row.cells {
		slot := r.columns.slot(i)
		if slot < 0 || !slices.Contains(roles[:], r.columns.names[slot]) {
			continue
		}
		if slices.Contains(row.failed, i) {
			return eval.Invalid("", "Cell %s%d, under %q, holds the error %s in place of a value. Correct or clear it.",
				letter(i), row.number, r.columns.names[slot], cell)
		}
		if r.book == nil && slices.Contains(formulaErrors, cell) && exportedColumn(r.header.cells, roleKeys[output]) < 0 {
			return eval.Invalid("", "Cell %s%d, under %q, holds the error %s in place of a value. Correct or clear it. "+
				"If you mean that text, put a space after it.", letter(i), row.number, r.columns.names[slot], cell)
		}
		if r.book != nil && export.WasCut(cell) {
			return eval.Invalid("", "Cell %s%d, under %q, was cut to fit when this workbook was exported. "+
				"Upload the CSV or JSONL export, which has the whole text.", letter(i), row.number, r.columns.names[slot])
		}
	}
	return nil
}
