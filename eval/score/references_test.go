package score_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func listCase(meaning eval.ReferenceList, output, reference string) eval.Case {
	c, own := newCase(output, reference, "A passage."), *header
	own.ReferenceList, c.Row.Header = meaning, &own
	return c
}

func TestRulesOnAReferenceThatIsAList(t *testing.T) {
	const ref, cities, colours = `, value: "{{reference}}"`, `["New York", "NYC"]`, `['red', ['blue', 'navy']]`
	for _, c := range []struct {
		rule, output, reference string
		one, whole              float64
	}{
		{"equals" + ref, "nyc", cities, 1, 0},
		{"equals" + ref, "Boston", cities, 0, 0},
		{"equals" + ref, cities, cities, 0, 1},
		{"equals" + ref, "navy", colours, 1, 0},
		{"equals" + ref, `["Red","navy"]`, colours, 0, 1},
		{"equals" + ref, "red, blue", colours, 0, 1},
		{"equals" + ref, "red, blue, green", colours, 0, 0},
		{"equals" + ref, "1", `["[0, 1]", "0 to 1"]`, 0, 0},
		{"equals" + ref, "[0, 1]", `["[0, 1]", "0 to 1"]`, 1, 0},
		{"equals" + ref, "Oslo", "Oslo", 1, 1},
		{`equals, value: "In {{Best Answer}}."`, "In NYC.", cities, 1, 0},
		{"contains_word" + ref, "It is navy.", colours, 1, 0},
		{"contains_word" + ref, "Navy and red.", colours, 1, 1},
		{"contains_all" + ref, "It is navy.", colours, 0, 0},
		{"contains_any" + ref, "It is navy.", colours, 1, 1},
		{`contains_all, values: ["{{reference}}", big]`, "NYC is big.", cities, 1, 0},
		{"regex, value: '^{{reference}}$'", "NYC", cities, 1, 0},
		{"number" + ref, "It is 12.", `["a lot", 12, 13]`, 1, -1},
		{"choice" + ref, "The answer is C.", `["A", "C"]`, 1, 0},
		{"choice" + ref, "The answer is A and C.", `["A", "C"]`, 0, 1},
		{"json_equals" + ref, "[2, 1]", "[[1, 2], [2, 1]]", 1, 0},
		{"json_equals" + ref, `{"a": 2}`, `[{"a": 1}, {"a": 2}]`, 1, 0},
		{"json_field, path: c" + ref, `{"c": "navy"}`, colours, 1, 0},
		{"json_field, path: c" + ref, `{"c": ["New York", "NYC"]}`, cities, 0, 1},
		{"token_f1", "York", cities, 2.0 / 3, 0.5},
		{"equals" + ref, "[]", "[]", -1, 1},
	} {
		for meaning, want := range map[eval.ReferenceList]float64{eval.ReferenceAny: c.one, eval.ReferenceWhole: c.whole} {
			for not, value := range map[string]float64{"false": want, "true": 1 - want} {
				scorer := ruleScorer(t, "all", "{op: "+c.rule+", not: "+not+"}")
				verdict, err := scorer.Score(t.Context(), listCase(meaning, c.output, c.reference), memo{})
				// A want of -1 stands for an error.
				if (err != nil) != (want < 0) || err == nil && math.Abs(verdict.Scores[0].Value-value) > 1e-12 {
					t.Errorf("{%s, not: %s} on %q and %s of %q = %+v, %v", c.rule, not, c.output, meaning, c.reference, verdict.Scores, err)
				}
			}
		}
	}
}

func TestEveryJudgeIsToldWhatAListMeans(t *testing.T) {
	const reply = `{"reason": "r", "score": 1, "winner": "tie", "sentences": [{"n": 1, "verdict": "no_claim"}], "refusal": true, "useful_passages": [],
		"facts": %s, "contradicts_reference": false}`
	for _, c := range []struct {
		meaning         eval.ReferenceList
		reference, told string
	}{
		{eval.ReferenceAny, `["New York", "NYC"]`, "a list of acceptable answers"},
		{eval.ReferenceWhole, `["red", "blue"]`, "all of its items are needed"},
		{eval.ReferenceWhole, `["red", ["blue", "navy"]]`, "the spellings of one item"},
		{eval.ReferenceAny, "NYC", ""},
		{"", `["red", "blue"]`, ""},
	} {
		facts := `{"n": 1, "evidence": [], "in_answer": true}`
		if c.meaning == eval.ReferenceWhole {
			facts += `, {"n": 2, "evidence": [], "in_answer": true}`
		}
		judge, row := replies(t, fmt.Sprintf(reply, "["+facts+"]")), listCase(c.meaning, "NYC", c.reference)
		for _, spec := range []string{
			"{kind: judge, model: j, template: correctness}", "{kind: rag, model: j}",
			`{kind: judge, model: j, prompt: "{{output}} or {{Best Answer}}"}`, "{kind: judge, model: j, template: safety}",
		} {
			if _, err := build(t, spec, judge.env).Score(t.Context(), row, memo{}); err != nil {
				t.Fatal(err)
			}
		}
		other := listCase(c.meaning, "Boston", c.reference)
		if _, err := pairwise(t, "closer_to_reference", judge.env).Compare(t.Context(), row, other, memo{}); err != nil {
			t.Fatal(err)
		}
		for _, call := range judge.wantCalls(t, 7) {
			wanted := c.told != "" && (strings.Contains(call.User, c.reference) || strings.Contains(call.User, "<data_reference>"))
			if strings.Contains(call.User, "reference is a list") != wanted || wanted && !strings.Contains(call.User, c.told) {
				t.Errorf("with %q of %s, the judge was asked:\n%s", c.meaning, c.reference, call.User)
			}
		}
	}
}

func TestWhichScorersDependOnWhatAListMeans(t *testing.T) {
	for spec, want := range map[string]bool{
		`{kind: rule, rules: [{op: length, max: 9}, {op: equals, value: "{{Best Answer}}"}]}`: true,
		`{kind: rule, rules: [{op: token_f1}]}`:                                               true,
		`{kind: rule, rules: [{op: contains_all, values: ["{{reference}}"]}]}`:                true,
		`{kind: rule, rules: [{op: contains_all, value: "{{reference}}"}]}`:                   false,
		`{kind: rule, rules: [{op: equals, value: "{{note}} {{!reference}}"}]}`:               false,
		`{kind: judge, model: j, template: correctness}`:                                      true,
		`{kind: judge, model: j, template: tone}`:                                             false,
		`{kind: rag, model: j}`:                     true,
		`{kind: rag, model: j, references: ignore}`: false,
	} {
		if checked, _ := check(t, spec, newEnv()); score.UsesReferenceList(checked, newEnv().Scope) != want {
			t.Errorf("%s: want %v", spec, want)
		}
	}
}
