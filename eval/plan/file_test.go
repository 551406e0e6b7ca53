package plan_test

import (
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/plan"
)

func TestParseNamesEachMistakeWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"name: a\nname: b":                   "line 2: The key “name” is given twice",
		"scorers: [{rules: [{value: [a]}]}]": "A list goes under “values”",
		"name: a\nsest: [x]":                 "line 2: Unknown key “sest”. The keys here are app,",
		"scorers:\n  - rules:\n    - opp: x": "line 3: scorers[0].rules[0]: Unknown key “opp”",
		"models:\n  a: {id: 3}":              "line 2: models.a: Unknown key “id”",
		"app:\n  prompt: {{query}}":          "line 2: app.prompt: Expected text here",
		"sets: faq.xlsx":                     "line 1: sets: Expected a list",
		"sample: 2.5":                        "line 1: sample: Expected a whole number",
		"scorers: [{pass: .nan}]":            "Expected an ordinary number",
		"app: {params: {seed: [.inf]}}":      "Expected an ordinary number",
		"name: a\n---\nname: b":              "line 2: A task file holds one task",
		"name: [a":                           "line 1",
		"just words":                         "Expected keys with values",
	} {
		if _, err := plan.Parse([]byte(text)); eval.ProblemsIn(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestParseTakesFilesAsPeopleWriteThem(t *testing.T) {
	for name, text := range map[string]string{
		"json":    "{\n\t\"name\": \"2024\", \"scorers\": [{\"kind\": \"rule\", \"rules\": [{\"op\": \"equals\", \"value\": \"007\"}]}]\n}",
		"windows": "\ufeffname: 2024\r\nscorers:\r\n  - kind: rule\r\n    rules: [{op: equals, value: 007}]\r\n---\r\n",
		"anchors": "name: 2024\nscorers:\n  - &a {kind: rule, rules: [{op: equals, value: 007}]}\n  - {<<: *a, name: b}",
	} {
		file, err := plan.Parse([]byte(text))
		if err != nil || file.Spec.Name != "2024" || file.Spec.Scorers[len(file.Spec.Scorers)-1].Rules[0].Value != "007" {
			t.Errorf("%s gives %+v, %v", name, file, err)
		}
	}
}

func TestEmptyKeyClearsAVariantsField(t *testing.T) {
	file, err := plan.Parse([]byte(`compare: {variants: [{name: bare, app: {system: "", knowledge: null, model: m}}]}`))
	if err != nil || !slices.Equal(file.Spec.Compare.Variants[0].Clear, []string{"system", "knowledge"}) {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestLocateFallsBackToTheNearestKey(t *testing.T) {
	file, err := plan.Parse([]byte("name: a\nscorers:\n  - {kind: rule}\n  - kind: judge\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Locate(eval.Invalid("scorers[1].prompt", "Missing.")).Error(); got != "line 4: scorers[1].prompt: Missing." {
		t.Error(got)
	}
}
