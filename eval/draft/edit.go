package draft

import (
	"cmp"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/python"
	"assay/eval/score"
)

// Edit applies a button of the form. It returns the path of the field to go to, or "" to stay.
func (d *Draft) Edit(verb, path, argument string) (focus string) {
	form := &d.Form
	switch verb {
	case "add-set":
		form.Sets = uniqueInOrder(append(form.Sets, argument))
	case "add-scorer":
		if kind := score.KindOf(eval.ScorerKind(argument)); kind.Name != "" {
			focus = ScorerPath(len(form.Scorers))
			form.Scorers = append(form.Scorers, d.newScorer(kind))
		}
	case "remove-scorer":
		form.Scorers, focus = withoutPath(form.Scorers, path, ScorerPath), "scorers"
	case "remove-rule":
		focus, _, _ = strings.Cut(path, ".")
		if scorer := form.Scorer(focus); scorer != nil {
			scorer.Rules = withoutPath(scorer.Rules, path, func(i int) string { return RulePath(focus, i) })
		}
	case "add-variant":
		focus = VariantPath(len(form.Compare.Variants))
		form.Compare.Variants = append(form.Compare.Variants, newVariant())
	case "remove-variant":
		form.Compare.Variants, focus = withoutPath(form.Compare.Variants, path, VariantPath), "compare.mode"
		if len(form.Compare.Variants) == 0 {
			form.Compare.Mode = CompareNothing
		}
	default:
		if scorer := form.Scorer(path); scorer != nil {
			return d.editScorer(scorer, verb, path, argument)
		}
	}
	return focus
}

func (d *Draft) editScorer(scorer *ScorerForm, verb, path, argument string) (focus string) {
	switch verb {
	case "add-rule":
		focus = RulePath(path, len(scorer.Rules))
		scorer.Rules = append(scorer.Rules, RuleForm{Op: score.UsualOp})
	case "ignore-references":
		scorer.Text["references"], focus = eval.ReferencesIgnore, path+".references"
	case "use-template":
		if template, ok := d.Template(argument, path == PairwisePath); ok {
			if template.Name != scorer.Text["template"] {
				scorer.Suggest(freeScorerName(&d.Form, template.Name))
			}
			if scorer.use(template); !scorer.HasScale() {
				focus = path + ".verdict" // opens the fold that holds its categories or checklist
			}
		}
	case "use-example":
		if i := slices.IndexFunc(python.Examples, func(e python.Example) bool { return e.Name == argument }); i >= 0 {
			scorer.Text["code"] = python.Examples[i].Code
		}
	}
	return focus
}

// newScorer returns a scorer of a kind, ready to run where it can be.
func (d *Draft) newScorer(kind score.Kind) ScorerForm {
	var spec eval.Scorer
	if kind.Start != nil {
		spec = kind.Start(d.Scope, d.Spec.Scorers)
	}
	spec.Kind = kind.Name
	if kind.Judges() {
		spec.Model = d.usualModel()
	} else if kind.Embeds {
		spec.Model = d.usualEmbeddingModel()
	}
	form := formFiller{d}.scorer(ScorerPath(len(d.Form.Scorers)), spec)
	if kind.OnlyOnce.IsZero() {
		form.SuggestedName = Suggestion(freeScorerName(&d.Form, cmp.Or(spec.Name, string(kind.Name))))
	}
	return form
}

// withoutPath removes the entry of a list that has a path.
func withoutPath[T any](list []T, path string, pathOf func(int) string) []T {
	for i := range list {
		if pathOf(i) == path {
			return slices.Delete(list, i, i+1)
		}
	}
	return list
}
