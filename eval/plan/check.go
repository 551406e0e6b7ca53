// Package plan reads task files, checks a spec and freezes it, and builds a frozen spec's applications and scorers.
// The wizard, the API and the command line all pass through Check.
package plan

import (
	"context"
	"maps"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/python"
	"assay/eval/text"
)

// Catalog is what a spec's names can refer to.
type Catalog struct {
	// Sets holds at least the sets that the spec names.
	Sets           []eval.Set
	Models         []eval.Model
	Applications   []eval.App
	KnowledgeBases []eval.KnowledgeBase
	Templates      []eval.JudgeTemplate
	Python         *python.Runtime
	// Source is the task whose outputs are to be scored again. Its sets and variants stand in for the spec's.
	Source *eval.Task
	// Env looks up environment variables. It is nil on the server, which then refuses what only a task file may do.
	Env func(name string) (string, bool)
}

type checker struct {
	spec     eval.Spec
	catalog  Catalog
	frozen   *eval.Frozen
	problems eval.Problems
}

// Check returns the frozen form of a spec, or eval.Problems with everything that is wrong with it.
// Knowledge bases are checked but not yet pinned.
func Check(ctx context.Context, spec eval.Spec, catalog Catalog) (*eval.Frozen, error) {
	frozen, problems := Outline(ctx, spec, catalog)
	if problems != nil {
		return nil, problems
	}
	return frozen, nil
}

// Outline is Check for a spec that is still being written. Beside the problems it returns the parts that are valid,
// which are good to show but not to run.
func Outline(ctx context.Context, spec eval.Spec, catalog Catalog) (*eval.Frozen, eval.Problems) {
	c := inputs(spec, catalog)
	if c.frozen.Columns != nil {
		c.checkScorers(ctx)
		c.checkPairwise()
		c.requireReferenceList()
		c.checkColumnUses()
	}
	c.checkCap()
	c.checkLanguage()
	c.problems.Nest("", eval.CheckName(spec.Name))
	for _, unread := range spec.Unread {
		c.problems = slices.DeleteFunc(c.problems, func(p eval.Problem) bool { return p.Field == unread.Field })
		c.problems = append(c.problems, unread.Problem)
	}
	c.keepSourceModels()
	return c.frozen, c.problems
}

// Scope returns the variables that a spec's scorers can use, as far as its sets and applications are valid.
// It reports false if the sets are not.
func Scope(spec eval.Spec, catalog Catalog) (eval.Scope, bool) {
	c := inputs(spec, catalog)
	return scopeOf(c.frozen), c.frozen.Columns != nil
}

// inputs checks the half of a spec that gives the outputs.
func inputs(spec eval.Spec, catalog Catalog) *checker {
	c := &checker{spec: spec, catalog: catalog, frozen: &eval.Frozen{Models: map[string]eval.Model{}}}
	c.checkOwnModels()
	if catalog.Source != nil {
		c.takeSource()
	} else {
		c.checkSets()
		c.checkVariants()
		c.checkRepeats()
	}
	c.settleReferenceList()
	return c
}

func (c *checker) checkOwnModels() {
	if c.catalog.Env == nil && len(c.spec.Models) > 0 {
		c.problems.Add("models", "Only a task file on the command line defines its own models. Use the name of a saved one.")
		return
	}
	for _, name := range slices.Sorted(maps.Keys(c.spec.Models)) {
		c.problems.Nest("models."+name, llm.CheckModel(c.spec.Models[name]))
	}
}

// useModel puts a named model into the frozen spec. A missing name is for the check of whatever needs the model.
func (c *checker) useModel(field, name string) {
	if _, used := c.frozen.Models[name]; used || name == "" {
		return
	}
	if model, ok := c.spec.Models[name]; ok {
		model.ID, model.Name = 0, name
		c.checkVariable("models."+name+".api_key_env", model.APIKeyEnv)
		c.frozen.Models[name] = model
		return
	}
	known := slices.Sorted(maps.Keys(c.spec.Models))
	for _, model := range c.catalog.Models {
		if known = append(known, model.Name); model.Name == name {
			c.frozen.Models[name] = model
			return
		}
	}
	c.unknown(field, text.New("There is no model named “%s”.", name), known)
}

// checkVariable makes sure that an environment variable, if one is named, can be read and holds something.
func (c *checker) checkVariable(field, name string) {
	if name == "" {
		return
	}
	if c.catalog.Env == nil {
		c.problems.Add(field, "The server does not read environment variables. Save the key with the model or application.")
	} else if value, _ := c.catalog.Env(name); strings.TrimSpace(value) == "" {
		// The name is left out where it may be a key, pasted here by mistake.
		if name != strings.ToUpper(name) {
			c.problems.Add(field, "The environment variable that it names is not set.")
		} else {
			c.problems.Add(field, "The environment variable %s is not set.", name)
		}
	}
}

// unknown records the problem with a name, and lists the names that would do.
func (c *checker) unknown(field string, problem text.Message, known []string) {
	if len(known) > 0 {
		problem = text.Sentences(problem, text.New("The choices are %s.", quoted(known)))
	}
	c.problems = append(c.problems, eval.Problem{Field: field, Message: problem})
}

func quoted(list []string) text.Message {
	return text.Commas(names(list, func(name string) string { return "“" + name + "”" }))
}

func (c *checker) checkLanguage() {
	language, err := eval.FindLanguage(c.spec.Language)
	c.problems.Nest("", err)
	c.frozen.Language = language.Stored()
}

func (c *checker) checkCap() { c.problems.Nest("cap", CheckCap(c.spec.Cap, c.frozen)) }

// CheckCap refuses a cap that could never be seen to be reached.
func CheckCap(limit eval.Cap, frozen *eval.Frozen) error {
	if !(limit.Cost >= 0) {
		return eval.Invalid("cost", "A cap cannot be negative.")
	}
	if limit.Tokens < 0 {
		return eval.Invalid("tokens", "A cap cannot be negative.")
	}
	for _, name := range slices.Sorted(maps.Keys(frozen.Models)) {
		if limit.Cost > 0 && !frozen.Models[name].Priced() {
			return eval.Invalid("cost", "A cost cap needs prices, and the model “%s” has none. Add them, or cap tokens.", name)
		}
	}
	if limit.Cost > 0 && len(frozen.Models) == 0 {
		return eval.Invalid("cost", "This task calls no model, so it has no cost to cap.")
	}
	return nil
}
