package main

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

func TestReusePaysOnlyForNewRowsLocallyAndOnAServer(t *testing.T) {
	provider, site := llmtest.New(t, answer), webtest.New(t)
	equip(t, site.Workspace, provider)
	for _, where := range [][]string{nil, {"--server", site.URL}} {
		f := newFolder(t)
		f.task(provider, 8, judged)
		for _, step := range []struct {
			rows, status, calls int
			args                []string
			want                string
		}{
			{8, 2, 0, []string{"--reuse", "last"}, "--reuse: No task from a file named “refunds”"},
			{8, 2, 0, []string{"--reuse", "other"}, "--reuse: There is no task named “other”"},
			{8, 2, 0, []string{"--reuse", " "}, "Give the name"},
			{8, 2, 0, []string{"--reuse", "last", "--try", "1"}, "A trial reuses nothing"},
			{8, 0, 16, []string{"--name", "monday"}, "monday"},
			{9, 0, 2, []string{"--reuse", "last"}, "Reused from the task “monday”, which paid for them: 8 of 9 outputs, and 16 verdicts."},
			{9, 0, 18, []string{"--out", f.path("main.jsonl")}, "refunds (2)"},
			{9, 0, 9, []string{"--against", "last"}, "9 verdicts are kept from “refunds (2)”"},
			{9, 0, 9, []string{"--against", f.path("main.jsonl")}, "9 verdicts are kept from “main.jsonl”"},
		} {
			f.task(provider, step.rows, judged)
			before := provider.Calls()
			got := f.run(step.status, append(where, step.args...)...)
			if calls := provider.Calls() - before; calls != step.calls || !strings.Contains(got.stdout+got.stderr, step.want) {
				t.Errorf("%v %v made %d calls, and said:\n%s%s", where, step.args, calls, got.stdout, got.stderr)
			}
		}
		got := f.run(0, append(where, "--reuse", "monday", "--against", "refunds", "--json")...)
		want := `{"task":"monday","outputs":8,"verdicts":16,"against":{"task":"refunds","outputs":0,"verdicts":1}}`
		if reused := gjson.Get(got.stdout, "reused|@ugly").Raw; reused != want {
			t.Errorf("%v: reused is %s", where, reused)
		}
	}
}

func TestRowsThatFailAgainDoNotStopAReuse(t *testing.T) {
	f := newFolder(t)
	// Only the ten questions with one digit get an answer.
	f.task(llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if len(call.User) > len("Question 9.") {
			return llmtest.Response{}
		}
		return llmtest.Response{Text: "Yes."}
	}), 80, "app: {kind: prompt, model: bot}")
	f.run(3)
	if got := f.run(3, "--reuse", "last", "--json"); got.summary().Status != "succeeded" {
		t.Errorf("the second run says %s", got.stderr)
	}
}
