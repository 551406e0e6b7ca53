package app_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/app"
)

func TestAServiceReportsItsToolCalls(t *testing.T) {
	t.Parallel()
	const (
		seven, eight = `{"name":"track","arguments":{"order":7}}`, `{"name":"track","arguments":{"order":8}}`
		one, two     = `track({"order":7})`, `track({"order":7})` + "\n" + `track({"order":8})`
	)
	plain := eval.HTTP{AnswerPath: "answer", ToolCallsPath: "calls", Events: eval.EventsAppend}
	whole := eval.HTTP{AnswerPath: "choices[0].message.content", ToolCallsPath: "choices[0].message.tool_calls"}
	streamed := eval.HTTP{AnswerPath: "choices[0].delta.content", ToolCallsPath: "choices[0].delta.tool_calls"}
	openAI := `{"choices":[{"message":{"content":null,"tool_calls":[{"id":"a","function":{"name":"track","arguments":"{\"order\":7}"}}]},` +
		`"finish_reason":"tool_calls"}]}`
	delta := func(piece string) string { return `{"choices":[{"delta":{"tool_calls":[{"index":0,` + piece + `}]}}]}` }
	for name, test := range map[string]struct {
		spec                      eval.HTTP
		reply, text, calls, fault string
	}{
		"with an answer":  {spec: plain, reply: `{"answer":"Soon.","calls":[` + seven + "," + eight + `]}`, text: "Soon.", calls: two},
		"the same twice":  {spec: plain, reply: `{"answer":"","calls":[` + seven + "," + seven + `]}`, calls: one + "\n" + one},
		"no call":         {spec: plain, reply: `{"answer":"Hello."}`, text: "Hello."},
		"OpenAI's":        {spec: whole, reply: openAI, calls: one},
		"one an event":    {spec: plain, reply: events(`{"calls":`+seven+`}`, `{"calls":`+eight+`}`, `{"answer":"Soon."}`, "[DONE]"), text: "Soon.", calls: two},
		"all, each event": {spec: plain, reply: events(`{"calls":[`+seven+`]}`, `{"calls":[`+seven+","+eight+`]}`, "[DONE]"), calls: two},
		"in pieces": {spec: streamed, calls: one, reply: events(delta(`"id":"a","function":{"name":"track","arguments":""}`),
			delta(`"function":{"arguments":"{\"order\""}`), delta(`"function":{"arguments":":7}"}`), "[DONE]")},
		"in each step": {
			spec:  eval.HTTP{AnswerPath: "answer", ToolCallsPath: "steps[].tool_calls"},
			reply: `{"answer":"Soon.","steps":[{"tool_calls":[` + seven + `]},{},{"tool_calls":[` + eight + `]}]}`, text: "Soon.", calls: two,
		},
		"nothing at all": {spec: plain, reply: `{"answer":"","calls":[]}`, fault: "blank answer"},
		"not calls":      {spec: plain, reply: `{"answer":"Soon.","calls":[7]}`, fault: "other than tool calls"},
		"a wrong path":   {spec: plain, reply: `{"answer":"Soon.","tool_calls":[` + seven + `]}`, fault: "correct the tool calls path"},
		"no path":        {spec: eval.HTTP{AnswerPath: whole.AnswerPath}, reply: openAI, fault: "Set the tool calls path"},
		"its own key":    {spec: plain, reply: `{"calls":[{"name":"a","arguments":{"k":"` + string(key) + `"}}]}`, fault: "its own key"},
	} {
		output, err := answerFrom(t, test.spec, test.reply)
		if (err == nil) != (test.fault == "") || err != nil && !strings.Contains(err.Error(), test.fault) ||
			output.Text != test.text || eval.CallsText(output.ToolCalls) != test.calls {
			t.Errorf("%s: got %q, %v, %v", name, output.Text, output.ToolCalls, err)
		}
	}
}

func TestAReplyWithoutCallsSaysWhetherItHasTheirPath(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		path, rest string
		has        bool
	}{
		{"calls", `"calls":[]`, true}, {"calls", `"calls":null`, true}, {"cals", `"calls":[]`, false},
		{"steps[].calls", `"steps":[{},{"calls":[]}]`, true}, {"steps[].calls", `"steps":[{"calls":null}]`, true},
		{"steps[].cals", `"steps":[{"calls":[]}]`, false}, {"steps[].cals", `"steps":[]`, false},
		{"a[].b[].calls", `"a":[{"b":[{"calls":[]}]}]`, true}, {"a[].b[].cals", `"a":[{"b":[{"calls":[]}]}]`, false},
		{`steps.#(type=="tol")#`, `"steps":[{"type":"tool"}]`, false}, {`steps.#(type=="tool")#.cal`, `"steps":[{"type":"tool"}]`, false},
	} {
		output, err := answerFrom(t, eval.HTTP{AnswerPath: "answer", ToolCallsPath: test.path}, `{"answer":"Hi.",`+test.rest+`}`)
		if err != nil || output.HasCallsPath != test.has {
			t.Errorf("%s in %s: got %v, %v", test.path, test.rest, output.HasCallsPath, err)
		}
	}
}

func TestToolDefinitionsAreChecked(t *testing.T) {
	t.Parallel()
	const want = `[{"type":"function","function":{"name":"track","parameters":{"type":"object"}}}]`
	for _, tools := range []any{
		want, `[{"name": "track", "input_schema": {"type": "object"}}]`,
		[]any{map[string]any{"name": "track", "parameters": map[string]any{"type": "object"}}},
	} {
		if spec, err := app.Check(eval.App{Model: "m", Tools: tools}, bare); err != nil || spec.Tools != want {
			t.Errorf("%v: got %v, %v", tools, spec.Tools, err)
		}
	}
	for tools, words := range map[string]string{
		"tools.json": "Only the command", `[{"name": "a"`: "cannot be read", `[{"name": "a"}, {"name": "a"}]`: "Two tools",
	} {
		if _, err := app.Check(eval.App{Model: "m", Tools: tools}, bare); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v", tools, err)
		}
	}
}
