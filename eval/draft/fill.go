package draft

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/text"
)

// formFiller turns a spec into the wizard's form. It is the inverse of specReader.
type formFiller struct{ *Draft }

// Fill puts a spec in the form.
func (d *Draft) Fill(spec eval.Spec) {
	d.Spec = spec
	form, fill := &d.Form, formFiller{d}
	form.Name, form.Sets, form.Primary, form.Breakdown = spec.Name, uniqueInOrder(spec.Sets), spec.Primary, spec.Breakdown
	form.ReferenceList, form.Language = spec.ReferenceList, text.LanguageOrEnglish(spec.Language).Stored()
	form.Sample, form.Seed = fill.whole("sample", int64(spec.Sample)), fill.whole("seed", spec.Seed)
	form.Sampled = spec.Sample != 0 || slices.ContainsFunc(spec.Unread, func(u eval.Unread) bool { return u.Field == "sample" })
	if spec.Repeats != nil {
		form.Repeats = fill.typed("repeats", strconv.Itoa(*spec.Repeats))
	}
	form.App = fill.app("app", eval.Variant{App: spec.App}, true)
	form.Cap.Cost = fill.typed("cap.cost", NumberValue(spec.Cap.Cost))
	form.Cap.Tokens = fill.whole("cap.tokens", spec.Cap.Tokens)
	for i, scorer := range spec.Scorers {
		form.Scorers = append(form.Scorers, fill.scorer(ScorerPath(i), scorer))
	}
	for _, metric := range slices.Sorted(maps.Keys(spec.Labels)) {
		form.Labels = append(form.Labels, LabelForm{Metric: metric, Column: spec.Labels[metric]})
	}
	form.Compare.Mode = d.savedMode()
	for i, variant := range spec.Compare.Variants {
		form.Compare.Variants = append(form.Compare.Variants, fill.variant(VariantPath(i), variant))
	}
	if judge := spec.Compare.Judge; judge != nil {
		form.Compare.Judged = true
		form.Compare.Judge = fill.scorer(PairwisePath, eval.Scorer{
			Model: judge.Model, Params: judge.Params, Prompt: judge.Prompt, Template: judge.Template,
		})
	}
	d.preparePairwise()
}

// typed returns what the author typed in a field that could not be read, or else value.
func (f formFiller) typed(path, value string) string {
	for _, unread := range f.Spec.Unread {
		if unread.Field == path {
			return unread.Text
		}
	}
	return value
}

func (f formFiller) whole(path string, number int64) string {
	if number == 0 {
		return f.typed(path, "")
	}
	return f.typed(path, strconv.FormatInt(number, 10))
}

// changesOnly reports whether a variant changes nothing but some keys.
func changesOnly(variant eval.Variant, keys ...string) bool {
	return reflect.DeepEqual(variant.App.With(eval.App{}, keys), eval.App{}) &&
		!slices.ContainsFunc(variant.Clear, func(key string) bool { return !slices.Contains(keys, key) })
}

func (f formFiller) variant(path string, variant eval.Variant) VariantForm {
	form, compare := VariantForm{SuggestedName: SuggestedName{Name: variant.Name}}, f.Form.Compare
	if modeKeys[compare.Mode] == nil {
		form.App = f.app(path+".app", variant, f.Form.App.From == FromRecorded)
		return form
	}
	form.App.Model, form.App.Knowledge = variant.App.Model, f.knowledge(path+".app.knowledge", variant.App.Knowledge)
	if compare.Varies("prompt") {
		whole := f.Baseline().With(variant.App, variant.Clear)
		form.App.System, form.App.Prompt, form.Prompted = whole.System, whole.Prompt, true
	}
	return form
}

// app describes an application. impliedRecorded says that columns alone make a recorded one.
func (f formFiller) app(path string, variant eval.Variant, impliedRecorded bool) AppForm {
	app := variant.App
	app.ID, app.HasSecrets = 0, false
	variant.App = app
	recorded := app.Kind == eval.AppRecorded || app.Kind == "" && impliedRecorded
	if f.typed(path+".settings", "") == "" {
		switch {
		case changesOnly(variant) && variant.Clear == nil:
			return AppForm{}
		case changesOnly(variant, "name") && variant.Clear == nil:
			return AppForm{From: FromSaved + app.Name}
		case changesOnly(variant, "kind", "column", "passages_column", "tool_calls_column") && variant.Clear == nil && recorded:
			return AppForm{From: FromRecorded, Column: app.Column, PassagesColumn: app.PassagesColumn, ToolCallsColumn: app.ToolCallsColumn}
		}
	}
	rest := appSettings{App: app.With(eval.App{}, []string{"model", "system", "prompt"}), Clear: variant.Clear}
	return AppForm{
		From: FromOwn, Model: app.Model, System: app.System, Prompt: app.Prompt,
		Settings: f.typed(path+".settings", JSONValue(rest)),
	}
}

// WithSavedModels takes a task file's own models out of its spec, since only the command line can use them.
// A saved model stands in only if it has the same name and would be asked in the same way. Any other reference is
// made one that no model answers to, so that the task cannot start until someone has chosen.
func WithSavedModels(spec eval.Spec, saved []eval.Model) (_ eval.Spec, notes []text.Message) {
	own := spec.Models
	spec.Models = nil
	for _, name := range slices.Sorted(maps.Keys(own)) {
		model := own[name]
		if slices.ContainsFunc(saved, func(m eval.Model) bool {
			return m.Name == name && m.BaseURL == model.BaseURL && m.Model == model.Model &&
				reflect.DeepEqual(m.Parameters(), model.Parameters())
		}) {
			continue
		}
		eval.Rename{Of: eval.RenameModel, From: name, To: name + " (task file)"}.InSpec(&spec)
		notes = append(notes, text.New("The task file defined its own model “%s”: %s at %s. "+
			"Where this task would call it, choose a saved model.", name, model.Model, eval.Origin(model.BaseURL)))
	}
	return spec, notes
}
