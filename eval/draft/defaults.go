package draft

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// Blank returns the form of a new task.
func Blank(ctx context.Context) Form {
	return Form{SuggestedName: Suggestion(TaskName(ctx, eval.Spec{})), Sample: "100", Language: text.LanguageOf(ctx).Stored()}
}

// ApplyDefaults fills in the choices that have an obvious answer and have not been made, and renews the variants' names.
func (d *Draft) ApplyDefaults() {
	form := &d.Form
	d.prepareChecklists()
	d.Read()
	if form.App.From == "" && form.SourceID == 0 && len(form.Sets) > 0 {
		if roles := d.Scope.Header.Roles; roles.Output != "" || roles.ToolCalls != "" {
			form.App.From = FromRecorded
		} else if apps := d.Catalog.Applications; len(apps) == 1 {
			form.App.From = FromSaved + apps[0].Name
		}
		d.Read()
	}
	if form.Compare.Mode != CompareNothing && len(form.Compare.Variants) == 0 {
		form.Compare.Variants = []VariantForm{newVariant()}
	}
	d.prepareVariants()
	d.preparePairwise()
}

// TaskName suggests a name for a task, after its application and its sets.
func TaskName(ctx context.Context, spec eval.Spec) string {
	sets := text.Commas(spec.Sets).In(ctx)
	if sets != "" && spec.App.Name != "" {
		return text.T(ctx, "%s on %s", spec.App.Name, sets)
	}
	return cmp.Or(sets, spec.App.Name, text.T(ctx, "New task"))
}

func newVariant() VariantForm {
	return VariantForm{SuggestedName: Suggestion("B")}
}

// prepareVariants gives each variant what the mode needs to start from, and names it after what it changes.
func (d *Draft) prepareVariants() {
	compare, baseline := &d.Form.Compare, d.Baseline()
	names, models := []string{eval.BaselineName}, []string{baseline.Model}
	for _, variant := range compare.Variants {
		models = append(models, variant.App.Model)
		if !variant.Following() {
			names = append(names, variant.Name)
		}
	}
	for i := range compare.Variants {
		variant, name := &compare.Variants[i], ""
		app := &variant.App
		if compare.Varies("prompt") && !variant.Prompted {
			app.System, app.Prompt = cmp.Or(app.System, baseline.System), cmp.Or(app.Prompt, baseline.Prompt)
			variant.Prompted = true
		}
		switch compare.Mode {
		case CompareModels:
			unused := slices.DeleteFunc(slices.Clone(d.Catalog.Models), func(m eval.Model) bool {
				return slices.Contains(models, m.Name)
			})
			if app.Model == "" && len(unused) == 1 {
				app.Model, models = unused[0].Name, append(models, unused[0].Name)
			}
			name = app.Model
		case CompareRetrieval:
			name = app.Knowledge.suggestedName()
		case CompareApplications:
			if app.From == "" && d.Form.App.From == FromRecorded {
				app.From = FromRecorded
			}
			if saved, ok := strings.CutPrefix(app.From, FromSaved); ok {
				name = saved
			} else if app.From == FromRecorded {
				name = cmp.Or(app.Column, app.ToolCallsColumn)
			}
		}
		variant.Suggest(freeName(cmp.Or(name, string(rune('B'+i))), names))
		names = append(names, variant.Name)
	}
}

// preparePairwise keeps the pairwise judge ready to be switched on, and writes out the prompt that it uses by default.
func (d *Draft) preparePairwise() {
	judge := &d.Form.Compare.Judge
	if judge.Text["prompt"] == "" && judge.Text["template"] == "" {
		template, _ := d.Template(score.DefaultPairwise, true)
		judge.use(template)
	}
	if !d.Form.Compare.Judged {
		judge.Text["model"] = cmp.Or(judge.Text["model"], d.usualModel())
	}
}

func freeScorerName(form *Form, name string) string {
	var taken []string
	for _, scorer := range form.Scorers {
		taken = append(taken, scorer.Name)
	}
	return freeName(name, taken)
}

// freeName numbers a name until it is none of those taken.
func freeName(name string, taken []string) string {
	for n := 1; ; n++ {
		candidate := eval.NumberedName(name, n)
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, candidate) }) {
			return candidate
		}
	}
}
