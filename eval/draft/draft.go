// Package draft turns the wizard's form into a spec and a spec into the form, and applies the form's buttons.
package draft

import (
	"slices"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/score"
)

// Draft is a form, with what it can refer to and the spec that it describes.
type Draft struct {
	Form Form
	// Catalog holds all of the workspace's sets.
	Catalog plan.Catalog
	// Spec and Scope are set by Read.
	Spec  eval.Spec
	Scope eval.Scope
}

// New reads a form.
func New(form Form, catalog plan.Catalog) *Draft {
	d := &Draft{Form: form, Catalog: catalog}
	d.Form.Sets = uniqueInOrder(form.Sets)
	if form.Compare.Judge.Text == nil {
		d.Form.Compare.Judge.Text = Text{}
	}
	d.Read()
	return d
}

// Baseline returns the baseline's application, as far as the form tells.
func (d *Draft) Baseline() eval.App { return WholeApp(d.Spec.App, d.Catalog.Applications) }

// WholeApp lays an application's own fields over the saved one that it names, if any.
func WholeApp(app eval.App, saved []eval.App) eval.App {
	if i := slices.IndexFunc(saved, func(a eval.App) bool { return a.Name == app.Name }); i >= 0 {
		app = saved[i].With(app, nil)
	}
	if app.Kind == "" && (app.Model != "" || app.System != "" || app.Prompt != "") {
		app.Kind = eval.AppPrompt
	}
	return app
}

// Templates lists the workspace's own templates, then Assay's, for a judge or for the pairwise judge.
func (d *Draft) Templates(pairwise bool) []eval.JudgeTemplate {
	all := slices.Concat(d.Catalog.Templates, score.Templates())
	return slices.DeleteFunc(all, func(t eval.JudgeTemplate) bool { return t.Pairwise != pairwise })
}

// Template finds one of Templates by name.
func (d *Draft) Template(name string, pairwise bool) (eval.JudgeTemplate, bool) {
	for _, t := range d.Templates(pairwise) {
		if t.Name == name {
			return t, true
		}
	}
	return eval.JudgeTemplate{}, false
}

// usualModel returns the model to preselect for a judge: one that already judges, or else the only one.
func (d *Draft) usualModel() string {
	for _, scorer := range d.Form.Scorers {
		if model := scorer.Text["model"]; model != "" && !score.KindOf(scorer.Kind).Embeds {
			return model
		}
	}
	chatModels := slices.DeleteFunc(slices.Clone(d.Catalog.Models), func(m eval.Model) bool {
		return slices.ContainsFunc(d.Catalog.KnowledgeBases, func(k eval.KnowledgeBase) bool { return k.EmbeddingModel == m.Name })
	})
	if len(chatModels) == 1 {
		return chatModels[0].Name
	}
	return ""
}

// usualEmbeddingModel returns one that a knowledge base uses, which is the only sign that a model embeds.
func (d *Draft) usualEmbeddingModel() string {
	for _, base := range d.Catalog.KnowledgeBases {
		if base.EmbeddingModel != "" {
			return base.EmbeddingModel
		}
	}
	return ""
}

func uniqueInOrder(names []string) (unique []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], unique = true, append(unique, name)
		}
	}
	return unique
}
