package score_test

import (
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

// nested is a number inside many lists.
func nested(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }

func TestRowsThatARuleCannotScore(t *testing.T) {
	type row struct{ rule, output, reference, want string }
	rows := []row{
		{`op: contains, value: "{{note}}"`, "x", "y", "blank in this row"},
		{`op: contains, value: "Ref: {{Best Answer}}"`, "Ref: ", "", "reference is blank"},
		{`op: contains_all, values: ["{{note}}"]`, "x", "y", "blank in this row"},
		{`op: contains_all, value: "{{reference}}"`, "x", "[]", "blank in this row"},
		{`op: regex, value: "x|{{note}}"`, "x", "y", "blank in this row"},
		{`op: number, value: "{{reference}}"`, "4", "some", "exactly one number"},
		{`op: number, value: "{{reference}}"`, "4", "4 or 5", "exactly one number"},
		{"op: json, schema: {items: {minimum: 0}}", "[1e9999999]", "", "too many digits"},
		{"op: json, schema: {$ref: '#'}", "1", "", "back to itself"},
		{`op: choice, value: "{{reference}}"`, "B", "Paris", "letter or letters"},
		{`op: json_equals, value: "{{reference}}"`, "{}", "Paris", "must be JSON"},
		{"op: number, value: 1", strings.Repeat("1 ", 600_000), "", "up to 1048576 bytes"},
		{`op: regex, value: '(\w+\s+){500}z'`, strings.Repeat("word ", 200_000), "", "too costly"},
		{`op: json, schema: {pattern: '(\w+\s+){500}z'}`, `"` + strings.Repeat("word ", 200_000) + `"`, "", "too costly"},
		{"op: json, schema: {type: array, items: {$ref: '#'}}", nested(9000), "", "too deeply nested"},
		{"op: json, schema: {type: array, anyOf: [{items: {$ref: '#'}}, {items: {$ref: '#'}}]}", nested(40), "", "too deeply nested"},
		{"op: json, schema: {not: {$ref: '#/$defs/a'}, $defs: {a: {type: array, oneOf: [{items: {$ref: '#/$defs/a'}}, " +
			"{items: {$ref: '#/$defs/a'}}]}}}", nested(40), "", "too deeply nested"},
		{"op: latency, max: 5", "x", "", "No latency"},
		{"op: bleu", strings.Repeat("x", 200_001), "x", "up to 200000 characters"},
		{`op: json_field, path: a, value: "{{reference}}"`, "x", "", "reference is blank"},
	}
	for _, op := range score.Ops {
		if op.Takes("value") && !op.Takes("path") {
			rows = append(rows, row{"op: " + op.Op + `, value: "{{reference}}"`, "x", " \u3000", "reference is blank"})
		}
	}
	for _, c := range rows {
		// Neither negation nor another rule that passes may turn the error into a score.
		scorer := ruleScorer(t, "any", "{op: length, min: 0}, {"+c.rule+", not: true}")
		verdict, err := scorer.Score(t.Context(), newCase(c.output, c.reference), memo{})
		wantError(t, verdict, err, "Rule 2 (not ", c.want)
	}
}

func TestCombiningRules(t *testing.T) {
	const pass, fail = "{op: contains, value: a}", "{op: contains, value: b, not: true}"
	for _, c := range []struct {
		combine, rules string
		want, step     float64
		reason         string
	}{
		{"all", pass + "," + fail, 0, 1, "Rule 2 (not contains) failed: the output contains “b”."},
		{"any", fail + "," + pass, 1, 1, "Rule 2 (contains) passed"},
		{"mean", "{op: contains, value: a, weight: 3}," + fail, 0.75, 0, "Rule 2 (not contains) failed"},
		{"mean", pass, 1, 1, "Rule contains passed"},
		{"all", pass + ",{op: edit_similarity, value: ax}", 0.5, 0, "Rule 2 (edit_similarity) scored 0.500"},
		{"any", fail + ",{op: edit_similarity, value: ax}", 0.5, 0, "Rule 1 (not contains) failed"},
		{"all", "{op: edit_similarity, value: ax, threshold: 0.6}", 0, 1, "Rule edit_similarity failed: 0.5 is below"},
	} {
		scorer := ruleScorer(t, c.combine, c.rules)
		verdict, err := scorer.Score(t.Context(), newCase("ab", ""), memo{})
		if err != nil {
			t.Fatal(err)
		}
		got, metric := verdict.Scores[0], scorer.Metrics()[0]
		if got.Value != c.want || !strings.HasPrefix(got.Reason.String(), c.reason) ||
			!reflect.DeepEqual(metric, eval.Metric{Name: "m", Scorer: "m", Max: 1, Step: c.step}) {
			t.Errorf("%s of %s = %+v as %+v", c.combine, c.rules, got, metric)
		}
	}
}

func TestGradedRulesMatchTheStandardTools(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Vectors []map[string]any }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Vectors) == 0 {
		t.Fatal("no vectors:", err)
	}
	for _, op := range []string{"bleu", "chrf", "rouge_l", "token_f1"} {
		scorer := ruleScorer(t, "all", "{op: "+op+"}")
		for _, v := range file.Vectors {
			verdict, err := scorer.Score(t.Context(), newCase(v["output"].(string), v["reference"].(string)), memo{})
			if err != nil || math.Abs(verdict.Scores[0].Value-v[op].(float64)) > 1e-9 {
				t.Errorf("%s of %q = %+v, %v; want %v", op, v["output"], verdict.Scores, err, v[op])
			}
		}
	}
}

func BenchmarkRules(b *testing.B) {
	const sentence = "Refunds reach your card within 5 working days of the return. 退款将在五个工作日内到账。"
	for size, repeats := range map[string]int{"short": 8, "long": 400} {
		row := newCase(strings.Repeat(sentence, repeats), strings.Repeat(strings.ReplaceAll(sentence, "r", "l"), repeats))
		for _, rule := range []string{
			"contains, value: days", "regex, value: 'x{{query}}'", "number, value: 6", "edit_similarity", "rouge_l", "bleu", "chrf",
		} {
			scorer := ruleScorer(b, "all", "{op: "+rule+"}")
			name, _, _ := strings.Cut(rule, ",")
			b.Run(size+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if _, err := scorer.Score(b.Context(), row, memo{}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
