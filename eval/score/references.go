package score

import (
	"slices"
	"strings"

	"assay/eval"
)

// pythonAnswers is the key under which a Python scorer finds the row's acceptable answers.
const pythonAnswers = "acceptable_answers"

// UsesReferenceList reports whether a checked scorer's result can depend on what a reference that is a list means.
func UsesReferenceList(spec eval.Scorer, scope eval.Scope) bool {
	scope.Output, scope.Pair = true, false
	switch spec.Kind {
	case eval.ScorerJudge:
		return usesReference(spec.Prompt, scope)
	case eval.ScorerRAG:
		return spec.References == ""
	case eval.ScorerPython:
		return strings.Contains(spec.Code, pythonAnswers)
	}
	return slices.ContainsFunc(spec.Rules, func(r eval.Rule) bool {
		// A rule that takes a list reads its value as one, and says itself whether one item or all are needed.
		if op, _ := FindOp(r.Op); op.Takes("values") {
			return usesReference(strings.Join(r.Values, "\n"), scope)
		}
		return usesReference(r.Value, scope)
	})
}

// PairwiseUsesReferenceList is UsesReferenceList for a checked pairwise judge.
func PairwiseUsesReferenceList(spec eval.PairwiseJudge, scope eval.Scope) bool {
	return usesReference(spec.Prompt, pairScope(scope))
}

func usesReference(text string, scope eval.Scope) bool {
	template, err := eval.ParseTemplate(text, scope)
	return err == nil && template.Uses(eval.VarReference)
}
