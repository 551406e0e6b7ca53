package eval

import (
	"maps"
	"slices"
)

// FormerNames maps each name that a column has had to the one that it has now. A renamed column still answers to them,
// so the prompts, code and files that name it keep working, and tasks from before the rename still pair.
type FormerNames map[string]string

// Of returns a column's name, and then its former ones.
func (f FormerNames) Of(column string) []string {
	names := []string{column}
	for _, former := range slices.Sorted(maps.Keys(f)) {
		if f[former] == column {
			names = append(names, former)
		}
	}
	return names
}

// Renamed returns the former names once a column has been renamed.
func (f FormerNames) Renamed(from, to string) FormerNames {
	renamed := FormerNames{}
	maps.Copy(renamed, f)
	for _, name := range f.Of(from) {
		renamed[name] = to
	}
	return renamed
}

// Among keeps the former names of some columns, but for those that one of the columns has taken.
func (f FormerNames) Among(columns []string) FormerNames {
	header, kept := NewHeader(columns, Roles{}), FormerNames{}
	for former, column := range f {
		if slices.Contains(columns, column) && header.Index(former) < 0 {
			kept[former] = column
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// WithFormerNames has Index find the header's columns by their former names too. It returns the header.
func (h *Header) WithFormerNames(names FormerNames) *Header {
	h.FormerNames = names
	for _, former := range slices.Sorted(maps.Keys(names)) {
		if h.Index(former) < 0 {
			h.index[Fold(former)] = h.Index(names[former])
		}
	}
	return h
}

// Counterpart finds a column of another header in this one, though either may have renamed it. It returns -1 if there
// is none. A column that both have under one name is the counterpart of no other.
func (h *Header) Counterpart(other *Header, column string) int {
	for _, name := range other.FormerNames.Of(column) {
		i := h.Index(name)
		if i < 0 {
			continue
		}
		own := Fold(h.Columns[i])
		if own == Fold(column) || !slices.ContainsFunc(other.Columns, func(c string) bool { return Fold(c) == own }) {
			return i
		}
	}
	return -1
}
