package score_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

var toolsHeader = eval.NewHeader([]string{"query", "expected_tools", "tools"},
	eval.Roles{Query: "query", ExpectedTools: "expected_tools", Tools: "tools"})

func withTools(env score.Env) score.Env {
	env.Scope.Header, env.Scope.ToolCalls = toolsHeader, true
	return env
}

// callsCase takes each call as a name, a space and its arguments.
func callsCase(expected string, made ...string) eval.Case {
	c := eval.Case{Row: eval.Row{Header: toolsHeader, Cells: []string{"Where is it?", expected, `[{"name": "track"}]`}}}
	for _, written := range made {
		name, arguments, _ := strings.Cut(written, " ")
		c.ToolCalls = append(c.ToolCalls, eval.ToolCall{Name: name, Arguments: arguments})
	}
	return c
}

func TestToolsDiagnoses(t *testing.T) {
	t.Parallel()
	const (
		track = `[{"name": "track", "arguments": {"order": 7}}]`
		both  = `[{"name": "track", "arguments": {"order": 7}}, {"name": "refund"}]`
		twice = `[{"name": "track", "arguments": {"order": 7}}, {"name": "track", "arguments": {"order": 8}}]`
		ship  = `[{"name": "ship", "arguments": {"to": {"city": {"any_of": ["São Paulo", "SP"]}, "zip": {"any_of": [1], "optional": true}}}}]`
	)
	for _, test := range []struct {
		keys, expected    string
		made              []string
		choice            float64
		diagnosis, reason string
	}{
		{"", track, []string{`track {"order": 7.0}`}, 1, "right_calls", ""},
		{"", "[]", nil, 1, "right_calls", "none was made"},
		{"", both, []string{`refund {"any": 1}`, `track {"order": 7}`}, 1, "right_calls", ""},
		{"", `[{'name': 'ping', 'args': {}}]`, []string{"ping"}, 1, "right_calls", ""},
		{"", ship, []string{`ship {"to": {"city": " são  PAULO"}}`}, 1, "right_calls", ""},
		{"", ship, []string{`ship {"to": {"city": "SP", "zip": null}}`}, 1, "right_calls", ""},
		{"", ship, []string{`ship {"to": {"city": "SP", "zip": 2}}`}, 1, "wrong_argument", "“to.zip” is 2, but should be 1."},
		{"", ship, []string{`ship {"to": {"city": "Rio"}}`}, 1, "wrong_argument", `is "Rio", but should be one of ["São Paulo","SP"]`},
		{"", track, []string{`track {"order": "7"}`}, 1, "wrong_argument", `“order” is "7", but should be 7.`},
		{"", track, []string{`track {}`}, 1, "wrong_argument", "lacks the argument “order”, which should be 7."},
		{"", track, []string{`track {"order": 7, "fast": true}`}, 1, "wrong_argument", "“fast”, set to true"},
		{"", `[{"name": "a", "arguments": {"id": 9007199254740993}}]`, []string{`a {"id": 9007199254740992}`}, 1, "wrong_argument", "993"},
		{"", twice, []string{`track {"order": 9}`, `track {"order": 7}`}, 1, "wrong_argument", "is 9, but should be 8."},
		{"", track, []string{`Track {"order": 7}`}, 0, "wrong_tool", "“Track” was called in place of “track”"},
		{"", twice, []string{`track {"order": 8}`}, 0, "missing_call", `track({"order": 7})`},
		{"", track, []string{`track {"order": 7}`, `track {"order": 7}`}, 0, "extra_call", "was not expected"},
		{"", "[]", []string{"track"}, 0, "unwanted_call", "“track” was called"},
		{"", track, []string{`track {"order": `}, 1, "malformed_call", "not a JSON object"},
		{"", `["track"]`, []string{`track [7]`}, 1, "malformed_call", "not a JSON object"},
		{"order: exact", both, []string{"refund", `track {"order": 7}`}, 0, "wrong_order", "Call 1, to “refund”, should come after call 2"},
		{"order: exact", twice, []string{`track {"order": 8}`, `track {"order": 7}`}, 1, "wrong_order", ""},
		{"extra: allow", track, []string{"search", `track {"order": 1}`, `track {"order": 7}`}, 1, "right_calls", ""},
		{"extra: allow", track, []string{"search"}, 0, "missing_call", ""},
		{"extra: allow", "[]", []string{"search"}, 0, "unwanted_call", ""},
		{"extra: allow, order: exact", both, []string{"refund", `track {"order": 7}`, "refund"}, 1, "right_calls", ""},
	} {
		scorer := build(t, "{kind: tools, "+test.keys+"}", withTools(newEnv()))
		verdict, err := scorer.Score(t.Context(), callsCase(test.expected, test.made...), memo{})
		if err != nil || verdict.Diagnosis().String() != test.diagnosis || verdict.Scores[1].Value != test.choice ||
			(verdict.Scores[0].Value == 1) != (test.diagnosis == "right_calls") || !strings.Contains(verdict.Scores[0].Reason.String(), test.reason) {
			t.Errorf("%+v: got %s, %v, %v", test, verdict.Diagnosis(), verdict.Scores, err)
		}
	}
}

func TestACallWrittenAsTextIsNoCall(t *testing.T) {
	t.Parallel()
	scorer := build(t, "{kind: tools}", withTools(newEnv()))
	for _, test := range [][3]string{
		{`["track"]`, `[{"arguments": {"order": 7}, "name": "track"}]`, "malformed_call"},
		{`["track"]`, "<tool_call>\n" + `{"name": "track", "arguments": {"order": `, "malformed_call"},
		{`[]`, `{"name": "track", "parameters": {}}`, "unwanted_call"},
		{`[]`, `{"name": "Oslo", "country": "Norway"}`, "right_calls"},
		{`[]`, `A call looks like {"name": "track", "arguments": {}}.`, "right_calls"},
	} {
		c := callsCase(test[0])
		c.Output = test[1]
		verdict, err := scorer.Score(t.Context(), c, memo{})
		if err != nil || verdict.Diagnosis().String() != test[2] || (verdict.Scores[0].Value == 1) != (test[2] == "right_calls") {
			t.Errorf("%q: got %s, %v, %v", test, verdict.Diagnosis(), verdict.Scores, err)
		}
	}
}

func TestToolsGivesNoScoreWithoutUsableExpectedCalls(t *testing.T) {
	t.Parallel()
	scorer := build(t, "{kind: tools}", withTools(newEnv()))
	if verdict, err := scorer.Score(t.Context(), callsCase(" ", "track"), memo{}); err != nil || len(verdict.Skipped) != 2 {
		t.Errorf("a blank cell gave %+v, %v", verdict, err)
	}
	for expected, words := range map[string]string{
		"track order 7":                   "not a list of tool calls",
		`[{"name": "a", "arguments": 7}]`: "must be a JSON object",
		`[{"name": "a", "arguments": {"b": [{"any_of": [1], "optinal": true}]}}]`: "choices for the argument “b”",
		"[" + strings.Repeat(`"a",`, 500) + `"a"]`:                                "at most 500",
	} {
		verdict, err := scorer.Score(t.Context(), callsCase(expected, "a"), memo{})
		wantError(t, verdict, err, words)
	}
}

// TestToolsPairsAsManyCallsAsAnyPairingCould compares the scorer with a search through every pairing.
func TestToolsPairsAsManyCallsAsAnyPairingCould(t *testing.T) {
	t.Parallel()
	scorer, random := build(t, "{kind: tools}", withTools(newEnv())), rand.New(rand.NewPCG(19, 1))
	for range 500 {
		var choices [][]int
		var values []int
		var expected, made []string
		for i := range 1 + random.IntN(5) {
			choices, values = append(choices, random.Perm(4)[:1+random.IntN(3)]), append(values, random.IntN(4))
			expected = append(expected, fmt.Sprintf(`{"name": "f", "arguments": {"x": {"any_of": %s}}}`, eval.JSONText(choices[i])))
			made = append(made, fmt.Sprintf(`f {"x": %d}`, values[i]))
		}
		verdict, err := scorer.Score(t.Context(), callsCase("["+strings.Join(expected, ",")+"]", made...), memo{})
		if err != nil {
			t.Fatal(err)
		}
		right := slices.DeleteFunc(verdict.Detail.Calls, func(pair eval.CallPair) bool { return pair.Fault != eval.NoDiagnosis })
		if want := mostPairs(choices, values); len(right) != want {
			t.Fatalf("%v against %v: %d right pairs, want %d", values, choices, len(right), want)
		}
	}
}

func mostPairs(choices [][]int, values []int) (most int) {
	for i, value := range values {
		pairs := mostPairs(choices[1:], slices.Delete(slices.Clone(values), i, i+1))
		if slices.Contains(choices[0], value) {
			pairs++
		}
		most = max(most, pairs)
	}
	return most
}

func TestJudgesSeeToolCallsOnce(t *testing.T) {
	t.Parallel()
	for template, parts := range map[string][]string{
		"relevance": {"[Tool call] track({\"order\": 7})\nOne moment."},
		"tool_use":  {"<data_calls>\ntrack({\"order\": 7})\n", "<data_tools>\n[{\"name\": \"track\"}]\n"},
	} {
		judge, c := replies(t, `{"reason": "So.", "score": 1}`), callsCase("", `track {"order": 7}`)
		c.Output = "One moment."
		if _, err := build(t, "{name: j, kind: judge, model: j, template: "+template+"}", withTools(judge.env)).Score(t.Context(), c, memo{}); err != nil {
			t.Fatal(err)
		}
		prompt := judge.wantCalls(t, 1)[0].User
		for _, part := range append(parts, `"order"`) {
			if strings.Count(prompt, part) != 1 {
				t.Errorf("%s: want %q once in\n%s", template, part, prompt)
			}
		}
	}
}

func TestOutputsThatDifferOnlyInTheirCallsAreCompared(t *testing.T) {
	t.Parallel()
	judge := replies(t, `{"reason": "So.", "winner": "tie"}`)
	verdict, err := pairwise(t, "better_answer", withTools(judge.env)).Compare(t.Context(), callsCase("", "track"), callsCase("", "refund"), memo{})
	if err != nil || verdict.Preference.Identical || !strings.Contains(judge.wantCalls(t, 2)[0].User, "refund()") {
		t.Errorf("got %+v, %v", verdict, err)
	}
}

func TestRAGSkipsAnOutputOfCallsAlone(t *testing.T) {
	t.Parallel()
	judge := replies(t, "unused")
	scorer := build(t, "{kind: rag, model: j}", withTools(judge.env))
	verdict, err := scorer.Score(t.Context(), callsCase("", "search"), memo{})
	if judge.wantCalls(t, 0); err != nil || len(verdict.Skipped) != len(scorer.Metrics()) {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
