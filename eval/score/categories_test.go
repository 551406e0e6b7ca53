package score_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/score"
)

const graded = `{name: m, kind: judge, model: j, prompt: "Grade {{output}}", categories: {right: 1, partly_right: 0.25, wrong: 0, "错": 0}}`

func TestJudgeChoosesACategoryByName(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]eval.Category{
		"right": {Name: "right", Value: 1}, "Partly right": {Name: "partly_right", Value: 0.25}, "错": {Name: "错"},
	} {
		judge := replies(t, `{"reason": "So.", "category": "`+given+`"}`)
		verdict, err := build(t, graded, judge.env).Score(t.Context(), newCase("x", ""), memo{})
		if err != nil || verdict.Scores[0].Category != want.Name || verdict.Scores[0].Value != want.Value {
			t.Errorf("%s gave %+v, %v", given, verdict, err)
		}
		call := judge.wantCalls(t, 1)[0]
		names := gjson.GetBytes(call.Body, "response_format.json_schema.schema.properties.category.enum|@ugly").Raw
		if names != `["right","partly_right","wrong","错"]` || strings.Contains(call.User, "0.25") {
			t.Errorf("the judge may choose from %s, and was told %q", names, call.User)
		}
	}
}

func TestAnUnknownCategoryIsNeverAScore(t *testing.T) {
	t.Parallel()
	for _, given := range []string{`"mostly right"`, `1`, `null`, `""`, `"right, wrong"`} {
		judge := replies(t, `{"category": `+given+`}`)
		verdict, err := build(t, graded, judge.env).Score(t.Context(), newCase("x", ""), memo{})
		wantError(t, verdict, err, "must be one of")
		judge.wantCalls(t, 2)
	}
}

func TestCategoriesKeepTheirOrderInJSON(t *testing.T) {
	t.Parallel()
	spec, _ := check(t, graded, newEnv())
	var read eval.Scorer
	if err := json.Unmarshal([]byte(eval.JSONText(spec)), &read); err != nil || !reflect.DeepEqual(read, spec) {
		t.Errorf("%s was read as %+v, %v", eval.JSONText(spec), read, err)
	}
	for _, bad := range []string{`["a", "b"]`, `"a"`, `{"a": "1"}`, `{"a": null}`} {
		if err := json.Unmarshal([]byte(bad), new(eval.Categories)); err == nil {
			t.Errorf("%s was taken for categories", bad)
		}
	}
}

func TestCategoriesAndChecklistsAreChecked(t *testing.T) {
	t.Parallel()
	const own = `prompt: "{{output}}", `
	for keys, want := range map[string]string{
		own + `categories: {a: 1}`:                      "from 2 to 20",
		own + `categories: {}`:                          "from 2 to 20",
		own + `categories: {a: 1, b: 1}`:                "two different values",
		own + `categories: {a: 1, b: .inf}`:             "two different values",
		own + `categories: {a: 1, b: .nan, c: 0}`:       "two different values",
		own + `categories: {a_b: 1, A b: 0}`:            "too alike",
		own + `categories: {"": 1, b: 0}`:               "cannot name",
		own + `categories: {a: 1, b: 0}, pass: 2`:       "pass mark",
		own + `categories: {a: 1, b: 0}, scale: [0, 1]`: "no scale",
		own + `categories: {a: 1, b: 0}, checklist: x`:  "not both",
		`categories: {a: 1, b: 0}`:                      "Write the judge's prompt",
		`template: tone, categories: {a: 1, b: 0}`:      "describe your categories",
		`template: refusal, categories: {a: 1, b: 0}`:   "Keep those names",
		`template: refusal, scale: [0, 1]`:              "Keep those names",
		`template: tone, checklist: x`:                  "needs no prompt",
		`checklist: x, step: 0.5`:                       "no step",
		`checklist: note`:                               "write {{note}}",
		`checklist: "{{rubric}}"`:                       "rubric",
		`checklist: "{{output}}"`:                       "output",
		`checklist: " "`:                                "from 1 to 50",
		`checklist: [` + strings.Repeat("x,", 51) + `]`: "has 51",
	} {
		_, _, err := score.Check(t.Context(), parse(t, "{name: m, kind: judge, model: j, "+keys+"}"), newEnv())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", keys, err, want)
		}
	}
}

func TestATemplatesCategoriesTakeOtherValues(t *testing.T) {
	t.Parallel()
	_, metrics := check(t, `{kind: judge, model: j, template: refusal,
		categories: {rightly_answered: 1, rightly_refused: 1, wrongly_refused: 0.5, wrongly_answered: -2}}`, newEnv())
	if m := metrics[0]; m.Min != -2 || m.Max != 1 || m.Step != 0 {
		t.Errorf("got %+v", m)
	}
}
