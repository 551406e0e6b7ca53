package setedit

import (
	"maps"
	"slices"
	"strings"

	"assay/eval"
)

// renameColumns returns the set with some columns under new names, and each rename that changed anything.
// Stored rows hold their cells by position, so none is written again.
func renameColumns(set eval.Set, names map[string]string) (_ eval.Set, done map[string]string, _ error) {
	header := set.ChosenHeader()
	set.Columns = slices.Clone(set.Columns)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		i, to := header.Index(name), columnName(names[name])
		if name == "" {
			return set, nil, eval.Invalid("", "Choose the column to rename.")
		} else if i < 0 {
			return set, nil, noColumn(name, header.Columns)
		}
		from := header.Columns[i]
		switch {
		case eval.Fold(to) == "":
			return set, nil, eval.Invalid("", "Enter a new name for the column “%s”.", from)
		case done[from] != "":
			return set, nil, eval.Invalid("", "The column “%s” is renamed twice. Give it one name.", from)
		case to == from:
			continue
		case nameInUse(header.Columns, i, to) || nameInUse(set.Columns, i, to):
			return set, nil, columnTaken(to)
		}
		if done == nil {
			done = map[string]string{}
		}
		set.Columns[i], set.FormerNames, done[from] = to, set.FormerNames.Renamed(from, to), to
		for _, roles := range []*eval.Roles{&set.Roles, &set.BlankRoles} {
			for _, slot := range roles.Slots() {
				if *slot == from {
					*slot = to
				}
			}
		}
	}
	return set, done, nil
}

func columnName(typed string) string { return strings.Join(strings.Fields(typed), " ") }

// nameInUse reports whether a column has a name, other than the one at the index own.
func nameInUse(columns []string, own int, name string) bool {
	i := eval.NewHeader(columns, eval.Roles{}).Index(name)
	return i >= 0 && i != own
}

func columnTaken(name string) error {
	return eval.Invalid("", "The set already has a column “%s”. Case, spaces and underscores do not tell two apart.", name)
}

// laterNames returns the former names of a version that is restored: its own, and those that its columns have had since.
func laterNames(restored, newest eval.Set) eval.FormerNames {
	names, own, later := eval.FormerNames{}, restored.ChosenHeader(), newest.ChosenHeader()
	for _, column := range newest.Columns {
		if i := own.Counterpart(later, column); i >= 0 {
			for _, name := range newest.FormerNames.Of(column) {
				names[name] = restored.Columns[i]
			}
		}
	}
	maps.Copy(names, restored.FormerNames)
	return names.Among(restored.Columns)
}
