package web

import (
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/python"
	"assay/jobs"
	"assay/views/wizard"
)

// editWizard applies the button that was pressed, if any, and shows the form again. It stores nothing.
func (s *Server) editWizard(r *request, w *wizard.Wizard) error {
	verb, rest, _ := strings.Cut(r.FormValue("do"), " ")
	path, argument, _ := strings.Cut(rest, " ")
	editForm(w, verb, path, argument)
	if err := applyDefaults(r, w); err != nil {
		return err
	}
	if verb != "next" {
		return s.showWizard(r, w, nil)
	}
	if err := s.reviewWizard(r, w); err != nil {
		return err
	}
	inFirstStep := slices.DeleteFunc(w.Problems, func(p eval.Problem) bool { return strings.HasPrefix(p.Field, "compare") })
	if len(inFirstStep) > 0 {
		w.Form.Attempted = true
	} else {
		w.Form.Step, w.Focus = 2, "step-2"
	}
	return s.showWizard(r, w, inFirstStep.Err())
}

func editForm(w *wizard.Wizard, verb, path, argument string) {
	form := &w.Form
	switch verb {
	case "add-set":
		// The sample is ticked for a newcomer only for want of another set, and its columns would clash.
		form.Sets = slices.DeleteFunc(form.Sets, func(name string) bool { return name == jobs.SampleSetName })
		form.Sets = uniqueInOrder(append(form.Sets, argument))
	case "add-scorer":
		if scorer, ok := w.NewScorer(eval.ScorerKind(argument)); ok {
			w.Focus = wizard.ScorerPath(len(form.Scorers))
			scorer.Suggest(freeScorerName(form, scorer.Name))
			form.Scorers = append(form.Scorers, scorer)
		}
	case "remove-scorer":
		form.Scorers, w.Focus = withoutPath(form.Scorers, path, wizard.ScorerPath), "scorers"
	case "remove-rule":
		w.Focus, _, _ = strings.Cut(path, ".")
		if scorer := form.Scorer(w.Focus); scorer != nil {
			scorer.Rules = withoutPath(scorer.Rules, path, func(i int) string { return wizard.RulePath(w.Focus, i) })
		}
	case "add-variant":
		w.Focus = wizard.VariantPath(len(form.Compare.Variants))
		form.Compare.Variants = append(form.Compare.Variants, newVariant())
	case "remove-variant":
		form.Compare.Variants, w.Focus = withoutPath(form.Compare.Variants, path, wizard.VariantPath), "compare.mode"
		if len(form.Compare.Variants) == 0 {
			form.Compare.Mode = wizard.CompareNothing
		}
	default:
		if scorer := form.Scorer(path); scorer != nil {
			editScorer(w, scorer, verb, path, argument)
		}
	}
}

func editScorer(w *wizard.Wizard, scorer *wizard.ScorerForm, verb, path, argument string) {
	switch verb {
	case "add-rule":
		w.Focus = wizard.RulePath(path, len(scorer.Rules))
		scorer.Rules = append(scorer.Rules, wizard.RuleForm{Op: "contains_word"})
	case "ignore-references":
		scorer.References, w.Focus = eval.ReferencesIgnore, path+".references"
	case "use-template":
		if template, ok := w.Template(argument, path == wizard.PairwisePath); ok {
			if template.Name != scorer.Template {
				scorer.Suggest(freeScorerName(&w.Form, template.Name))
			}
			scorer.Use(template)
		}
	case "use-example":
		if i := slices.IndexFunc(python.Examples, func(e python.Example) bool { return e.Name == argument }); i >= 0 {
			scorer.Code = python.Examples[i].Code
		}
	}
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
