package eval

import (
	"maps"
	"slices"

	"assay/eval/text"
)

// SetChange is how a version of a set differs from the one before.
type SetChange struct {
	// These count rows.
	Changed int `json:"changed"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Reordered says that a file had the rows in another order, or under other numbers.
	Reordered      bool     `json:"reordered,omitempty"`
	AddedColumns   []string `json:"added_columns,omitempty"`
	RemovedColumns []string `json:"removed_columns,omitempty"`
	// RenamedColumns maps each old name to the new one.
	RenamedColumns map[string]string `json:"renamed_columns,omitempty"`
	// Roles says that a column's role was changed, or the meaning of references that are lists.
	Roles       bool   `json:"roles,omitempty"`
	RenamedFrom string `json:"renamed_from,omitempty"`
	// File names the file that was appended, or that replaced the rows.
	File string `json:"file,omitempty"`
	// Restored is the earlier version that this one repeats.
	Restored *int `json:"restored,omitempty"`
}

// None reports whether nothing differs.
func (c SetChange) None() bool { return len(c.parts()) == 0 }

// Words reads like "1 changed, 10 added".
func (c SetChange) Words() text.Message {
	if c.File != "" {
		return text.New("From %s: %s", c.File, text.Commas(c.parts()))
	}
	return text.Commas(c.parts())
}

func (c SetChange) parts() (parts []text.Message) {
	add := func(applies bool, part text.Message) {
		if applies {
			parts = append(parts, part)
		}
	}
	add(c.Changed > 0, text.New("%d changed", text.Count(c.Changed)))
	add(c.Added > 0, text.New("%d added", text.Count(c.Added)))
	add(c.Removed > 0, text.New("%d removed", text.Count(c.Removed)))
	add(c.Reordered, text.New("rows renumbered"))
	for _, column := range c.AddedColumns {
		parts = append(parts, text.New("column “%s” added", column))
	}
	for _, column := range c.RemovedColumns {
		parts = append(parts, text.New("column “%s” removed", column))
	}
	for _, column := range slices.Sorted(maps.Keys(c.RenamedColumns)) {
		parts = append(parts, text.New("column “%s” renamed to “%s”", column, c.RenamedColumns[column]))
	}
	add(c.Roles, text.New("roles changed"))
	add(c.RenamedFrom != "", text.New("renamed from “%s”", c.RenamedFrom))
	if c.Restored != nil {
		add(*c.Restored == 0, text.New("original restored"))
		add(*c.Restored > 0, text.New("version %d restored", *c.Restored))
	}
	return parts
}

// VersionName is what the pages call the set's version.
func (s Set) VersionName() text.Message {
	if s.Version == 0 {
		return text.New("Original")
	}
	return text.New("Version %d", s.Version)
}

// Or gives each role that r lacks its column in other, unless that column has a role in r.
func (r Roles) Or(other Roles) Roles {
	for role, slot := range r.Slots() {
		if taken, column := r.Names(), other.Names()[role]; *slot == "" && !slices.Contains(taken[:], column) {
			*slot = column
		}
	}
	return r
}

// ChosenRoles returns the set's roles, with those whose column is blank so far.
func (s Set) ChosenRoles() Roles { return s.Roles.Or(s.BlankRoles) }

// ChosenHeader returns the set's columns under ChosenRoles.
func (s Set) ChosenHeader() *Header {
	header := NewHeader(s.Columns, s.ChosenRoles()).WithFormerNames(s.FormerNames)
	header.ReferenceList = s.ReferenceList
	return header
}
