package plan

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// ListedReferences counts the references that are lists in a task's sets, and returns what those sets say that a list
// means: "" unless every set that has such references says the same.
func ListedReferences(frozen *eval.Frozen, catalog Catalog) (count int, meaning eval.ReferenceList) {
	for _, set := range catalog.Sets {
		if set.ListReferences == 0 || !slices.ContainsFunc(frozen.Sets, func(s eval.TaskSet) bool { return s.ID == set.ID }) {
			continue
		}
		if count == 0 {
			meaning = set.ReferenceList
		} else if set.ReferenceList != meaning {
			meaning = ""
		}
		count += set.ListReferences
	}
	return count, meaning
}

// settleReferenceList freezes what a list means: as the spec says, or else the task that is scored again, or else the
// sets. Where no reference is a list it freezes nothing, so that the choice cannot make two equal tasks differ.
func (c *checker) settleReferenceList() {
	if err := c.spec.ReferenceList.Check(); err != nil {
		c.problems.Nest("", err)
		return
	}
	count, meaning := ListedReferences(c.frozen, c.catalog)
	if source := c.catalog.Source; source != nil && source.Frozen != nil {
		meaning = cmp.Or(source.Frozen.ReferenceList, meaning)
	}
	if count > 0 {
		c.frozen.ReferenceList = cmp.Or(c.spec.ReferenceList, meaning)
	}
}

// requireReferenceList refuses a task whose scores depend on what a list means while nobody has said.
func (c *checker) requireReferenceList() {
	count, _ := ListedReferences(c.frozen, c.catalog)
	if count == 0 || c.frozen.ReferenceList != "" || c.spec.ReferenceList != "" {
		return
	}
	scope, judge := scopeOf(c.frozen), c.frozen.Judge
	if judge != nil && score.PairwiseUsesReferenceList(*judge, scope) ||
		slices.ContainsFunc(c.frozen.Scorers, func(s eval.Scorer) bool { return score.UsesReferenceList(s, scope) }) {
		column := c.frozen.Roles.Reference
		c.problems = append(c.problems, eval.Problem{
			Field: "reference_list",
			Message: text.New("The column “%s” holds lists, and the scores depend on what they mean. Say whether any one "+
				"item is a right answer (reference_list: any), or the whole list is one answer (reference_list: whole).", column),
			InForm: text.New("The column “%s” holds lists, and the scores depend on what they mean. Choose one.", column),
		})
	}
}
