package plan

import (
	"cmp"
	"maps"
	"slices"

	"assay/eval"
	"assay/eval/app"
)

// updater lays the workspace's present models and applications over a started task's frozen spec.
type updater struct {
	task    eval.Task
	catalog Catalog
	now     *eval.Frozen
}

// Update returns a copy of a started task's frozen spec with its saved models and applications as they are now.
// What has been deleted stays as it was frozen, unless something of its name has been added again. Knowledge bases
// keep their versions, and models that nothing uses any more stay in. An application that no longer fits the task
// stays too, and problems has the reason under its variant's name.
func Update(task eval.Task, catalog Catalog) (now *eval.Frozen, problems eval.Problems) {
	then := task.Frozen
	now = new(*then)
	now.Models, now.Variants, now.Scorers = maps.Clone(then.Models), slices.Clone(then.Variants), slices.Clone(then.Scorers)
	u := updater{task: task, catalog: catalog, now: now}
	for key, old := range then.Models {
		if model, ok := SavedModel(catalog.Models, key, old); ok {
			now.Models[key] = model
		}
	}
	// The spec follows renames, so it has each model's present name. Its scorers are in the frozen order.
	for i, scorer := range then.Scorers {
		now.Scorers[i].Model = u.modelKey(task.Spec.Scorers[i].Model, scorer.Model)
	}
	if then.Judge != nil {
		now.Judge = new(*then.Judge)
		now.Judge.Model = u.modelKey(task.Spec.Compare.Judge.Model, then.Judge.Model)
	}
	if task.SourceID == 0 {
		problems = u.updateVariants()
	}
	return now, problems
}

// SavedModel finds the saved model behind one that a task froze under a name: the same record, or else one that has
// been added under that name since it was deleted. A task file's own model has none.
func SavedModel(saved []eval.Model, name string, frozen eval.Model) (eval.Model, bool) {
	if model, ok := find(saved, func(m eval.Model) bool { return m.ID == frozen.ID }); ok || frozen.ID == 0 {
		return model, ok
	}
	return find(saved, func(m eval.Model) bool { return m.Name == name })
}

// SavedApp finds the saved application behind a started task's variant, as SavedModel does.
func SavedApp(saved []eval.App, task eval.Task, variant int) (eval.App, bool) {
	name := cmp.Or(givenVariant(task.Spec, variant).App.Name, task.Spec.App.Name)
	return find(saved, func(a eval.App) bool { return task.Frozen.Variants[variant].App.ID != 0 && a.Name == name })
}

// givenVariant returns what a spec says of a variant, of which the baseline is the first.
func givenVariant(spec eval.Spec, variant int) eval.Variant {
	if variant == 0 || variant > len(spec.Compare.Variants) {
		return eval.Variant{App: spec.App}
	}
	return spec.Compare.Variants[variant-1]
}

// modelKey returns the key in the frozen spec of the model that now has a name, adding the model if it is new to the
// task. If no model has the name, it returns the key that was used before.
func (u updater) modelKey(name, before string) string {
	if name == "" {
		return ""
	}
	if u.now.Models[before].Name == name {
		return before
	}
	model, saved := find(u.catalog.Models, func(m eval.Model) bool { return m.Name == name })
	if !saved {
		return before
	}
	for key := name; ; key += " (new)" {
		if held, taken := u.now.Models[key]; !taken || held.ID == model.ID {
			u.now.Models[key] = model
			return key
		}
	}
}

func (u updater) updateVariants() (problems eval.Problems) {
	if u.now.Models == nil {
		u.now.Models = map[string]eval.Model{}
	}
	var baseline eval.App
	for i, old := range u.task.Frozen.Variants {
		c := &checker{catalog: u.catalog}
		whole := old.App
		if _, saved := SavedApp(u.catalog.Applications, u.task, i); saved || old.App.ID == 0 {
			whole, _ = c.withSaved("", baseline, givenVariant(u.task.Spec, i))
		}
		if i == 0 {
			baseline = whole
			baseline.Kind = old.App.Kind
		}
		updated, err := u.updateApp(old.App, whole)
		if c.problems.Nest("", err); c.problems != nil {
			problems.Add(old.Name, "%s", c.problems[0].Message)
		} else {
			u.now.Variants[i].App = updated
		}
	}
	return problems
}

// updateApp checks that an application as it is now can finish the work that it began as old.
func (u updater) updateApp(old, spec eval.App) (eval.App, error) {
	header := u.now.Header()
	spec, err := app.Check(spec, header)
	switch {
	case err != nil:
		return spec, err
	case spec.Kind != old.Kind:
		return spec, eval.Invalid("", "It has become another kind of application.")
	case app.HasPassages(old, header) && !app.HasPassages(spec, header):
		return spec, eval.Invalid("", "It gives no passages any more, unlike the task's other outputs.")
	}
	spec.Model = u.modelKey(spec.Model, old.Model)
	if spec.Knowledge != nil {
		k, before := *spec.Knowledge, cmp.Or(old.Knowledge, &eval.Knowledge{})
		base, saved := find(u.catalog.KnowledgeBases, func(b eval.KnowledgeBase) bool { return b.Name == k.Name })
		if !saved {
			base.EmbeddingModel = before.EmbeddingModel
		}
		if !saved && before.Version == 0 {
			return spec, eval.Invalid("", "There is no knowledge base named “%s”.", k.Name)
		}
		k.Version, k.EmbeddingModel = before.Version, u.modelKey(cmp.Or(k.EmbeddingModel, base.EmbeddingModel), before.EmbeddingModel)
		spec.Knowledge = &k
	}
	return spec, nil
}
