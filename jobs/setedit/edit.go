// Package setedit makes new versions of sets: from edits in the page or the API, from files, and from tasks' rows.
// Every way ends in commit, which checks and counts the rows as an import does.
package setedit

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/sheet"
	"assay/eval/text"
	"assay/store"
)

// Cells holds some of a row's cells, by column.
type Cells map[string]string

// RowChange gives new text to some cells of the row with a number.
type RowChange struct {
	Row   int   `json:"row"`
	Cells Cells `json:"cells"`
}

// Edit is one save of a set. What it leaves out stays as it is.
type Edit struct {
	// Version is the version that the author started from. Without it, the edit is made to whichever is the newest.
	Version    *int     `json:"version,omitempty"`
	Name       *string  `json:"name,omitempty"`
	AddColumns []string `json:"add_columns,omitempty"`
	// RenameColumns maps a column to its new name. The rest of the edit may use either.
	RenameColumns map[string]string `json:"rename_columns,omitempty"`
	// Roles replace the set's, one by one. sheet.None leaves a role without a column.
	Roles         eval.Roles         `json:"roles,omitzero"`
	ReferenceList eval.ReferenceList `json:"reference_list,omitempty"`
	Change        []RowChange        `json:"change,omitempty"`
	// Delete lists row numbers.
	Delete []int   `json:"delete,omitempty"`
	Add    []Cells `json:"add,omitempty"`
	// Paste is rows copied from a spreadsheet, which are added after those of Add.
	Paste string `json:"paste,omitempty"`
}

// Create makes a set without rows. The columns default to query and reference, and the roles follow their headers.
func Create(ctx context.Context, w store.Workspace, name string, columns []string, roles eval.Roles) (eval.Set, error) {
	if len(columns) == 0 {
		columns = []string{"query", "reference"}
	}
	return create(ctx, w, Edit{Name: &name, AddColumns: columns, Roles: roles}, eval.Set{})
}

// CreateLike makes a set without rows that has a task's columns and roles.
func CreateLike(ctx context.Context, w store.Workspace, name string, header *eval.Header) (eval.Set, error) {
	return create(ctx, w, Edit{Name: &name}, eval.Set{Columns: header.Columns, Roles: header.Roles, ReferenceList: header.ReferenceList})
}

func create(ctx context.Context, w store.Workspace, edit Edit, base eval.Set) (eval.Set, error) {
	set, err := edit.describe(base)
	if err != nil {
		return set, err
	}
	if taken, err := w.SetsNamed(ctx, []string{set.Name}); err != nil || len(taken) > 0 {
		return set, cmp.Or(err, store.NameTaken(text.New("set"), set.Name))
	}
	set.FileName, set.Hash, set.Change = set.Name, rand.Text(), nil
	eval.SetTally{}.Describe(&set)
	writer, err := w.NewSet(ctx)
	if err != nil {
		return set, err
	}
	if set, err = writer.Finish(ctx, set); err != nil {
		_ = writer.Abandon(ctx) // the next start gives it up otherwise
	}
	return set, err
}

// describe returns the set with the edit's name, columns and roles, and with a Change that lists those.
func (e Edit) describe(base eval.Set) (eval.Set, error) {
	var problems eval.Problems
	base, renamed, err := renameColumns(base, e.RenameColumns)
	if err != nil {
		problems.Nest("rename_columns", err)
		return base, problems.Err()
	}
	set := base
	set.Change, set.Columns = &eval.SetChange{RenamedColumns: renamed}, slices.Clone(base.Columns)
	if e.Name != nil {
		set.Name = strings.TrimSpace(*e.Name)
		problems.Nest("", eval.CheckName(set.Name))
	}
	if set.Name != base.Name {
		set.Change.RenamedFrom = base.Name
	}
	for _, column := range e.AddColumns {
		problems.Nest("add_columns", addColumn(&set, column))
	}
	problems.Nest("", e.ReferenceList.Check())
	set.ReferenceList = cmp.Or(e.ReferenceList, base.ReferenceList)
	usual := sheet.UsualRoles(set.Change.AddedColumns)
	roles, err := withRoles(set, e.Roles, usual)
	problems.Nest("roles", err)
	set.Roles, set.BlankRoles = roles, eval.Roles{}
	set.Change.Roles = roles != base.ChosenRoles().Or(usual) || set.ReferenceList != base.ReferenceList
	return set, problems.Err()
}

func addColumn(set *eval.Set, name string) error {
	name = columnName(name)
	switch {
	case eval.Fold(name) == "":
		return eval.Invalid("", "Enter a name for the new column.")
	case nameInUse(set.Columns, -1, name):
		return columnTaken(name)
	case len(set.Columns) == eval.MaxSetColumns:
		return eval.Invalid("", "A set can have at most %d columns.", eval.MaxSetColumns)
	}
	set.Columns, set.Change.AddedColumns = append(set.Columns, name), append(set.Change.AddedColumns, name)
	return nil
}

// withRoles lays the given roles over the set's, and fills any that neither has from usual.
func withRoles(set eval.Set, given, usual eval.Roles) (eval.Roles, error) {
	header, roles := set.ChosenHeader(), set.ChosenRoles()
	for role, name := range given.Names() {
		switch i := header.Index(name); {
		case name == "":
		case name == sheet.None:
			*roles.Slots()[role], *usual.Slots()[role] = "", ""
		case i < 0:
			return roles, noColumn(name, set.Columns)
		default:
			*roles.Slots()[role] = set.Columns[i]
		}
	}
	roles = roles.Or(usual)
	names := roles.Names()
	for role, name := range names {
		if name != "" && slices.Contains(names[:role], name) {
			return roles, eval.Invalid("", "The column “%s” cannot have two roles. Choose another column for one of them.", name)
		}
	}
	if roles.Query == "" {
		return roles, eval.Invalid("query", "Say which column holds the queries.")
	}
	return roles, nil
}

func noColumn(name string, columns []string) error {
	return eval.Invalid("", "The set has no column “%s”. Its columns are %s.", eval.Shorten(name, eval.MaxNameLength), text.And(columns))
}
