package eval

// SetTally gathers what a set's description says of its rows.
type SetTally struct {
	// Filled says, in the order of Roles.Names, whether some row has text under each role.
	Filled           [RoleCount]bool
	WithoutReference RowNumbers
	ListReferences   int
}

// Add counts a row.
func (t *SetTally) Add(row Row) {
	roles := row.Header.Roles
	for role, column := range roles.Names() {
		t.Filled[role] = t.Filled[role] || row.Fills(column)
	}
	if !row.Fills(roles.Reference) {
		t.WithoutReference.Add(row.Number)
	}
	if IsList(row.Cell(roles.Reference)) {
		t.ListReferences++
	}
}

// Fills reports whether the row has text under a column. An empty list of right answers is none.
func (r Row) Fills(column string) bool {
	if column == r.Header.Roles.Reference {
		return !Blank(r.Reference())
	}
	return !Blank(r.Cell(column))
}

// Describe puts the tally into a set. As in a file, a column that is wholly blank has no role, except the query's.
func (t SetTally) Describe(set *Set) {
	set.Roles, set.BlankRoles = set.ChosenRoles(), Roles{}
	for role, slot := range set.Roles.Slots() {
		if !t.Filled[role] && slot != &set.Roles.Query {
			*slot, *set.BlankRoles.Slots()[role] = "", *slot
		}
	}
	set.WithoutReference, set.ListReferences = RowNumbers{}, 0
	if set.Roles.Reference != "" {
		set.WithoutReference, set.ListReferences = t.WithoutReference, t.ListReferences
	}
}
