package plan

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
)

func (c *checker) checkVariants() {
	baseline, ok := c.withSaved("app", eval.App{}, eval.Variant{App: c.spec.App})
	if !ok {
		return
	}
	if reflect.DeepEqual(baseline, eval.App{}) {
		c.problems = append(c.problems, eval.Problem{
			Field: "app", Message: text.New("Choose an application, or the outputs recorded in the set (kind: recorded)."),
			InForm: text.New("Choose an application, or the outputs recorded in the set."),
		})
		return
	}
	if !c.addVariant("app", eval.BaselineName, baseline) {
		return
	}
	baseline.Kind = c.frozen.Variants[0].App.Kind
	variants := c.spec.Compare.Variants
	if len(variants) > eval.MaxVariants {
		c.problems.Add("compare.variants", "A task can have at most %d variants beside the baseline.", eval.MaxVariants)
		return
	}
	for i, variant := range variants {
		field := fmt.Sprintf("compare.variants[%d]", i)
		name := cmp.Or(strings.TrimSpace(variant.Name), string(rune('B'+i)))
		c.problems.Nest(field, eval.CheckName(name))
		if slices.ContainsFunc(c.frozen.Variants, func(v eval.Variant) bool { return strings.EqualFold(v.Name, name) }) {
			c.problems.Add(field+".name", "Another variant is already named “%s”.", name)
		}
		if whole, ok := c.withSaved(field+".app", baseline, variant); ok {
			c.addVariant(field+".app", name, whole)
		}
	}
}

// withSaved lays a variant's changes over the saved application that it names, or else over base.
// A variant of another kind has nothing to take from base.
func (c *checker) withSaved(field string, base eval.App, variant eval.Variant) (eval.App, bool) {
	changes := variant.App
	changes.ID, changes.HasSecrets = 0, false
	if changes.Name != "" {
		var ok bool
		base, ok = find(c.catalog.Applications, func(a eval.App) bool { return a.Name == changes.Name })
		if !ok {
			known := names(c.catalog.Applications, func(a eval.App) string { return a.Name })
			c.unknown(field+".name", text.New("There is no application named “%s”.", changes.Name), known)
			return base, false
		}
	} else if changes.Kind != "" && changes.Kind != base.Kind {
		base = eval.App{}
	}
	if changes.Preset != "" && !strings.EqualFold(changes.Preset, base.Preset) {
		base.HTTP = base.Connection()
	}
	whole := base.With(changes, variant.Clear)
	if whole.Knowledge != nil && *whole.Knowledge == (eval.Knowledge{}) {
		whole.Knowledge = nil
	}
	if k := whole.Knowledge; k != nil && k.Name == "" && k.Path == "" && base.Knowledge != nil {
		// Only the way of searching changes, so the documents are the base's.
		searched := *base.Knowledge
		searched.TopK, searched.EmbeddingModel = cmp.Or(k.TopK, searched.TopK), cmp.Or(k.EmbeddingModel, searched.EmbeddingModel)
		whole.Knowledge = &searched
	}
	if eval.Origin(whole.URL) != eval.Origin(base.URL) {
		c.checkSecretsStay(field+".url", base, changes, whole)
	}
	return whole, true
}

// checkSecretsStay refuses to send the secrets of base to another server, unless the changes name them again.
func (c *checker) checkSecretsStay(field string, base, changes, whole eval.App) {
	if base.HasSecrets {
		c.problems.Add(field, "The secrets of “%s” go only to %s. Save the other server as its own application.",
			base.Name, eval.Origin(base.URL))
	}
	var inherited []string
	if whole.APIKeyEnv != changes.APIKeyEnv {
		inherited = append(inherited, "api_key_env")
	}
	if len(whole.SecretHeadersEnv) != len(changes.SecretHeadersEnv) {
		inherited = append(inherited, "secret_headers_env")
	}
	if inherited != nil {
		c.problems.Add(field, "The baseline's secrets go only to %s. Set these in this variant too, or empty to send none: %s.",
			eval.Origin(base.URL), text.Commas(inherited))
	}
}

func names[T any](list []T, name func(T) string) []string {
	result := make([]string, len(list))
	for i, item := range list {
		result[i] = name(item)
	}
	return result
}

func (c *checker) addVariant(field, name string, spec eval.App) bool {
	if c.frozen.Columns == nil {
		return false
	}
	checked, err := app.Check(spec, c.frozen.Header())
	if err != nil {
		c.problems.Nest(field, err)
		return false
	}
	c.checkRecordedColumns(field, checked)
	if checked.Kind == eval.AppPrompt {
		c.useModel(field+".model", checked.Model)
	}
	if checked.Knowledge != nil {
		checked.Knowledge = c.checkKnowledge(field+".knowledge", *checked.Knowledge)
	}
	c.checkVariable(field+".api_key_env", checked.APIKeyEnv)
	for _, header := range slices.Sorted(maps.Keys(checked.SecretHeadersEnv)) {
		c.checkVariable(field+".secret_headers_env."+header, checked.SecretHeadersEnv[header])
	}
	if twin, ok := find(c.frozen.Variants, func(v eval.Variant) bool { return sameApp(v.App, checked) }); ok {
		c.problems.Add(field, "This variant is identical to “%s”. Change it or remove it.", twin.Name)
	}
	c.frozen.Variants = append(c.frozen.Variants, eval.Variant{Name: name, App: checked})
	return true
}

func (c *checker) checkKnowledge(field string, k eval.Knowledge) *eval.Knowledge {
	if k.Path != "" && (c.catalog.Env == nil || k.Version == 0) {
		c.problems.Add(field+".path", "The server does not read its own files. Name a saved knowledge base instead.")
	}
	if k.Path == "" {
		bases := c.catalog.KnowledgeBases
		base, ok := find(bases, func(b eval.KnowledgeBase) bool { return b.Name == k.Name })
		if !ok {
			problem := text.New("There is no knowledge base named “%s”.", k.Name)
			if k.Name == "" {
				problem = text.New("Choose a knowledge base.")
			}
			c.unknown(field+".name", problem, names(bases, func(b eval.KnowledgeBase) string { return b.Name }))
		}
		k.Version, k.EmbeddingModel = 0, cmp.Or(k.EmbeddingModel, base.EmbeddingModel)
	}
	if k.EmbeddingModel != "" {
		c.useModel(field+".embedding_model", k.EmbeddingModel)
	}
	return &k
}

// sameApp reports whether two applications would be asked in exactly the same way.
// Two saved ones with secrets never are: some services pick the application by its key.
func sameApp(a, b eval.App) bool {
	essence := func(spec eval.App) eval.App {
		spec.Name, spec.Limits, spec.Params = "", eval.Limits{}, spec.Params.With(nil)
		if !spec.HasSecrets {
			spec.ID = 0
		}
		return spec
	}
	return reflect.DeepEqual(essence(a), essence(b))
}
