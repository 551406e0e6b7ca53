package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
	"assay/eval/text"
)

// scopeOf returns what a task's scorers can refer to: only what every one of its variants has.
func scopeOf(frozen *eval.Frozen) eval.Scope {
	scope := eval.Scope{Header: frozen.Header(), Output: true, Passages: true, Sources: true, Latency: true, ToolCalls: true}
	for _, variant := range frozen.Variants {
		scope.Passages = scope.Passages && app.HasPassages(variant.App, scope.Header)
		scope.Sources = scope.Sources && app.HasSources(variant.App)
		scope.ToolCalls = scope.ToolCalls && app.HasToolCalls(variant.App, scope.Header)
		scope.Latency = scope.Latency && variant.App.Kind != eval.AppRecorded
	}
	return scope
}

func (c *checker) scoreEnv() score.Env {
	return score.Env{Scope: scopeOf(c.frozen), Python: c.catalog.Python, Templates: c.catalog.Templates}
}

func (c *checker) checkScorers(ctx context.Context) {
	if n := len(c.spec.Scorers); n > eval.MaxScorers {
		c.problems.Add("scorers", "A task can have at most %d scorers; this one has %d.", eval.MaxScorers, n)
		return
	}
	env := c.scoreEnv()
	for i, spec := range c.spec.Scorers {
		field := fmt.Sprintf("scorers[%d]", i)
		spec.Name = cmp.Or(strings.TrimSpace(spec.Name), spec.Template, string(spec.Kind))
		kind := score.KindOf(spec.Kind)
		if !kind.OnlyOnce.IsZero() {
			spec.Name = string(kind.Name)
		}
		if _, takes := kind.Key("references"); takes {
			c.checkReferences(field, spec)
		}
		if kind.Calls > 0 {
			c.useModel(field+".model", spec.Model)
		}
		checked, metrics, err := score.Check(ctx, spec, env)
		if err != nil {
			c.problems.Nest(field, err)
			continue
		}
		c.checkScorerName(field, checked, metrics)
		c.checkSelfComparison(field, checked)
		c.checkOwnCalls(field, checked)
		c.frozen.Scorers, c.frozen.Metrics = append(c.frozen.Scorers, checked), append(c.frozen.Metrics, metrics...)
	}
}

func (c *checker) checkScorerName(field string, spec eval.Scorer, metrics []eval.Metric) {
	c.problems.Nest(field, eval.CheckName(spec.Name))
	onlyOnce, namesake := score.KindOf(spec.Kind).OnlyOnce, score.KindOf(eval.ScorerKind(spec.Name))
	// Users named scorers after the newer kinds before those existed, so such a name is taken only beside its kind.
	reserved := spec.Name == eval.NameRAG || slices.ContainsFunc(c.spec.Scorers, func(s eval.Scorer) bool { return s.Kind == namesake.Name })
	if spec.Name == eval.NameApp || spec.Name == eval.NamePairwise || reserved && !namesake.OnlyOnce.IsZero() && namesake.Name != spec.Kind {
		c.problems.Add(field+".name", "The name “%s” has a meaning of its own in results. Choose another.", spec.Name)
	}
	for _, metric := range metrics {
		other, taken := find(c.frozen.Metrics, func(m eval.Metric) bool { return strings.EqualFold(m.Name, metric.Name) })
		if taken && !onlyOnce.IsZero() && other.Scorer == spec.Name {
			c.problems.Add(field+".kind", "%s", onlyOnce)
			return
		}
		if taken {
			c.problems.Add(field+".name", "Two scorers give a metric named “%s”. Rename one.", metric.Name)
		}
	}
}

// checkReferences refuses a scorer that would use references over rows of which only some have a reference:
// the two kinds of row get different metrics, which no one mean could sum up.
func (c *checker) checkReferences(field string, spec eval.Scorer) {
	if spec.References == eval.ReferencesIgnore || c.frozen.Roles.Reference == "" {
		return
	}
	var lacking []text.Message
	for _, used := range c.frozen.Sets {
		set, _ := find(c.catalog.Sets, func(s eval.Set) bool { return s.ID == used.ID })
		if set.Roles.Reference == "" {
			lacking = append(lacking, text.New("every row of “%s”", used.Name))
		} else if set.WithoutReference.Count > 0 && set.Roles.Answerable == "" {
			// An unanswerable row needs no reference. In a set that marks them, any other row without one gets an error.
			lacking = append(lacking, text.New("%s of “%s”", set.WithoutReference, used.Name))
		}
	}
	if lacking != nil {
		rows := text.And(lacking)
		c.problems = append(c.problems, eval.Problem{
			Field: field + ".references",
			Message: text.New("Only some rows have a reference: it is missing in %s. "+
				"Fill those in, or score every row without references (references: ignore).", rows),
			InForm: text.New("Only some rows have a reference: it is missing in %s. "+
				"Fill those in, or score every row without references.", rows),
		})
	}
}

func (c *checker) checkPairwise() {
	judge := c.spec.Compare.Judge
	if judge == nil {
		return
	}
	if len(c.spec.Compare.Variants) == 0 && len(c.frozen.Variants) < 2 {
		c.problems.Add("compare.judge", "The pairwise judge needs a variant to compare with the baseline.")
	}
	c.useModel("compare.judge.model", judge.Model)
	checked, err := score.CheckPairwise(*judge, c.scoreEnv())
	c.problems.Nest("compare.judge", err)
	c.checkSelfComparison("compare.judge", eval.Scorer{Prompt: checked.Prompt})
	c.frozen.Judge = &checked
}

// checkColumnUses checks the keys that name metrics and columns: primary, labels and breakdown.
func (c *checker) checkColumnUses() {
	if c.spec.Breakdown != "" {
		c.frozen.Breakdown = c.column("breakdown", c.spec.Breakdown)
	}
	if len(c.frozen.Scorers) < len(c.spec.Scorers) {
		return // a broken scorer's metrics are not known
	}
	c.frozen.Primary = cmp.Or(c.spec.Primary, defaultPrimary(c.frozen.Metrics))
	if c.frozen.Primary != "" {
		c.checkMetric("primary", c.frozen.Primary)
	}
	c.frozen.Labels = maps.Clone(c.spec.Labels)
	for _, key := range slices.Sorted(maps.Keys(c.spec.Labels)) {
		field := "labels." + key
		if key != eval.NamePairwise {
			c.checkMetric(field, key)
		} else if c.frozen.Judge == nil {
			c.problems.Add(field, "Labels for the pairwise verdict need a pairwise judge.")
		}
		c.frozen.Labels[key] = c.column(field, c.spec.Labels[key])
	}
}

func defaultPrimary(metrics []eval.Metric) string {
	if len(metrics) == 0 {
		return ""
	}
	return cmp.Or(score.KindOf(eval.ScorerKind(metrics[0].Scorer)).Overall, metrics[0].Name)
}

func (c *checker) checkMetric(field, name string) {
	if c.frozen.MetricIndex(name) < 0 {
		problem := text.New("There is no metric named “%s”.", name)
		if name == "" {
			problem = text.New("Choose a metric.")
		}
		c.unknown(field, problem, names(c.frozen.Metrics, func(m eval.Metric) string { return m.Name }))
	}
}

// column returns a column's name as the set spells it.
func (c *checker) column(field, name string) string {
	i := c.frozen.Header().Index(name)
	if i < 0 {
		problem := text.New("There is no column named “%s”.", name)
		if name == "" {
			problem = text.New("Choose a column.")
		}
		c.unknown(field, problem, c.frozen.Columns)
		return ""
	}
	return c.frozen.Columns[i]
}
