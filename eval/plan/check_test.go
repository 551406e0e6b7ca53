package plan_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/plan"
)

func catalog() plan.Catalog {
	columns := []string{"question", "standard_answer", "recall_docs", "model_answer", "second"}
	roles := eval.Roles{Query: columns[0], Reference: columns[1], Passages: columns[2], Output: columns[3]}
	swapped := roles
	swapped.Output = "second"
	return plan.Catalog{
		Sets: []eval.Set{
			{ID: 1, Name: "faq", Columns: columns, Roles: roles, Rows: 10},
			{ID: 2, Name: "gaps", Columns: columns, Roles: roles, Rows: 10, WithoutReference: eval.RowNumbers{Count: 2, First: []int{4, 9}}},
			{ID: 3, Name: "bare", Columns: []string{"query", "topic"}, Roles: eval.Roles{Query: "query"}, Rows: 10},
			{ID: 4, Name: "swapped", Columns: columns, Roles: swapped, Rows: 10},
			{ID: 5, Name: "huge", Columns: columns, Roles: roles, Rows: eval.MaxTaskRows},
		},
		Models: []eval.Model{{ID: 1, Name: "small"}, {ID: 2, Name: "big"}},
		Applications: []eval.App{
			{ID: 1, Name: "bot", Kind: eval.AppPrompt, Model: "small", System: "Be brief.", Prompt: "{{query}}"},
			{ID: 2, Name: "service", Kind: eval.AppHTTP, HasSecrets: true, HTTP: eval.HTTP{URL: "http://127.0.0.1:1/v1", Preset: "dify"}},
		},
	}
}

func check(t *testing.T, text string) (*eval.Frozen, error) {
	t.Helper()
	if !strings.Contains(text, "sets:") {
		text += "\nsets: [faq]"
	}
	if !strings.Contains("\n"+text, "\napp:") {
		text += "\napp: {name: bot}"
	}
	file, err := plan.Parse([]byte("name: t\n" + text))
	if err != nil {
		t.Fatal(err)
	}
	return plan.Check(t.Context(), file.Spec, catalog())
}

func TestCheckRefuses(t *testing.T) {
	const rule = `{name: x, kind: rule, rules: [{op: contains, value: a}]}`
	for _, test := range []struct{ text, field, want string }{
		{"sets: []", "sets", "at least one"},
		{"sets: [nope]", "sets", "no set named “nope”"},
		{"sets: [faq, faq]", "sets", "twice"},
		{"sets: [faq, bare]", "sets", "only “bare” has “topic”"},
		{"sets: [faq, swapped]", "sets", "“second” has one role"},
		{"sets: [faq, huge]", "sets", "1,000,000"},
		{"sample: -1", "sample", "at least one"},
		{"app: {}", "app", "Choose an application"},
		{"app: {name: nope}", "app.name", "“bot”, “service”"},
		{`app: {name: service, url: "http://127.0.0.1:2/v1"}`, "app.url", "go only to"},
		{"app: {name: service, api_key_env: HOME}", "app.api_key_env", "does not read environment"},
		{`app: {name: bot, system: "{{passages}}", knowledge: {path: docs}}`, "app.knowledge.path", "does not read"},
		{`models: {m: {base_url: "http://127.0.0.1:1", model: m}}`, "models", "command line"},
		{"compare: {variants: [{name: b, app: {model: small}}]}", "compare.variants[0].app", "identical to “baseline”"},
		{"compare: {variants: [{name: b, app: {model: big}}, {app: {model: big}}]}", "compare.variants[1].app", "identical to “b”"},
		{"compare: {variants: [{name: Baseline, app: {model: big}}]}", "compare.variants[0].name", "already named"},
		{"compare: {variants: [{}, {}, {}, {}, {}]}", "compare.variants", "at most 4"},
		{"compare: {judge: {model: big}}", "compare.judge", "needs a variant"},
		{"scorers: [" + rule + ", " + rule + "]", "scorers[1].name", "Two scorers"},
		{"scorers: [{name: app, kind: rule, rules: [{op: contains, value: a}]}]", "scorers[0].name", "meaning of its own"},
		{"scorers: [{kind: rag}]", "scorers[0].model", "Choose the model that judges"},
		{"sets: [faq, gaps]\napp: {kind: recorded}\nscorers: [{kind: rag, model: big}]", "scorers[0].references", "rows 4, 9 of “gaps”"},
		{"scorers: [" + rule + "]\nprimary: y", "primary", "no metric named “y”"},
		{"scorers: [" + rule + "]\nlabels: {x: human}", "labels.x", "no column named “human”"},
		{"cap: {cost: 5}", "cap.cost", "“small” has none"},
	} {
		if _, err := check(t, test.text); !strings.Contains(eval.ProblemsIn(err).For(test.field).String(), test.want) {
			t.Errorf("%s\ngives: %v\nwant: %s: %s", test.text, err, test.field, test.want)
		}
	}
}

func TestAVariantOnAnotherServerNamesItsOwnSecrets(t *testing.T) {
	local := catalog()
	local.Env = func(string) (string, bool) { return "secret", true }
	for variant, refused := range map[string]bool{
		`url: "http://127.0.0.1:2/v1"`:                    true,
		`url: "http://127.0.0.1:2/v1", api_key_env: OURS`: false,
		`url: "http://127.0.0.1:2/v1", api_key_env: ""`:   false,
		`url: "http://127.0.0.1:1/v2"`:                    false,
	} {
		file, err := plan.Parse([]byte(`name: t
sets: [faq]
app: {kind: http, preset: dify, url: "http://127.0.0.1:1/v1", api_key_env: OURS}
compare: {variants: [{app: {` + variant + `}}]}`))
		if err == nil {
			_, err = plan.Check(t.Context(), file.Spec, local)
		}
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "go only to http://127.0.0.1:1") {
			t.Errorf("%s gives %v", variant, err)
		}
	}
}

func TestCheckFreezesWholeVariants(t *testing.T) {
	frozen, err := check(t, `
sets: [gaps]
sample: 50
app: {name: bot, prompt: "{{passages}} {{query}}"}
scorers: [{kind: rag, model: big, references: ignore}, {kind: judge, model: big, template: conciseness}]
compare:
  variants:
    - {app: {model: big, system: ""}}
    - {name: recorded, app: {kind: recorded, column: SECOND}}`)
	if err != nil {
		t.Fatal(err)
	}
	baseline, changed, recorded := frozen.Variants[0], frozen.Variants[1], frozen.Variants[2]
	if baseline.App.System != "Be brief." || changed.Name != "B" || changed.App.System != "" ||
		changed.App.Prompt != baseline.App.Prompt || recorded.App.Model != "" || recorded.App.Column != "second" {
		t.Errorf("the variants are %+v", frozen.Variants)
	}
	if frozen.Rows != 10 || frozen.Primary != eval.MetricComprehensive || len(frozen.Models) != 2 ||
		frozen.MetricIndex(eval.MetricCredibility) < 0 || frozen.MetricIndex("conciseness") < 0 {
		t.Errorf("the frozen spec is %+v", frozen)
	}
	if apps, _, judges := plan.Calls(frozen); apps != 20 || judges != 90 {
		t.Errorf("expected calls are %d and %d", apps, judges)
	}
}
