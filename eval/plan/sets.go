package plan

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// checkSets fills the frozen spec's sets, columns and rows. Columns stay nil if the sets cannot be used together.
func (c *checker) checkSets() {
	if s := c.spec; s.Columns != (eval.Roles{}) || s.HeaderRow != 0 || s.Sheet+s.Encoding+s.RowsKey+s.PassageSeparator+s.Turns != "" {
		c.problems.Add("sets", "columns, sheet, header_row, encoding, rows_key, passage_separator and turns are chosen "+
			"when a set is uploaded, not in its tasks.")
	}
	sets := c.findSets()
	if sets == nil {
		return
	}
	roles, before := sets[0].Roles, len(c.problems)
	for _, set := range sets {
		order, err := match(sets[0], set, &roles)
		c.problems.Nest("sets", err)
		c.frozen.Sets = append(c.frozen.Sets, eval.TaskSet{
			ID: set.ID, Name: set.Name, Version: set.Version, File: fileLabel(set, sets),
			Hash: set.Hash, Rows: set.Rows, Order: order,
		})
	}
	if len(c.problems) == before {
		c.frozen.Columns, c.frozen.FormerNames, c.frozen.Roles = sets[0].Columns, sets[0].FormerNames, roles
	}
	if eval.ModelWritten(c.frozen.Columns) {
		c.frozen.AddNote(eval.ModelWrittenNote)
	}
	c.checkRows()
}

func (c *checker) findSets() []eval.Set {
	if n := len(c.spec.Sets); n == 0 {
		c.problems.Add("sets", "Choose at least one set.")
	} else if n > eval.MaxTaskSets {
		c.problems.Add("sets", "A task can have at most %d sets; this one has %d.", eval.MaxTaskSets, n)
		return nil
	}
	var sets []eval.Set
	for i, name := range c.spec.Sets {
		set, ok := c.set(name)
		if !ok {
			c.problems.Add("sets", "There is no set named “%s”.", name)
			return nil
		}
		if slices.Contains(c.spec.Sets[:i], name) {
			c.problems.Add("sets", "The set “%s” is listed twice, so its rows would count double.", name)
			return nil
		}
		if set.Rows == 0 {
			c.problems.Add("sets", "The set “%s” has no rows. Add some on its page.", name)
			return nil
		}
		sets = append(sets, set)
	}
	return sets
}

func (c *checker) set(name string) (eval.Set, bool) {
	return find(c.catalog.Sets, func(set eval.Set) bool { return set.Name == name })
}

func find[T any](list []T, wanted func(T) bool) (T, bool) {
	if i := slices.IndexFunc(list, wanted); i >= 0 {
		return list[i], true
	}
	return *new(T), false
}

func fileLabel(set eval.Set, sets []eval.Set) string {
	if slices.ContainsFunc(sets, func(other eval.Set) bool { return other.ID != set.ID && other.FileName == set.FileName }) {
		return set.Name
	}
	return set.FileName
}

func (c *checker) checkRows() {
	c.frozen.Rows = c.frozen.SetRows()
	if c.frozen.Rows > eval.MaxTaskRows {
		c.problems.Add("sets", "A task's sets can have at most %d rows in all; these have %d.",
			text.Count(eval.MaxTaskRows), text.Count(c.frozen.Rows))
	}
	if sample := c.spec.Sample; sample < 0 {
		c.problems.Add("sample", "A sample needs at least one row.")
	} else if sample > 0 && sample < c.frozen.Rows {
		c.frozen.Rows, c.frozen.Seed = sample, c.spec.Seed
	}
}

// match finds each of first's columns in other, by name or else by role, and adds other's roles to roles.
// The order is nil where no column moves.
func match(first, other eval.Set, roles *eval.Roles) ([]int, error) {
	header, firstHeader := other.ChosenHeader(), first.ChosenHeader()
	order := make([]int, len(first.Columns))
	for i, column := range first.Columns {
		order[i] = header.Counterpart(firstHeader, column)
	}
	firstRoles, otherRoles := first.Roles.Names(), other.Roles.Names()
	for role, column := range firstRoles {
		i, twin := slices.Index(first.Columns, column), header.Index(otherRoles[role])
		if i >= 0 && order[i] < 0 && !slices.Contains(order, twin) {
			order[i] = twin
		}
	}
	if err := differingColumns(first, other, order); err != nil {
		return nil, err
	}
	if err := mergeRoles(first, other, order, roles); err != nil {
		return nil, err
	}
	if slices.IsSorted(order) {
		return nil, nil
	}
	return order, nil
}

func differingColumns(first, other eval.Set, order []int) error {
	var missing, extra []string
	for i, column := range first.Columns {
		if order[i] < 0 {
			missing = append(missing, column)
		}
	}
	for i, column := range other.Columns {
		if !slices.Contains(order, i) {
			extra = append(extra, column)
		}
	}
	switch {
	case missing == nil && extra == nil:
		return nil
	case missing != nil && extra != nil:
		return text.Errorf("The sets of one task need the same columns, but only “%s” has %s, and only “%s” has %s.",
			first.Name, quoted(missing), other.Name, quoted(extra))
	case missing != nil:
		return text.Errorf("The sets of one task need the same columns, but only “%s” has %s.", first.Name, quoted(missing))
	}
	return text.Errorf("The sets of one task need the same columns, but only “%s” has %s.", other.Name, quoted(extra))
}

// mergeRoles lets one set lack a role that another has, as when its reference column is blank, but not disagree on it.
func mergeRoles(first, other eval.Set, order []int, roles *eval.Roles) error {
	merged := roles.Names()
	for role, name := range other.Roles.Names() {
		if name == "" {
			continue
		}
		if names := other.Roles.Names(); slices.Index(names[:], name) != role {
			return text.Errorf("The column “%s” has two roles in “%s”. Give it one, on the set's page.", name, other.Name)
		}
		column := first.Columns[slices.Index(order, slices.Index(other.Columns, name))]
		if at := slices.Index(merged[:], column); cmp.Or(merged[role], column) != column || at >= 0 && at != role {
			return text.Errorf("The column “%s” has one role in “%s” and another in “%s”. Give both sets the same roles.",
				name, other.Name, first.Name)
		}
		merged[role] = column
	}
	*roles = eval.RolesOf(merged)
	return nil
}
