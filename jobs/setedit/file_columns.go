package setedit

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// matchColumns finds each of the file's columns in the set, by name or else by role. The set's keep their order and
// their names, so that its rows can be shared and its templates still work.
func (m *merge) matchColumns() error {
	stats, set, header := m.result.Stats, m.base.Set, m.base.ChosenHeader()
	fileRoles, fileHeader := stats.Roles.Or(m.table.Roles), eval.NewHeader(stats.Columns, eval.Roles{})
	change := &eval.SetChange{File: m.Name}
	names := slices.Clone(stats.Columns)
	for i, column := range names {
		at, roles := header.Counterpart(fileHeader, column), fileRoles.Names()
		if role := slices.Index(roles[:], column); at < 0 && role >= 0 && fileHeader.Index(header.Roles.Names()[role]) < 0 {
			at = header.Index(header.Roles.Names()[role])
		}
		if at >= 0 && !slices.Contains(names[:i], set.Columns[at]) {
			names[i] = set.Columns[at]
		} else {
			change.AddedColumns = append(change.AddedColumns, column)
		}
	}
	for _, column := range set.Columns {
		if m.Replace && !slices.Contains(names, column) {
			change.RemovedColumns = append(change.RemovedColumns, column)
		}
	}
	set.Columns = slices.DeleteFunc(slices.Concat(set.Columns, change.AddedColumns), func(column string) bool {
		return slices.Contains(change.RemovedColumns, column)
	})
	if len(set.Columns) > eval.MaxSetColumns {
		return eval.Invalid("", "A set can have at most %d columns.", eval.MaxSetColumns)
	}
	for _, name := range names {
		m.slots = append(m.slots, slices.Index(set.Columns, name))
	}
	for _, slot := range fileRoles.Slots() {
		if *slot != "" {
			*slot = names[slices.Index(stats.Columns, *slot)]
		}
	}
	if err := m.checkRoles(fileRoles); err != nil {
		return err
	}
	set.Change, set.Roles, set.BlankRoles = change, m.roles(fileRoles, change), eval.Roles{}
	set.ReferenceList, set.Skipped = m.result.Options.ReferenceList, eval.RowNumbers{}
	change.Roles = set.Roles != header.Roles || set.ReferenceList != m.base.ReferenceList
	m.result.Set, m.result.Counts = set, change
	return nil
}

// checkRoles refuses to append a file whose queries, or a column that the user gave a role, would not land under it.
func (m *merge) checkRoles(file eval.Roles) error {
	for role, column := range file.Names() {
		own, meant := m.base.ChosenRoles().Names()[role], role == 0 || m.Options.Roles.Names()[role] != ""
		if !m.Replace && meant && column != "" && own != "" && column != own {
			return eval.Invalid("columns."+eval.RoleKeys[role], "The file's column “%s” would have the role that “%s” has in the set. "+
				"Give the file the set's headers: %s.", column, own, text.And(m.base.Columns))
		}
	}
	return nil
}

// roles takes a replacing file's roles. It never guesses one for a column that the set has left without.
func (m *merge) roles(file eval.Roles, change *eval.SetChange) eval.Roles {
	own := m.base.ChosenRoles()
	for role, slot := range file.Slots() {
		guessed := m.Options.Roles.Names()[role] == "" && slot != &file.Query
		if guessed && *slot != own.Names()[role] && !slices.Contains(change.AddedColumns, *slot) {
			*slot = ""
		}
	}
	if !m.Replace {
		return own.Or(file)
	}
	return file
}
