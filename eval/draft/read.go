package draft

import (
	"cmp"
	"encoding/json"
	"strings"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/text"
)

// specReader turns the wizard's form into a spec. It judges nothing: what it cannot read goes into Spec.Unread.
type specReader struct {
	*Draft
	Numbers
}

// Read sets the spec and the scope from the form.
func (d *Draft) Read() {
	form, read := d.Form, &specReader{Draft: d}
	d.Spec = eval.Spec{
		Name: strings.TrimSpace(form.Name), Primary: form.Primary, Breakdown: form.Breakdown, Labels: read.labels(),
		ReferenceList: form.ReferenceList, Language: form.Language,
		Cap: eval.Cap{Cost: read.Amount("cap.cost", form.Cap.Cost), Tokens: read.Count("cap.tokens", form.Cap.Tokens)},
	}
	read.outputs()
	for i, scorer := range form.Scorers {
		d.Spec.Scorers = append(d.Spec.Scorers, read.scorer(ScorerPath(i), scorer))
	}
	if form.Compare.Judged && (form.SourceID != 0 || form.Compare.Mode != CompareNothing) {
		judge := read.scorer(PairwisePath, form.Compare.Judge)
		d.Spec.Compare.Judge = &eval.PairwiseJudge{
			Model: judge.Model, Params: judge.Params, Prompt: judge.Prompt, Template: judge.Template,
		}
	}
	d.Spec.Unread = read.Unread

	var known bool
	if d.Scope, known = plan.Scope(d.Spec, d.Catalog); !known {
		d.Scope.Header = eval.NewHeader(nil, eval.Roles{Reference: eval.VarReference})
	}
}

// outputs reads the rows and the variants. A re-score records its source's, so that its spec stands without it.
func (r *specReader) outputs() {
	spec, form := &r.Spec, r.Form
	if source := r.Catalog.Source; source != nil {
		from, _ := WithSavedModels(source.Spec, r.Catalog.Models)
		spec.KeepOutputsOf(from)
		return
	}
	spec.Sets, spec.App = form.Sets, r.app("app", form.App).App
	if form.Sampled {
		spec.Sample, spec.Seed = int(r.Count("sample", form.Sample)), r.whole("seed", form.Seed)
		if strings.TrimSpace(form.Sample) == "" {
			r.refuse("sample", "", text.New("Enter how many rows to draw."))
		}
	}
	if strings.TrimSpace(form.Repeats) != "" {
		spec.Repeats = new(int(r.whole("repeats", form.Repeats)))
	}
	if form.Compare.Mode != CompareNothing {
		for i, variant := range form.Compare.Variants {
			spec.Compare.Variants = append(spec.Compare.Variants, r.variant(VariantPath(i), variant))
		}
		if form.Compare.Mode != r.narrowestMode() && len(spec.Compare.Variants) > 0 {
			spec.Compare.Mode = form.Compare.Mode
		}
	}
}

func (r *specReader) labels() (labels map[string]string) {
	for _, label := range r.Form.Labels {
		if label.Column != "" {
			if labels == nil {
				labels = map[string]string{}
			}
			labels[label.Metric] = label.Column
		}
	}
	return labels
}

// appSettings is the text of an application's other settings.
type appSettings struct {
	eval.App
	Clear []string `json:"clear,omitempty"`
}

func (r *specReader) app(path string, form AppForm) eval.Variant {
	switch form.From {
	case FromRecorded:
		return eval.Variant{App: eval.App{
			Kind: eval.AppRecorded, Column: form.Column, PassagesColumn: form.PassagesColumn, ToolCallsColumn: form.ToolCallsColumn,
		}}
	case FromOwn:
		var settings appSettings
		decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(form.Settings), "{}")))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&settings); err != nil || decoder.More() {
			r.refuse(path+".settings", form.Settings, text.New("Write the settings as one JSON object, with an application’s keys."))
		}
		app := settings.With(eval.App{Model: form.Model, System: form.System, Prompt: form.Prompt}, nil)
		return eval.Variant{App: app, Clear: settings.Clear}
	}
	return eval.Variant{App: eval.App{Name: strings.TrimPrefix(form.From, FromSaved)}}
}

func (r *specReader) variant(path string, form VariantForm) (variant eval.Variant) {
	compare := r.Form.Compare
	if modeKeys[compare.Mode] == nil {
		variant = r.app(path+".app", form.App)
	}
	if compare.Varies("model") {
		variant.App.Model = form.App.Model
	}
	if compare.Varies("knowledge") {
		variant.App.Knowledge = r.knowledge(path+".app.knowledge", form.App.Knowledge)
	}
	if compare.Varies("prompt") {
		change := func(key, text, baseline string) string {
			if text == baseline {
				return ""
			}
			if text == "" {
				variant.Clear = append(variant.Clear, key)
			}
			return text
		}
		baseline := r.Baseline()
		variant.App.System = change("system", form.App.System, baseline.System)
		variant.App.Prompt = change("prompt", form.App.Prompt, baseline.Prompt)
	}
	variant.Name = strings.TrimSpace(form.Name)
	return variant
}
