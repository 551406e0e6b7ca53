package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

const ordersSet = `{"query": "Where is 7?", "tools": [{"name": "track"}], "expected_tools": [{"name": "track", "arguments": {"order": 7}}]}
{"query": "Where is 8?", "tools": [{"name": "track"}], "expected_tools": [{"name": "track", "arguments": {"order": 8}}]}
`

// callsFirstTool always asks about order 7.
func callsFirstTool(call llmtest.Call) llmtest.Response {
	name := gjson.GetBytes(call.Body, "tools.0.function.name").Str
	return llmtest.Response{ToolCalls: []eval.ToolCall{{Name: name, Arguments: `{"order": 7}`}}}
}

// results returns one value from each line of out.jsonl.
func (f folder) results(path string) string {
	return gjson.GetBytes(must(os.ReadFile(f.path("out.jsonl"))), "..#."+path).Raw
}

func TestToolsComeFromTheRowOrAFile(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.write("orders.jsonl", ordersSet)
	f.write("tools.json", "\ufeff"+`[{"type": "function", "function": {"name": "find"}}]`)
	f.write("task.yaml", fmt.Sprintf(`sets: [orders.jsonl]
models: {bot: {base_url: %q, model: bot}}
app: {kind: prompt, model: bot}
compare: {variants: [{name: file, app: {tools: tools.json}}]}
scorers:
  - {kind: tools}
  - {name: seven, kind: python, code: "def score(row): return row['calls'][0]['arguments']['order'] == 7"}
`, llmtest.New(t, callsFirstTool).URL))
	f.run(0, "--out", f.path("out.jsonl"), "--out", f.path("out.csv"))
	for path, want := range map[string]string{
		"details.tools.diagnosis": `["right_calls","wrong_tool","wrong_argument","wrong_tool"]`,
		"tool_calls.0.name":       `["track","find","track","find"]`,
		"scores.seven":            `[1,1,1,1]`,
	} {
		if got := f.results(path); got != want {
			t.Errorf("%s = %s, want %s", path, got, want)
		}
	}
	if csv := string(must(os.ReadFile(f.path("out.csv")))); !strings.Contains(csv, `"track({""order"": 7})","track({""order"":8})",order,`) {
		t.Errorf("the calls are not side by side in\n%s", csv)
	}
	if err := os.Remove(f.path("tools.json")); err != nil {
		t.Fatal(err)
	}
	if got := f.run(exitBadInput); !strings.Contains(got.stderr, "There is no file") {
		t.Errorf("without the file: %s", got.stderr)
	}
}

func TestRecordedCallsAreAnOutputAndPairWithAnEarlierRun(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	const set = "query,tool_calls,expected_tools\nWhere is 7?,['%s'],['track']\nHello,[],[]\nBye,,[]\n"
	f.write("calls.csv", fmt.Sprintf(set, "track"))
	f.write("task.yaml", "sets: [calls.csv]\napp: {kind: recorded}\nscorers: [{kind: tools}]\n")
	f.run(exitIncomplete, "--out", f.path("out.jsonl"))
	if scores, errors := f.results("scores.tool_calls"), f.results("errors.app"); scores != "[1,1]" || !strings.Contains(errors, "Write []") {
		t.Errorf("scores = %s, errors = %s", scores, errors)
	}
	f.write("calls.csv", fmt.Sprintf(set, "refund"))
	got := f.run(exitIncomplete, "--against", f.path("out.jsonl"), "--json")
	if against := gjson.Get(got.stdout, "against"); against.Get("edited").Int() != 0 || against.Get("metrics.tool_calls.worse").Int() != 1 {
		t.Errorf("against = %s", against.Raw)
	}
}

func TestAScorerMayStillBeNamedTools(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 3, "app: {model: bot}\nscorers: [{name: tools, kind: rule, rules: [{op: contains, value: Answer}]}]\n")
	if got := f.run(0); !strings.Contains(got.stdout, "100% pass on tools") {
		t.Errorf("got %s", got.stdout)
	}
}

func TestToolsReachAServerFromAFileOrAList(t *testing.T) {
	f, site := newFolder(t), webtest.New(t)
	equip(t, site.Workspace, llmtest.New(t, callsFirstTool))
	f.write("orders.jsonl", ordersSet)
	f.write("tools.json", `[{"name": "find"}]`)
	f.write("task.yaml", `sets: [orders.jsonl]
app: {kind: prompt, model: bot, tools: tools.json}
compare: {variants: [{name: list, app: {tools: [{name: track}]}}]}
scorers: [{kind: tools}]
`)
	f.run(0, "--server", site.URL, "--out", f.path("out.jsonl"))
	if got := f.results("details.tools.diagnosis"); got != `["wrong_tool","right_calls","wrong_tool","wrong_argument"]` {
		t.Errorf("the diagnoses are %s", got)
	}
}
