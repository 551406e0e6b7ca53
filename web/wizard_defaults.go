package web

import (
	"cmp"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/store"
	"assay/views/wizard"
)

const untitledTask = "New task"

// applyDefaults fills in the choices that have an obvious answer and have not been made, and renews suggested names.
func applyDefaults(r *request, w *wizard.Wizard) error {
	form := &w.Form
	readWizard(w)
	if form.App.From == "" && form.SourceID == 0 && len(form.Sets) > 0 {
		if w.Scope.Header.Roles.Output != "" {
			form.App.From = wizard.FromRecorded
		} else if apps := w.Catalog.Applications; len(apps) == 1 {
			form.App.From = wizard.FromSaved + apps[0].Name
		}
		readWizard(w)
	}
	if form.Compare.Mode != wizard.CompareNothing && len(form.Compare.Variants) == 0 {
		form.Compare.Variants = []wizard.VariantForm{newVariant()}
	}
	prepareVariants(w)
	preparePairwise(w)
	if !form.Following() {
		return nil
	}
	name, err := r.workspace.FreeTaskName(r.ctx, suggestedTaskName(w.Spec))
	form.Suggest(name)
	return err
}

func suggestedTaskName(spec eval.Spec) string {
	sets := strings.Join(spec.Sets, ", ")
	if sets != "" && spec.App.Name != "" {
		return spec.App.Name + " on " + sets
	}
	return cmp.Or(sets, spec.App.Name, untitledTask)
}

func newVariant() wizard.VariantForm {
	return wizard.VariantForm{SuggestedName: wizard.Suggestion("B")}
}

// prepareVariants gives each variant what the mode needs to start from, and names it after what it changes.
func prepareVariants(w *wizard.Wizard) {
	compare, baseline := &w.Form.Compare, w.Baseline()
	names, models := []string{eval.BaselineName}, []string{baseline.Model}
	for _, variant := range compare.Variants {
		models = append(models, variant.App.Model)
		if !variant.Following() {
			names = append(names, variant.Name)
		}
	}
	for i := range compare.Variants {
		variant, name := &compare.Variants[i], ""
		switch app := &variant.App; compare.Mode {
		case wizard.CompareModels:
			unused := slices.DeleteFunc(slices.Clone(w.Catalog.Models), func(m eval.Model) bool {
				return slices.Contains(models, m.Name)
			})
			if app.Model == "" && len(unused) == 1 {
				app.Model, models = unused[0].Name, append(models, unused[0].Name)
			}
			name = app.Model
		case wizard.ComparePrompts:
			if !variant.Prompted {
				app.System, app.Prompt = cmp.Or(app.System, baseline.System), cmp.Or(app.Prompt, baseline.Prompt)
				variant.Prompted = true
			}
		case wizard.CompareApplications:
			if app.From == "" && w.Form.App.From == wizard.FromRecorded {
				app.From = wizard.FromRecorded
			}
			if saved, ok := strings.CutPrefix(app.From, wizard.FromSaved); ok {
				name = saved
			} else if app.From == wizard.FromRecorded {
				name = app.Column
			}
		}
		variant.Suggest(freeName(cmp.Or(name, string(rune('B'+i))), names))
		names = append(names, variant.Name)
	}
}

// preparePairwise keeps the pairwise judge ready to be switched on, and writes out the prompt that it uses by default.
func preparePairwise(w *wizard.Wizard) {
	judge := &w.Form.Compare.Judge
	if judge.Prompt == "" && judge.Template == "" {
		template, _ := w.Template(score.DefaultPairwise, true)
		judge.Use(template)
	}
	if !w.Form.Compare.Judged {
		judge.Model = cmp.Or(judge.Model, w.UsualModel())
	}
}

func freeScorerName(form *wizard.Form, name string) string {
	var taken []string
	for _, scorer := range form.Scorers {
		taken = append(taken, scorer.Name)
	}
	return freeName(name, taken)
}

// freeName numbers a name until it is none of those taken.
func freeName(name string, taken []string) string {
	for n := 1; ; n++ {
		candidate := store.NumberedName(name, n)
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, candidate) }) {
			return candidate
		}
	}
}
