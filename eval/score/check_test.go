package score_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func wantProblem(t *testing.T, input string, err error, field, message string) {
	t.Helper()
	if problems := eval.ProblemsIn(err); len(problems) != 1 || !strings.Contains(problems.For(field).String(), message) {
		t.Errorf("%s gave %q, want one problem on %s with %q", input, err, field, message)
	}
}

func TestCheckNamesTheKeyAtFault(t *testing.T) {
	const judge = `kind: judge, model: j, prompt: "{{output}}", `
	for _, c := range []struct{ spec, field, message string }{
		{"kind: jduge", "kind", "Choose from: judge, python, rag, retrieval, rule, similarity, tools."},
		{`kind: judge, prompt: "{{output}}"`, "model", "Choose the model"},
		{"kind: judge, model: j", "prompt", "or pick a template"},
		{`kind: judge, model: j, prompt: "Is {{query}} kind?"`, "prompt", "must use {{output}}"},
		{`kind: judge, model: j, prompt: "{{output}} {{truth}}"`, "prompt", "You can use {{query}}, {{reference}}"},
		{"kind: judge, model: j, template: better_answer", "template", "correctness, completeness"},
		{"kind: judge, model: j, template: tone, scale: [0, 1]", "scale", "from 1 to 5"},
		{judge + "scale: [5]", "scale", "two numbers"},
		{judge + "scale: [5, 1]", "scale", "two numbers"},
		{judge + "scale: [0, .inf]", "scale", "two numbers"},
		{judge + "scale: [0, 0.5]", "step", "do not lead"},
		{judge + "step: 0.3", "step", "do not lead"},
		{judge + "step: -1", "step", "above 0"},
		{judge + "pass: 2", "pass", "from 0 to 1"},
		{judge + "code: x", "code", "no use for code"},
		{"kind: python", "code", "score(row)"},
		{"kind: rag, model: j, name: mine", "name", "always named rag"},
		{"kind: rag, model: j, references: skip", "references", "references: ignore"},
		{"kind: rag, model: j, pass: 1", "pass", "no use for pass"},
		{"kind: rule", "rules", "at least one"},
		{"kind: rule, combine: sum, rules: [{op: json}]", "combine", "all, any, mean"},
		{"kind: rule, combine: mean, rules: [{op: json, weight: 0}]", "rules", "add up"},
	} {
		_, _, err := score.Check(t.Context(), parse(t, "{"+c.spec+"}"), newEnv())
		wantProblem(t, c.spec, err, c.field, c.message)
	}
}

func TestCheckNamesTheRuleAtFault(t *testing.T) {
	schemaFile := filepath.Join(t.TempDir(), "schema.json")
	if err := os.WriteFile(schemaFile, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ rule, key, message string }{
		{"op: includes", "op", "equals, contains"},
		{"op: contains", "value", "Enter the value"},
		{"op: contains, value: ' '", "value", "Enter the value"},
		{"op: equals, value: '{{nope}}'", "value", "no variable {{nope}}"},
		{"op: equals, value: a, tolerance: 1", "tolerance", "no use for tolerance"},
		{"op: equals, value: a, weight: 2", "weight", "only in a mean"},
		{"op: equals, value: a, weight: -1", "weight", "0 or more"},
		{"op: contains_any", "values", "Enter the values"},
		{"op: contains_any, values: [a, '']", "values", "Enter the value"},
		{"op: contains_any, value: a, values: [b]", "value", "not both"},
		{"op: regex, value: '({{query}}'", "value", "missing closing )"},
		{"op: regex, value: 'a(?!b)'", "value", "look ahead"},
		{"op: regex, value: '(?<=a)b'", "value", "look ahead"},
		{"op: length", "max", "Give a max"},
		{"op: length, min: 5, max: 4", "min", "above the max"},
		{"op: length, max: 4, unit: pages", "unit", "characters, words"},
		{"op: number, value: many", "value", "exactly one number"},
		{"op: number, value: 1, tolerance: .nan", "tolerance", "0 or more"},
		{"op: number, value: 1, pick: best", "pick", "first, last"},
		{"op: json, schema: '{'", "schema", "not valid JSON"},
		{"op: json, schema: {type: thing}", "schema", "not a valid JSON Schema"},
		{"op: json, schema: {$ref: other.json}", "schema", "another document"},
		{"op: json, schema: {$ref: 'file://" + filepath.ToSlash(schemaFile) + "'}", "schema", "another document"},
		{"op: json_field", "path", "Enter the path"},
		{"op: bleu, threshold: 40", "threshold", "from 0 to 1"},
	} {
		_, _, err := score.Check(t.Context(), parse(t, "{kind: rule, rules: [{op: json}, {"+c.rule+"}]}"), newEnv())
		wantProblem(t, c.rule, err, "rules[1]."+c.key, c.message)
	}
}

func TestCheckHeedsWhatTheTaskLacks(t *testing.T) {
	env := score.Env{Scope: eval.Scope{Header: eval.NewHeader([]string{"q"}, eval.Roles{Query: "q"})}}
	for _, c := range []struct{ spec, field, message string }{
		{"{kind: rag, model: j}", "kind", "need the passages"},
		{"{kind: judge, model: j, template: correctness}", "template", "needs {{reference}}"},
		{"{kind: rule, rules: [{op: latency, max: 1}]}", "rules[0].op", "no latency"},
		{"{kind: rule, rules: [{op: bleu}]}", "rules[0].value", "Enter the value"},
	} {
		_, _, err := score.Check(t.Context(), parse(t, c.spec), env)
		wantProblem(t, c.spec, err, c.field, c.message)
	}
	env.Scope.Passages = true
	spec, metrics, err := score.Check(t.Context(), parse(t, "{kind: rag, model: j}"), env)
	if err != nil || spec.Name != "rag" || spec.References != "ignore" || metrics[1].Name != "context_relevance" {
		t.Errorf("RAG without a reference column: %+v, %+v, %v", spec, metrics, err)
	}
}

func TestCheckLeavesItsInputAlone(t *testing.T) {
	spec := parse(t, "{kind: rule, rules: [{op: bleu}]}")
	checked, _, err := score.Check(t.Context(), spec, newEnv())
	if err != nil || spec.Rules[0].Value != "" || checked.Rules[0].Value != "{{reference}}" || checked.Combine != "all" {
		t.Errorf("checked %+v into %+v, %v", spec, checked, err)
	}
}

func TestATemplatesScaleChangesOnlyWithItsPrompt(t *testing.T) {
	env := newEnv()
	env.Templates = []eval.JudgeTemplate{{Name: "ours", Prompt: "Rate {{output}}\nfrom 0 to 2.", Scale: []float64{0, 2}}}
	correctness := score.Templates()[0].Prompt
	for _, c := range []struct {
		template, prompt string
		refused          bool
	}{
		{"correctness", correctness, true},
		{"", correctness, true},
		{"correctness", "Be strict.\r\n" + strings.ReplaceAll(correctness, "\n", "\r\n"), true},
		{"correctness", strings.Replace(correctness, "\n1: ", "\n10: ", 1), false},
		{"ours", "Rate {{output}} from 0 to 2.", true},
		{"ours", "Rate {{output}} from 0 to 10.", false},
	} {
		spec := eval.Scorer{Kind: eval.ScorerJudge, Model: "j", Template: c.template, Prompt: c.prompt, Scale: []float64{0, 10}}
		_, _, err := score.Check(t.Context(), spec, env)
		if (err != nil) != c.refused || c.refused && !strings.Contains(eval.ProblemsIn(err).For("scale").String(), "rewrite the prompt") {
			t.Errorf("the template %q with the prompt %q gave %v", c.template, c.prompt, err)
		}
	}
}

func TestTemplatesExpand(t *testing.T) {
	env := newEnv()
	env.Templates = []eval.JudgeTemplate{
		{ID: 1, Name: "ours", Prompt: "Rate {{output}} for {{Region}}", Scale: []float64{0, 2}, Step: 0.5, Pass: new(1.5)},
	}
	if got := score.Missing(env.Templates[0], env.Scope); !slices.Equal(got, []string{"Region"}) {
		t.Errorf("Missing = %q", got)
	}
	env.Templates[0].Prompt, env.Scope.ToolCalls = "Rate {{output}}", true
	env.Scope.Header = withConversations(env.Scope.Header)
	for _, template := range append(score.Templates(), env.Templates...) {
		if template.Pairwise {
			spec, err := score.CheckPairwise(eval.PairwiseJudge{Model: "j", Template: template.Name}, env)
			if err != nil || spec.Prompt != template.Prompt {
				t.Errorf("%s expanded to %+v, %v", template.Name, spec, err)
			}
			continue
		}
		spec, metrics := check(t, "{name: m, kind: judge, model: j, template: "+template.Name+"}", env)
		want := eval.Metric{Name: "m", Scorer: "m", Max: 1, Step: 1, Categories: template.Categories}
		if template.Categories == nil {
			want.Min, want.Max, want.Step = template.Scale[0], template.Scale[1], template.Step
		}
		hasPass := metrics[0].Pass != nil
		if metrics[0].Pass = nil; spec.Prompt != template.Prompt || spec.Template != template.Name ||
			!reflect.DeepEqual(metrics[0], want) || hasPass != (template.Pass != nil) {
			t.Errorf("%s expanded to %+v with %+v", template.Name, spec, metrics)
		}
	}
	// A task outlives the template that it was made from.
	check(t, `{kind: judge, model: j, template: deleted, prompt: "{{output}}"}`, env)
}

func TestCalls(t *testing.T) {
	for kind, want := range map[eval.ScorerKind]int{"rule": 0, "python": 0, "judge": 1, "rag": 2} {
		if got := score.KindOf(kind).Calls; got != want {
			t.Errorf("Calls(%s) = %d, want %d", kind, got, want)
		}
	}
}
