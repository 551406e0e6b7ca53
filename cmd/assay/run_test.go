package main

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
)

func TestRunWritesSummaryAndResults(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 20, judged)
	got := f.run(0, "--json", "--out", f.path("out/r.jsonl"), "--out", f.path("r.xlsx"), "--min", "correct=0.9")

	s := got.summary()
	m := s.Variants[0].Metrics["correct"]
	if s.Name != "refunds" || s.Status != "succeeded" || s.Rows != 20 || s.Variants[0].Name != "baseline" ||
		*m.Mean != 0.9 || *m.Low >= 0.9 || *m.High <= 0.9 || m.Scored != 20 {
		t.Errorf("the summary is %s", got.stdout)
	}
	if !strings.Contains(got.stderr, "20/20") {
		t.Errorf("the progress is %q", got.stderr)
	}
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(f.path("out/r.jsonl"))))), "\n")
	var line struct {
		Set, Variant, Output string
		Row                  int
		Columns, Reasons     map[string]string
		Scores               map[string]float64
	}
	if err := json.Unmarshal([]byte(lines[9]), &line); err != nil || len(lines) != 20 ||
		line.Set != "faq.csv" || line.Row != 11 || line.Variant != "baseline" || line.Output != "Wrong." ||
		line.Columns["Question"] != "Question 9." || len(line.Scores) != 2 || line.Reasons["correct"] != "It differs." {
		t.Errorf("of %d lines, the tenth is %s (%v)", len(lines), lines[9], err)
	}
	sheets := must(excelize.OpenFile(f.path("r.xlsx"))).GetSheetList()
	if !slices.Equal(sheets, []string{"Evaluation Task", "Task Details", "Findings"}) {
		t.Errorf("the sheets are %q", sheets)
	}
	if again := f.run(0, "--json").summary(); again.Name != "refunds (2)" {
		t.Errorf("the second run is named %q", again.Name)
	}
}

func TestGates(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 30, judged+"compare: {variants: [{name: cheap, app: {model: worse}}]}")
	if got := f.run(1, "--min", "correct=0.5"); !strings.Contains(got.stderr, "cheap") {
		t.Errorf("the missed gate is told as %q", got.stderr)
	}
	got := f.run(1, "--json", "--fail-on-regression", "mentions")
	if d := got.summary().Variants[1].VersusBaseline["mentions"]; d.Difference != -0.9 || d.High >= 0 {
		t.Errorf("the difference is %+v", d)
	}
	f.run(0, "--min", "correct=0")
}

func TestErrorsOutrankGatesAndAreRetriedOnContinuing(t *testing.T) {
	var broken atomic.Bool
	broken.Store(true)
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if broken.Load() && call.Model == "judge" && strings.Contains(call.User, "Answer 3.") {
			return llmtest.Response{Text: `{"reason": "Off the scale.", "score": 7}`}
		}
		return answer(call)
	})
	f := newFolder(t)
	f.task(provider, 10, judged)
	got := f.run(3, "--json", "--min", "correct=1", "--out", f.path("r.jsonl"))
	if m := got.summary().Variants[0].Metrics["correct"]; m.Scored != 9 || m.Errors != 1 {
		t.Errorf("the summary is %s", got.stdout)
	}
	if !strings.Contains(string(must(os.ReadFile(f.path("r.jsonl")))), `"errors":{"correct":`) {
		t.Error("the results do not hold the error")
	}

	broken.Store(false)
	before := provider.Calls()
	f.write("task.yaml", strings.ReplaceAll(string(must(os.ReadFile(f.path("task.yaml")))), "concurrency: 4", "concurrency: 2"))
	if s := f.run(0, "--json", "--continue").summary(); s.Name != "refunds" || provider.Calls() != before+1 {
		t.Errorf("%q made %d more calls", s.Name, provider.Calls()-before)
	}
}

func TestChangedSetStartsANewTask(t *testing.T) {
	provider := llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.Response{} })
	f := newFolder(t)
	f.task(provider, 2, judged)
	if s := f.run(3, "--json").summary(); s.Status != "failed" || s.Variants[0].Metrics["correct"].Mean != nil {
		t.Errorf("a task that scored nothing is %+v", s)
	}
	f.task(provider, 3, judged)
	if s := f.run(3, "--json").summary(); s.Name != "refunds (2)" || s.Rows != 3 {
		t.Errorf("the second task is %+v", s)
	}
}

func TestBadInputRunsNothing(t *testing.T) {
	for name, test := range map[string]struct {
		yaml string
		args []string
		want string
	}{
		"unknown key":         {yaml: "app: {model: bot}\nscorer: []", want: "line 9: Unknown key “scorer”"},
		"unknown variable":    {yaml: `app: {model: bot, prompt: "{{qeury}}"}`, want: "line 8: app.prompt: There is no variable {{qeury}}"},
		"unknown model":       {yaml: "app: {model: bto}", want: "no model named “bto”"},
		"unknown metric":      {yaml: judged, args: []string{"--min", "right=1"}, want: "right"},
		"malformed gate":      {yaml: judged, args: []string{"--min", "correct"}, want: "METRIC=VALUE"},
		"gate on no variant":  {yaml: judged, args: []string{"--fail-on-regression", "correct"}, want: "variant"},
		"unknown format":      {yaml: judged, args: []string{"--out", "r.pdf"}, want: ".xlsx"},
		"unknown flag":        {yaml: judged, args: []string{"--fast"}, want: "--fast"},
		"unreadable labels":   {yaml: judged + "labels: {correct: Question}", want: "Row 2"},
		"no knowledge folder": {yaml: `app: {model: bot, system: "{{passages}}", knowledge: {path: docs}}`, want: "docs"},
	} {
		t.Run(name, func(t *testing.T) {
			provider, f := llmtest.New(t, answer), newFolder(t)
			f.task(provider, 3, test.yaml)
			if got := f.run(2, test.args...); !strings.Contains(got.stderr, test.want) || got.stdout != "" || provider.Calls() > 0 {
				t.Errorf("after %d calls: %s%s", provider.Calls(), got.stdout, got.stderr)
			}
		})
	}
}

func TestResultsNeverOverwriteASet(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 3, judged)
	if got := f.run(2, "--out", f.path("faq.csv")); !strings.Contains(got.stderr, "one of the task's sets") {
		t.Error(got.stderr)
	}
}

func TestKeyComesFromTheEnvironmentAndIsKeptNowhere(t *testing.T) {
	const key = "sk-from-the-environment"
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: "You sent " + call.Header.Get("Authorization")}
	})
	f := newFolder(t)
	f.task(provider, 2, `  keyed: {base_url: "`+provider.URL+`", model: bot, api_key_env: ASSAY_TEST_KEY}`+"\napp: {model: keyed}")
	if got := f.run(2); !strings.Contains(got.stderr, "ASSAY_TEST_KEY is not set") {
		t.Error(got.stderr)
	}
	t.Setenv("ASSAY_TEST_KEY", key)
	got := f.run(3, "--json", "--out", f.path("r.jsonl"))
	results := string(must(os.ReadFile(f.path("r.jsonl"))))
	if !strings.Contains(results, "holds its own key") ||
		strings.Contains(results+got.stdout+got.stderr+string(must(os.ReadFile(f.path("data/assay.db")))), key) {
		t.Errorf("the key was not sent, or was kept: %s", results)
	}
}

func TestKnowledgeFolderGivesPassages(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 3, `app: {model: bot, system: "{{passages}}", knowledge: {path: docs, top_k: 1}}`)
	f.write("docs/a.md", "About question 1 there is little to say.")
	f.write("docs/b.html", "<p>Question 2 is the <b>harder</b> one.")
	f.write("docs/c.docx", "cut off")
	if got := f.run(0, "--out", f.path("r.jsonl")); !strings.Contains(got.stderr, "“c.docx” cannot be read. It is damaged") {
		t.Errorf("the damaged file is not named in %s", got.stderr)
	}
	if last := strings.Split(string(must(os.ReadFile(f.path("r.jsonl")))), "\n")[2]; !strings.Contains(last, `harder one."]`) {
		t.Errorf("the third row is %s", last)
	}
}

func TestAVariantOfTopKAloneKeepsTheDocuments(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 1, `app: {model: bot, system: "{{passages}}", knowledge: {path: docs, top_k: 1}}
compare: {variants: [{name: wide, app: {knowledge: {top_k: 2}}}]}`)
	f.write("docs/a.md", "One question.\n\nAnother question.\n\nA third question.")
	f.run(0, "--out", f.path("r.jsonl"))
	if got := gjson.GetBytes(must(os.ReadFile(f.path("r.jsonl"))), "..#.passages.#").Raw; got != "[1,2]" {
		t.Errorf("the variants have %s passages", got)
	}
}

func TestTryShowsPromptsAndAnEstimate(t *testing.T) {
	provider, f := llmtest.New(t, answer), newFolder(t)
	f.task(provider, 100, judged)
	got := f.run(0, "--try", "2")
	for _, want := range []string{"row 52", "Answer 50.", "It agrees.", "all 100 rows: 200 calls"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("no %q in:\n%s", want, got.stdout)
		}
	}
	if provider.Calls() != 4 || f.run(0, "--json").summary().Name != "refunds" {
		t.Error("the trial made too many calls, or left a task")
	}
}
