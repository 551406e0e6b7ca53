// Package sheet reads the tables that users bring (workbooks, CSV, TSV, JSON Lines and JSON), finds their
// header and gives the columns their roles. It also writes the workbooks that users start a set from.
//
// A file gives the rows that its author sees in it, or an eval.Problems that names the cause and the fix.
package sheet

import (
	"context"
	"errors"
	"fmt"
	"os"

	"assay/eval"
	"assay/eval/sheet/xlsx"
	"assay/eval/text"
)

// Options are the user's choices for reading a file. One that does not apply to the file's format is ignored.
type Options struct {
	// Sheet names a workbook's sheet. The default is the first visible one that has a query column.
	Sheet string
	// HeaderRow is the header's row number in the file. With 0 it is found.
	HeaderRow int
	// Encoding is that of a text file without a byte-order mark. The default is UTF-8.
	Encoding string
	// RowsKey is the key, or the dotted path, of the list that holds a JSON object's rows.
	// None makes the object itself the one row. By default the list is found, unless two could be it.
	RowsKey string
	// Roles replace the guesses, one by one. None switches a role off. In JSON a name can be a dotted path.
	Roles eval.Roles
	// PassageSeparator is SeparatorBar or SeparatorBlankLine. By default the file's headers and cells settle it.
	PassageSeparator string
	// Turns says which turns of a logged conversation become rows: TurnsLast, the default, or TurnsEach.
	Turns string
	// ReferenceList is kept with the set. With eval.ReferenceAny, an empty list counts as a blank reference.
	ReferenceList eval.ReferenceList
}

// Layout is how a file is read, with what else it could be read as.
type Layout struct {
	// Sheets lists a workbook's visible sheets, AllSheets the hidden ones too, and Sheet is the one that is read.
	// A hidden sheet that is read counts as visible. Other formats have none.
	Sheets, AllSheets []string
	Sheet             string
	// HeaderRow is 0 in JSON, which has no header.
	HeaderRow int
	// RowsKeys lists the choices for Options.RowsKey, and RowsKey is the list that is read, or "".
	RowsKeys []string
	RowsKey  string
	// PassageSeparator is "" unless the passages hold bars that could be separators.
	PassageSeparator string
	// Turns is "" unless a column holds logged conversations.
	Turns string
}

// Table is an open file whose header has been found.
type Table struct {
	// Columns and Roles are as the first rows show them. The Stats of Read have the last word.
	Columns []string
	Roles   eval.Roles
	Layout

	name     string
	opts     Options
	file     *os.File
	book     *xlsx.Workbook
	text     bool
	source   source
	progress progress
	header   record
	sample   []record // the first rows under the header
	columns  *columns
	notes    []text.Message
	bars     bars
	log      *chatLog // nil unless a column holds conversations
	// scanLimit limits how much of the file is read to settle a choice, in bytes of text. 0 is no limit.
	scanLimit int
}

// Open finds the table in the file at path. fileName is the user's name for the file; the content decides the format.
func Open(path, fileName string, opts Options) (*Table, error) {
	t := &Table{name: fileName, opts: opts}
	if err := t.open(context.Background(), path); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Progress returns how much of the file Read has been through, from 0 to 1. Any goroutine may call it.
func (t *Table) Progress() float64 { return t.progress.fraction() }

// Close releases the file.
func (t *Table) Close() error {
	if t.book != nil {
		return errors.Join(t.book.Close(), t.file.Close())
	}
	return t.file.Close()
}

// open leaves in t whatever it has found, even when it fails.
func (t *Table) open(ctx context.Context, path string) (err error) {
	if t.file, err = os.Open(path); err != nil {
		return fmt.Errorf("open the set: %w", err)
	}
	defer t.progress.set(0)
	first, err := t.openSource(ctx)
	if err != nil {
		return err
	}
	if err := t.takeHeader(first); err != nil {
		return err
	}
	if err := t.settleLog(); err != nil {
		return err
	}
	err = t.assignRoles()
	if first.err != nil {
		return first.err
	}
	if err != nil && t.header.keyed() && t.opts.Roles != (eval.Roles{}) {
		// A key that the user named may first appear further down.
		if err := t.source.scan(ctx, t.columns.addColumnsOf); err != nil {
			return err
		}
		err = t.assignRoles()
	}
	if t.Roles.Query == "" && !t.header.keyed() {
		return t.suggestHeader(eval.ProblemsIn(err))
	}
	if err != nil {
		return err
	}
	return t.settleBars(ctx)
}

// HasRows reports whether there is anything under the header.
func (t *Table) HasRows() bool { return len(t.sample) > 0 }

// suggestHeader adds to the problems of a table without a query column that another row may be its header.
func (t *Table) suggestHeader(problems eval.Problems) error {
	for _, row := range t.sample {
		if i := queryCell(row, t.opts); i >= 0 {
			problems.Add("header_row", "Row %d was read as the header, but row %d has a cell %q. "+
				"If that is the header, set the header row to %[2]d.", t.HeaderRow, row.number, row.cells[i])
			break
		}
	}
	return problems
}

func (t *Table) assignRoles() (err error) {
	t.Columns = t.columns.names
	t.Roles, _, err = assign(t.columns, t.opts.Roles, nil)
	return err
}

// takeHeader finds the header among the first rows and makes columns of it.
func (t *Table) takeHeader(first firstRows) error {
	switch {
	case len(first.rows) == 0 && first.err != nil:
		return first.err
	case len(first.rows) == 0 && t.opts.HeaderRow > 0:
		return eval.Invalid("header_row", "%s has nothing in row %d or below it.", t.place(), t.opts.HeaderRow)
	case len(first.rows) == 0 && len(t.Sheets) > 1 && t.opts.Sheet != "":
		return eval.Invalid("sheet", "%s is empty. Choose one of the other sheets.", t.place())
	case len(first.rows) == 0:
		return eval.Invalid("", "%s is empty. A set needs a header and at least one row.", t.place())
	case first.rows[0].keyed():
		t.header, t.sample = record{keys: first.rows[len(first.rows)-1].keys}, first.rows
	default:
		at := findHeader(first.rows, t.opts)
		t.header, t.sample = first.rows[at], first.rows[at+1:]
		t.HeaderRow = t.header.number
		if t.opts.HeaderRow > 0 && t.opts.HeaderRow != t.HeaderRow {
			return eval.Invalid("header_row", "Row %d is empty, so it cannot be the header. The next row with text is %d.",
				t.opts.HeaderRow, t.HeaderRow)
		}
		if at > 0 {
			t.notes = append(t.notes, text.New("The header is in row %d. The text above it was passed over.", t.HeaderRow))
		}
	}
	var err error
	t.columns, err = newColumns(t.header, t.sample)
	return err
}

// place names the table at the start of a sentence.
func (t *Table) place() text.Message {
	if len(t.Sheets) > 1 {
		return text.New("The sheet %q of %s", t.Sheet, t.name)
	}
	return text.New("The file %s", t.name)
}
