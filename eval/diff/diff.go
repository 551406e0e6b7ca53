// Package diff says how the settings of two frozen tasks differ.
package diff

import (
	"maps"
	"slices"
	"strings"

	"assay/eval"
)

// VariantFingerprint is equal, in any two tasks of one workspace, for variants that send the same request for the same
// row. It covers the models behind the names and the version of the documents, but no key, limit or price.
func VariantFingerprint(f *eval.Frozen, variant int) string {
	spec := Comparable(f.Variants[variant].App)
	models := []string{f.Models[spec.Model].Fingerprint(spec.Params)}
	if k := spec.Knowledge; k != nil {
		models = append(models, f.Models[k.EmbeddingModel].Fingerprint(nil))
		spec.Knowledge = &eval.Knowledge{TopK: k.TopK, Version: k.Version}
	}
	if !spec.HasSecrets {
		spec.ID = 0 // with secrets it counts, since some services pick the application by its key
	}
	spec.Name, spec.Model, spec.Params = "", "", nil
	return eval.Fingerprint(spec, models)
}

// Parts lists the applications, models and scorers that two tasks both have under one name, but with other settings.
// A model that only one of them has shows in the part that names it. Limits are left out, since they change no result.
func Parts(then, now *eval.Frozen) []eval.Change {
	var changes []eval.Change
	add := func(kind eval.PartKind, name string, before, after any) {
		if settings := changedSettings(settingsOf(before), settingsOf(after)); settings != nil {
			changes = append(changes, eval.Change{Part: eval.Part{Kind: kind, Name: name}, Settings: settings})
		}
	}
	for _, variant := range then.Variants {
		if i := now.VariantIndex(variant.Name); i >= 0 {
			add(eval.PartApp, variant.Name, Comparable(variant.App), Comparable(now.Variants[i].App))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(then.Models)) {
		if after, used := now.Models[name]; used {
			before := then.Models[name]
			before.Limits, after.Limits = eval.Limits{}, eval.Limits{}
			add(eval.PartModel, name, before, after)
		}
	}
	for _, scorer := range then.Scorers {
		if i := slices.IndexFunc(now.Scorers, func(s eval.Scorer) bool { return s.Name == scorer.Name }); i >= 0 {
			add(eval.PartScorer, scorer.Name, scorer, now.Scorers[i])
		}
	}
	if then.Judge != nil && now.Judge != nil {
		add(eval.PartScorer, eval.NamePairwise, then.Judge, now.Judge)
	}
	return changes
}

// Tasks lists the settings that differ between any two tasks and can change a result: those of Parts, and then the
// task's own, such as which scorers it has. How their rows differ is an eval.Pairing.
func Tasks(then, now *eval.Frozen) []eval.Change {
	changes := Parts(withoutPrices(then), withoutPrices(now))
	if settings := changedSettings(ownSettings(then), ownSettings(now)); settings != nil {
		changes = append(changes, eval.Change{Part: eval.Part{Kind: eval.PartTask}, Settings: settings})
	}
	return changes
}

func withoutPrices(f *eval.Frozen) *eval.Frozen {
	bare := *f
	bare.Models = map[string]eval.Model{}
	for name, model := range f.Models {
		model.InputPrice, model.OutputPrice, model.CachedInputPrice, model.APIKeyEnv = nil, nil, nil, ""
		bare.Models[name] = model
	}
	return &bare
}

// ownSettings describes what belongs to no one part, under the keys of a task file.
func ownSettings(f *eval.Frozen) map[string]string {
	var variants, scorers []string
	for _, variant := range f.Variants[1:] {
		variants = append(variants, variant.Name)
	}
	for _, scorer := range f.Scorers {
		scorers = append(scorers, scorer.Name)
	}
	if f.Judge != nil {
		scorers = append(scorers, eval.NamePairwise)
	}
	slices.Sort(variants)
	slices.Sort(scorers)
	return settingsOf(map[string]any{
		"compare.variants": strings.Join(variants, ", "), "scorers": strings.Join(scorers, ", "),
		"repeats": f.RepeatCount(), "reference_list": f.ReferenceList, "language": f.Language,
	})
}
