package score

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// PairwiseUsesReferenceList is UsesReferenceList for a checked pairwise judge.
func PairwiseUsesReferenceList(spec eval.PairwiseJudge, scope eval.Scope) bool {
	return usesReference(spec.Prompt, pairScope(scope))
}

func usesReference(text string, scope eval.Scope) bool {
	template, err := eval.ParseTemplate(text, scope)
	return err == nil && template.Uses(eval.VarReference)
}

var errNoReference = text.Errorf("This row's reference is blank, so there is nothing to compare the output with.")

// checkReference fails on a row that lacks a reference which the template needs.
func checkReference(template *eval.Template, c eval.Case) error {
	if template.Uses(eval.VarReference) && len(acceptableAnswers(c.Row)) == 0 {
		return errNoReference
	}
	return nil
}

// acceptableAnswers returns every spelling of every right answer. It returns none if the reference is blank,
// or is an empty list of them.
func acceptableAnswers(row eval.Row) []string {
	cell := row.Reference()
	if row.Header.ReferenceList == eval.ReferenceAny {
		if items, ok := listItems(cell); ok {
			return slices.Concat(items...)
		}
	}
	if eval.Blank(cell) {
		return nil
	}
	return []string{cell}
}

// eachAnswer returns the case once for each acceptable answer, with that answer as its reference.
func eachAnswer(template *eval.Template, c eval.Case) ([]eval.Case, error) {
	if !template.Uses(eval.VarReference) || c.Row.Header.ReferenceList != eval.ReferenceAny {
		return []eval.Case{c}, checkReference(template, c)
	}
	var cases []eval.Case
	for _, answer := range acceptableAnswers(c.Row) {
		cases = append(cases, withReference(c, answer))
	}
	if cases == nil {
		return nil, errNoReference
	}
	return cases, nil
}

func withReference(c eval.Case, reference string) eval.Case {
	c.Row.Cells = slices.Clone(c.Row.Cells)
	c.Row.Cells[c.Row.Header.Index(c.Row.Header.Roles.Reference)] = reference
	return c
}

// asWritten returns a case whose reference is its cell, even if that is a list of acceptable answers.
func asWritten(c eval.Case) eval.Case {
	header := *c.Row.Header
	header.ReferenceList, c.Row.Header = "", &header
	return c
}

// wholeItems returns the items of a value that is the row's reference, where that is a list and one answer.
func wholeItems(c eval.Case, value string) []item {
	if c.Row.Header.ReferenceList != eval.ReferenceWhole || value != c.Row.Reference() {
		return nil
	}
	items, _ := listItems(value)
	return items
}
