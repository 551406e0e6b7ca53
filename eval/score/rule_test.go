package score_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"assay/eval/score"
)

// ruleScorer builds a scorer from rules in YAML's flow style.
func ruleScorer(t testing.TB, combine, rules string) score.Scorer {
	t.Helper()
	return build(t, "{name: m, kind: rule, combine: "+combine+", rules: ["+rules+"]}", newEnv())
}

func TestRules(t *testing.T) {
	const ref = `value: "{{reference}}"`
	for _, c := range []struct {
		rule, output, reference string
		want                    float64
	}{
		{"op: equals, " + ref, " STRASSE\n 5 ", "Straße ５", 1},
		{"op: equals, " + ref, "yes.", "yes", 0},
		{"op: equals, match_case: true, " + ref, "Yes", "yes", 0},
		{"op: equals, match_space: true, " + ref, "yes ", "yes", 0},
		{"op: equals, " + ref, "cafe\u0301", "café", 1},
		{"op: equals, match_unicode: true, " + ref, "cafe\u0301", "café", 0},
		{"op: equals, " + ref, "can’t", "can't", 1},
		{"op: equals, " + ref, "“3–5 ﬁles”…\u200b", `"3-5 files"...`, 1},
		{"op: equals, " + ref, "102", "10²", 0},
		{"op: equals, " + ref, "H2O", "H₂O", 0},
		{"op: equals, " + ref, "1", "①", 0},
		{"op: contains, " + ref, "1½", "11", 0},
		{"op: contains_word, " + ref, "I know.", "no", 0},
		{"op: contains_word, " + ref, "I know: No.", "no", 1},
		{"op: contains_word, " + ref, "C#, C++17 or C#", "C", 0},
		{"op: contains_word, " + ref, "Use C++.", "C++", 1},
		{"op: contains_word, " + ref, "See issue#12.", "issue", 1},
		{"op: contains_word, " + ref, "15, 51, 1.5, 5.1, -5 or 5,000", "5", 0},
		{"op: contains_word, " + ref, "**-5**, $-5$, [-5], 答案是-5, -€5, `−5` or *.5*", "5", 0},
		{"op: contains_word, " + ref, "It is **-5**.", "-5", 1},
		{"op: contains_word, " + ref, "Gate B-5", "5", 1},
		{"op: contains_word, " + ref, "Well...5", "5", 1},
		{"op: contains_word, " + ref, "1/5 or 5/8", "5", 0},
		{"op: contains_word, " + ref, "On 15/03/2024", "2024", 1},
		{"op: contains_word, " + ref, "1,500", "500", 0},
		{"op: contains_word, " + ref, "From 3-5.", "5", 1},
		{"op: contains_word, " + ref, "10²", "10", 0},
		{"op: contains_word, " + ref, "I can’t", "can", 0},
		{"op: contains_word, " + ref, "**New  York**’s mayor", "new york", 1},
		{"op: contains_word, " + ref, "Use C++17", "C++", 1},
		{"op: contains_word, " + ref, "café", "caf", 0},
		{"op: contains_word, " + ref, "首都是北京。", "北京", 1},
		{"op: contains_word, " + ref, "需要5天", "5", 1},
		{"op: contains_word, " + ref, "十五天", "五天", 0},
		{"op: contains, " + ref, "It takes 30\u00a0Days.", "30 days", 1},
		{"op: contains, " + ref, "退款需要７天", "7天", 1},
		{"op: contains, value: sorry", "Gladly.", "", 0},
		{"op: starts_with, value: dear", "\nDear Sam", "", 1},
		{"op: starts_with, value: sam", "Dear Sam", "", 0},
		{"op: ends_with, value: sam", "Dear Sam\n", "", 1},
		{"op: ends_with, value: dear", "Dear Sam", "", 0},

		{"op: contains_any, values: [card, cash]", "Pay by Cash", "", 1},
		{`op: contains_any, values: [card, "{{note}}"]`, "Pay by cash", "", 0},
		{"op: contains_all, values: [card, cash]", "Pay by cash", "", 0},
		{"op: contains_all, " + ref, "cash or card", "card; cash;", 1},
		{"op: contains_all, " + ref, "cash or card", "['card', 'cash']", 1},
		{"op: contains_all, " + ref, "7 cards", `["card", 7]`, 1},
		{"op: contains_all, " + ref, "现金或刷卡", "刷卡、现金", 1},
		{"op: contains_any, " + ref, "It is 1 euro", "1,000, free", 0},
		{"op: contains_any, " + ref, "Paris", "Paris, Texas\nAustin", 0},
		{"op: contains_any, " + ref, "1 or 200km", "1,200km, free", 0},
		{"op: contains_any, " + ref, "Ann", `"hi, Ann", bye`, 0},
		{"op: contains_all, " + ref, "Hi, Ann; bye", `"hi, Ann", “bye”`, 1},
		{"op: contains_all, " + ref, "a;b and c", `"a;b", c`, 1},
		{"op: contains_all, " + ref, "it's Ann's", "it's, Ann's", 1},
		{"op: contains_all, " + ref, "NYC and Boston", `[["New York", "NYC"], "Boston"]`, 1},
		{"op: contains_all, " + ref, "NYC, New York", `[["New York", "NYC"], "Boston"]`, 0},

		{`op: regex, value: '^\d+$'`, "42\n", "", 1},
		{`op: regex, value: '^\d+$', match_space: true`, "42\n", "", 0},
		{"op: regex, value: sorry", "Sorry", "", 0},
		{"op: regex, value: sorry, ignore_case: true", "Sorry", "", 1},
		{"op: regex, value: '^{{reference}}$'", "1x5", "1.5", 0},
		{"op: regex, value: 'is {{reference}}'", "It is C++ (new)", "C++ (new", 1},
		{"op: regex, value: '[{{reference}}]'", "m", "a-z", 0},

		{"op: length, max: 4", " 退款成功\n", "", 1},
		{"op: length, max: 3", "退款成功", "", 0},
		{"op: length, min: 3, max: 3, unit: words", "Don't do that.", "", 1},
		{"op: length, min: 4, unit: words", "Don't do that.", "", 0},
		{"op: latency, max: 1500", "x", "", 1},
		{"op: latency, max: 1.2, unit: seconds", "x", "", 0},

		{"op: number, " + ref, "That is $1,250.00 in all [2].", "1250", 1},
		{"op: number, " + ref, "142", "42", 0},
		{"op: number, " + ref, "-42", "42", 0},
		{"op: number, " + ref, "I do not know.", "0", 0},
		{"op: number, " + ref, "3, yes, 3.0", "42", 0},
		{"op: number, value: 42, pick: any", "3 or 4", "", 0},
		{"op: number, " + ref, "6 boxes of 7. The answer is 42.", "42", 1},
		{"op: number, " + ref, "Not 42. The answer is 41.", "42", 0},
		{"op: number, " + ref, "12%", "0.12", 1},
		{"op: number, " + ref, "9007199254740993", "9007199254740992", 0},
		{"op: number, value: 1, tolerance: 0.3", "1.3", "", 1},
		{"op: number, value: 1, tolerance: 0.3", "1.31", "", 0},
		{"op: number, value: -200, tolerance: 5, unit: percent", "-190", "", 1},
		{"op: number, value: 200, tolerance: 5, unit: percent", "189", "", 0},
		{"op: number, value: 3, pick: first", "3 or 4", "", 1},
		{"op: number, value: 3, pick: last", "3 or 4", "", 0},
		{"op: number, value: 4, pick: any", "3, 4 or 5", "", 1},
		{"op: number, " + ref, "6 times 7 makes 42", "42", 1},
		{"op: number, " + ref, "6 times 7 makes 42", "6", 0},
		{"op: number, " + ref, `\boxed{2\pi}`, "2", 0},
		{"op: number, " + ref, `\boxed{2\pi}`, "2π", 1},
		{"op: number, " + ref, "5", `\sqrt{5}`, 0},
		{"op: number, " + ref, `It is $\sqrt{5}$.`, `\sqrt{5}`, 1},
		{"op: number, " + ref, `\sqrt{5}`, "5", 0},
		{"op: number, " + ref, `2\frac{1}{2}`, "2.5", 1},
		{"op: number, " + ref, `2\frac{1}{2}`, "21/2", 0},
		{"op: number, " + ref, `\boxed{12\,400}`, "12400", 1},
		{"op: number, " + ref, "3亿5000万", "350000000", 1},
		{"op: number, " + ref, "3亿5000万", "3亿", 0},
		{"op: number, " + ref, "三分之一", "3", 0},
		{"op: number, " + ref, "三分之一", "1/3", 1},
		{"op: number, " + ref, "Of 20 seats, the answer is [17]", "17", 1},
		{"op: number, " + ref, "The answer is 3 or 4", "4", 0},
		{"op: number, " + ref, "The answer is 1/3 ≈ 0.33", "1/3", 1},
		{"op: number, " + ref, "3, 4", "3, 4", 1},
		{"op: number, " + ref, "4", "3, 4", 0},
		{"op: number, " + ref, "42", "6 boxes of 7 = 42", 1},
		{"op: number, " + ref, "18", "9 * 2 dollars\n#### 18", 1},
		{"op: number, " + ref, "12", "12 apples", 1},

		{"op: choice, " + ref, "Not A. The answer is (B).", "b", 1},
		{"op: choice, " + ref, "【答案】A、C", `["C", "A"]`, 1},
		{"op: choice, " + ref, "The answer is A.", "AC", 0},
		{"op: choice, " + ref, "A cat.", "A", 0},

		{"op: json", ` {"a": [1]} `, "", 1},
		{"op: json", `{"a": 1} Done.`, "", 0},
		{"op: json", "```json\n{}\n```", "", 0},
		{"op: json, schema: {type: object, required: [a]}", `{"a": 1}`, "", 1},
		{"op: json, schema: {type: object, required: [a]}", `{"b": 1}`, "", 0},
		{`op: json, schema: '{"$defs": {"d": {"format": "date"}}, "$ref": "#/$defs/d"}'`, `"2026-13-01"`, "", 0},
		{"op: json_field, path: '$.items[1].name', " + ref, `{"items": [{}, {"name": "Lamp"}]}`, "lamp", 1},
		{"op: json_field, path: total, " + ref, "Here:\n```json\n{\"total\": 5.0}\n```", "5", 1},
		{"op: json_field, path: id, " + ref, `{"id": 9007199254740993}`, "9007199254740992", 0},
		{"op: json_field, path: ok, " + ref, `{"ok": true}`, "TRUE", 1},
		{"op: json_field, path: o, " + ref, `{"o": {"a": 1, "b": [2]}}`, `{"b":[2],"a":1}`, 1},
		{"op: json_field, path: $, " + ref, `{"a": 1.0}`, `{"a": 1}`, 1},
		{"op: json_field, path: $, " + ref, `"yes"`, "Yes", 1},
		{"op: json_field, path: '$[0]', " + ref, "[7]", "7", 1},
		{"op: json_field, path: '$[\"a.b\"]', " + ref, `{"a.b": 7}`, "7", 1},
		{"op: json_field, path: o, " + ref, `{"o": {"id": 9007199254740993}}`, `{"id": 9007199254740992}`, 0},
		{"op: json_field, path: o, " + ref, `{"o": {"a": "X", "b": true}}`, "{'b': True, 'a': 'x'}", 1},
		{"op: json_equals, " + ref, "```json\n{\"b\": [1, 2.0], \"a\": null}\n```", `{"a":null,"b":[1,2]}`, 1},
		{"op: json_equals, " + ref, `{"a": 1, "b": 2}`, `{"a": 1}`, 0},
		{"op: json_equals, " + ref, "{}", `{"a": null}`, 0},
		{"op: json_equals, " + ref, "[2, 1]", "[1, 2]", 0},
		{"op: json_equals, " + ref, `["1"]`, "[1]", 0},
		{"op: json_equals, match_case: true, " + ref, `["A"]`, `["a"]`, 0},
		{"op: json_equals, " + ref, "no", "null", 0},
		{"op: json, schema: {type: array}", nested(9000), "", 1},
		{"op: json, schema: {type: [array, number], items: {$ref: '#'}}", nested(200), "", 1},
		{"op: json, schema: {pattern: '^a', format: email}", `"b@example.com"`, "", 0},
		{"op: json, schema: {$ref: 'https://json-schema.org/draft/2020-12/schema'}", `{"type": 1}`, "", 0},
		{`op: regex, value: '^[\s\S]{0,1000}$'`, strings.Repeat("x", 1<<20), "", 0},
		{"op: json_field, path: a", `{"a": 0}`, "", 1},
		{"op: json_field, path: a", `{"a": null}`, "", 0},
		{"op: json_field, path: a", `{"b": 1}`, "", 0},
		{"op: json_field, path: a", `{"a": 1`, "", 0},

		{"op: edit_similarity", "Kitten", "sitting", 4.0 / 7},
		{"op: edit_similarity, threshold: 0.8", "abcde", "abcdx", 1},
		{"op: edit_similarity, threshold: 0.81", "abcde", "abcdx", 0},
		{"op: token_f1, value: 'a b c d'", "D, a!", "", 2.0 / 3},
		{"op: rouge_l", "好", "好", 1},
		{"op: bleu, ignore_case: true", "YES it is", "yes it is", 1},
		{"op: chrf", "ใช่", "ใช่", 1},
	} {
		for not, want := range map[string]float64{"false": c.want, "true": 1 - c.want} {
			row := newCase(c.output, c.reference)
			row.Latency = 1500 * time.Millisecond
			verdict, err := ruleScorer(t, "all", "{"+c.rule+", not: "+not+"}").Score(t.Context(), row, memo{})
			if err != nil || math.Abs(verdict.Scores[0].Value-want) > 1e-12 {
				t.Errorf("{%s, not: %s} on %.200q and %q = %+v, %v; want %v", c.rule, not, c.output, c.reference, verdict, err, want)
			}
		}
	}
}
