package jobs

import (
	"maps"
	"slices"

	"assay/eval"
)

// StepParts lists what one step of a variant's work depends on: the application or the scorer, then its models.
// A step is eval.NameApp, eval.NamePairwise or a scorer's name.
func StepParts(frozen *eval.Frozen, variant int, step string) []eval.Part {
	parts := []eval.Part{{Kind: eval.PartScorer, Name: step}}
	var models []string
	switch v := frozen.Variants[variant]; {
	case step == eval.NameApp:
		parts[0], models = eval.Part{Kind: eval.PartApp, Name: v.Name}, []string{v.App.Model}
		if k := v.App.Knowledge; k != nil {
			models = append(models, k.EmbeddingModel)
		}
	case step == eval.NamePairwise && frozen.Judge != nil:
		models = []string{frozen.Judge.Model}
	}
	for _, scorer := range frozen.Scorers {
		if scorer.Name == step {
			models = append(models, scorer.Model)
		}
	}
	for _, name := range models {
		if name != "" {
			parts = append(parts, eval.Part{Kind: eval.PartModel, Name: name})
		}
	}
	return parts
}

// HaltingParts lists the models that a failed task failed on, and the applications that it failed on or that use them.
func HaltingParts(task eval.Task) (parts []eval.Part) {
	halted := func(part eval.Part) bool {
		return task.Status == eval.Failed && slices.Contains(task.HaltedBy, part.Key())
	}
	for _, name := range slices.Sorted(maps.Keys(task.Frozen.Models)) {
		if model := (eval.Part{Kind: eval.PartModel, Name: name}); halted(model) {
			parts = append(parts, model)
		}
	}
	for variant := range task.Frozen.Variants {
		if used := StepParts(task.Frozen, variant, eval.NameApp); task.SourceID == 0 && slices.ContainsFunc(used, halted) {
			parts = append(parts, used[0])
		}
	}
	return parts
}

// stepsOf lists the steps of a variant's work, in order.
func stepsOf(frozen *eval.Frozen, variant int) []string {
	steps := []string{eval.NameApp}
	for _, scorer := range frozen.Scorers {
		steps = append(steps, scorer.Name)
	}
	if frozen.Judge != nil && variant > 0 {
		steps = append(steps, eval.NamePairwise)
	}
	return steps
}

// partsOf lists everything that a frozen spec's steps use: the applications and scorers, then their models.
func partsOf(frozen *eval.Frozen) []eval.Part {
	var users, models []eval.Part
	for variant := range frozen.Variants {
		for _, step := range stepsOf(frozen, variant) {
			parts := StepParts(frozen, variant, step)
			users, models = append(users, parts[0]), append(models, parts[1:]...)
		}
	}
	var distinct []eval.Part
	for _, part := range append(users, models...) {
		if !slices.Contains(distinct, part) {
			distinct = append(distinct, part)
		}
	}
	return distinct
}

// dropUnusedModels takes out of a frozen spec the models that none of its steps calls.
func dropUnusedModels(frozen *eval.Frozen) {
	used := partsOf(frozen)
	maps.DeleteFunc(frozen.Models, func(name string, _ eval.Model) bool {
		return !slices.Contains(used, eval.Part{Kind: eval.PartModel, Name: name})
	})
}
