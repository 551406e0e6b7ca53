package sheet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/sheet/xlsx"
)

// columns maps a file's cells to a table's columns. A cell under a blank header makes a column once it has text.
type columns struct {
	// names are unique even when folded; headers are what the file says, tidied.
	names, headers []string
	// slots has, for each of the file's columns, its index in names plus one, or 0.
	slots []int
	taken map[string]bool
	// fields lists the paths, such as input.question, of the values inside a JSON file's objects. See nestedFields.
	fields []string
	// examples has, by name, each column's first cell with content.
	examples map[string]string
	// made has, by header, the index in names of each column that is filled from a log. See chatLog.
	made map[string]int
	// superseded is the folded header of a column whose role has gone to one that was made from it.
	superseded string
}

func newColumns(header record, sample []record) (*columns, error) {
	texts := header.cells
	if header.keyed() {
		texts = header.keys
	}
	used := make([]bool, xlsx.MaxColumns)
	c := &columns{taken: map[string]bool{}, fields: nestedFields(sample), examples: map[string]string{}, made: map[string]int{}}
	for i, text := range texts {
		used[i] = !eval.Blank(text) || header.keyed()
	}
	for _, row := range sample {
		for i, cell := range row.cells {
			used[i] = used[i] || !eval.Blank(cell)
		}
	}
	// A name that Assay makes up must differ from every real header.
	first := map[string]int{}
	for i, text := range slices.Backward(texts) {
		first[eval.Fold(text)], c.taken[eval.Fold(text)] = i, true
	}
	for i := range used {
		if !used[i] {
			continue
		}
		text := record{cells: texts}.cell(i)
		if fold := eval.Fold(text); fold != "" && first[fold] == i {
			delete(c.taken, fold)
		}
		if err := c.add(i, text); err != nil {
			return c, err
		}
	}
	for _, row := range sample {
		c.see(row)
	}
	return c, nil
}

// add makes a column of the file's column i.
func (c *columns) add(i int, header string) error {
	header = strings.Join(strings.Fields(strings.TrimFunc(header, eval.Invisible)), " ")
	base := header
	if eval.Fold(base) == "" {
		base = "Column " + letter(i)
	}
	if err := c.appendNamed(base, header); err != nil {
		return err
	}
	c.slots = append(c.slots, make([]int, max(0, i+1-len(c.slots)))...)
	c.slots[i] = len(c.names)
	return nil
}

// make adds a column that the file does not have.
func (c *columns) make(header string) error {
	err := c.appendNamed(header, header)
	if err == nil {
		c.made[header] = len(c.names) - 1
	}
	return err
}

// appendNamed adds a column under the name base, with a number if that is taken.
func (c *columns) appendNamed(base, header string) error {
	if len(c.names) == eval.MaxSetColumns {
		return errManyColumns()
	}
	name := base
	for n := 2; c.taken[eval.Fold(name)]; n++ {
		name = fmt.Sprintf("%s %d", base, n)
	}
	c.taken[eval.Fold(name)] = true
	c.names, c.headers = append(c.names, name), append(c.headers, header)
	return nil
}

// rename gives a column a name that no other has.
func (c *columns) rename(at int, name string) {
	delete(c.taken, eval.Fold(c.names[at]))
	delete(c.examples, c.names[at])
	c.names[at], c.headers[at], c.taken[eval.Fold(name)] = name, name, true
}

// cell returns the text under a name among cells that have been arranged, or "".
func (c *columns) cell(cells []string, name string) string {
	return record{cells: cells}.cell(slices.Index(c.names, name))
}

// slot returns the index in names of the file's column i, or -1.
func (c *columns) slot(i int) int {
	if i < len(c.slots) {
		return c.slots[i] - 1
	}
	return -1
}

// position returns the file's column for a name, or -1 for a column that was made.
func (c *columns) position(name string) int {
	return slices.Index(c.slots, slices.Index(c.names, name)+1)
}

// addColumnsOf adds the columns that a row is the first to use.
func (c *columns) addColumnsOf(r record) error {
	for i, cell := range r.cells {
		if c.slot(i) < 0 && (r.keyed() || !eval.Blank(cell)) {
			if err := c.add(i, record{cells: r.keys}.cell(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// arrange returns a row's cells, one for each column. addColumnsOf must have seen the row.
func (c *columns) arrange(r record) []string {
	cells := make([]string, len(c.names))
	for i, cell := range r.cells {
		if slot := c.slot(i); slot >= 0 {
			cells[slot] = cell
		}
	}
	return cells
}

func errManyColumns() error {
	return eval.Invalid("", "The table has more than %d columns, the limit for a set. Remove those that are not needed.",
		eval.MaxSetColumns)
}

// letter names the file's column i as spreadsheets do.
func letter(i int) string {
	name, _ := excelize.ColumnNumberToName(i + 1)
	return name
}
