package main

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

// englishWords matches two words in a row, which no name in these tests has.
var englishWords = regexp.MustCompile(`\b[A-Za-z][a-z]+ [a-z]{2,}\b`)

func TestRunSpeaksChineseHereAndOnAServer(t *testing.T) {
	var broken atomic.Bool
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case broken.Load() && call.Model == "bot" && strings.HasSuffix(call.User, " 3."):
			return llmtest.Response{Status: http.StatusBadRequest, Text: "太长"}
		case call.Model == "judge" && strings.Contains(call.User, "Simplified Chinese"):
			return llmtest.Response{Text: `{"reason": "一致。", "score": 1}`}
		}
		return answer(call)
	})
	site, f := webtest.New(t), newFolder(t)
	equip(t, site.Workspace, provider)
	f.task(provider, 20, judged+`compare: {variants: [{name: cheap, app: {model: worse}}]}`)
	for _, where := range [][]string{{"--language", "zh"}, {"--language", "zh", "--server", site.URL}} {
		chinese := func(status int, want string, args ...string) {
			t.Helper()
			got := f.run(status, append(where, args...)...)
			if all := got.stdout + got.stderr; !strings.Contains(all, want) || englishWords.MatchString(all) {
				t.Errorf("%v %v lacks %q, or has %q:\n%s", where, args, want, englishWords.FindString(all), all)
			}
		}
		chinese(exitBadInput, "指标", "--min", "right=1")
		chinese(exitBadInput, "评测任务", "--reuse", "nothing")
		broken.Store(true)
		chinese(exitIncomplete, "太长")
		broken.Store(false)
		chinese(exitGateMissed, "基线", "--continue", "--min", "mentions=0.5",
			"--out", f.path("r.xlsx"), "--out", f.path("r.html"), "--out", f.path("r.md"), "--out", f.path("r.jsonl"))
		f.wantChineseFiles()
		summary := f.run(0, append(where, "--json")...).stdout
		if headline := gjson.Get(summary, "verdict.headline").Str; !strings.Contains(headline, "baseline") {
			t.Errorf("%v: the JSON's headline is %q", where, headline)
		}
	}
}

func (f folder) wantChineseFiles() {
	for name, want := range map[string]string{"r.html": `<html lang="zh">`, "r.md": "基线", "r.jsonl": `"variant":"baseline"`} {
		if !strings.Contains(string(must(os.ReadFile(f.path(name)))), want) {
			f.Errorf("%s lacks %s", name, want)
		}
	}
	book := must(excelize.OpenFile(f.path("r.xlsx")))
	defer book.Close()
	for _, row := range must(book.GetRows("Evaluation Task")) {
		if line := strings.Join(row, "|"); englishWords.MatchString(line) && !strings.Contains(line, "{{output}}") {
			f.Errorf("the workbook's summary has %q", line)
		}
	}
	details := must(book.GetRows("Task Details"))
	if header, first := strings.Join(details[0], "|"), strings.Join(details[1], "|"); !strings.Contains(header, "baseline: correct reason") ||
		!strings.Contains(first, "一致。") {
		f.Errorf("the details begin\n%s\n%s", header, first)
	}
}

func TestOnlyJudgesDependOnATasksLanguage(t *testing.T) {
	t.Parallel()
	var broken atomic.Bool
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if broken.Load() && strings.HasSuffix(call.User, " 3.") {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "Too long."}
		}
		return answer(call)
	})
	f := newFolder(t)
	calls := func(want int, args ...string) {
		t.Helper()
		before := provider.Calls()
		if f.run(0, args...); provider.Calls()-before != want {
			t.Errorf("%v made %d calls, want %d", args, provider.Calls()-before, want)
		}
	}
	f.task(provider, 5, judged)
	broken.Store(true)
	f.run(exitIncomplete)
	broken.Store(false)
	calls(2, "--continue", "--language", "zh") // the task stays English
	calls(0, "--reuse", "last")
	calls(5, "--reuse", "last", "--language", "zh") // the outputs are kept, and the judge is asked again
	f.task(provider, 5, judged+"language: en\n")
	calls(0, "--reuse", "refunds", "--language", "zh")
	f.task(provider, 5, judged+"language: tlh\n")
	if got := f.run(exitBadInput).stderr + f.run(exitBadInput, "--language", "xx").stderr; strings.Count(got, "There is no language") != 2 {
		t.Errorf("got %s", got)
	}
}
