package main

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval/llm/llmtest"
)

const judgeKinds = `app: {model: bot}
repeats: 3
scorers:
  - {name: rubric, kind: judge, model: judge, pass: 1, checklist: [Is polite, Gives a figure]}
  - {name: grade, kind: judge, model: judge, prompt: "Grade {{output}}", categories: {right: 1, wrong: 0, evasive: 0}}`

// evasiveMostly is an application that is wrong on one call in three of an odd question, and evades the other two.
// Its judge finds a figure only in a right answer.
func evasiveMostly() func(llmtest.Call) llmtest.Response {
	var mu sync.Mutex
	asked := map[string]int{}
	return func(call llmtest.Call) llmtest.Response {
		mu.Lock()
		defer mu.Unlock()
		if call.Model == "judge" {
			_, kind, _ := strings.Cut(call.User, "I am ")
			kind, _, _ = strings.Cut(kind, " on ")
			return llmtest.Response{Text: fmt.Sprintf(`{"reason": "r", "category": %q,
				"items": [{"n": 1, "reason": "r", "met": true}, {"n": 2, "reason": "r", "met": %t}]}`, kind, kind == "right")}
		}
		kind := "right"
		if asked[call.User]++; call.User[len(call.User)-2]%2 == 1 {
			kind = []string{"evasive", "wrong", "evasive"}[asked[call.User]%3]
		}
		return llmtest.Response{Text: fmt.Sprintf("I am %s on %s", kind, call.User)}
	}
}

func TestCategoriesAndChecklistsWithRepeatsSurviveTheirFile(t *testing.T) {
	provider, f := llmtest.New(t, evasiveMostly()), newFolder(t)
	f.task(provider, 20, judgeKinds)
	first := strings.Join(strings.Fields(f.run(0, "--out", f.path("first.jsonl")).stdout), " ")
	wantParts(t, first, "grade right 10 grade wrong 0 grade evasive 10", "rubric baseline 0.75")

	before := provider.Calls()
	later := f.run(0, "--against", f.path("first.jsonl"), "--json").stdout
	if calls := provider.Calls() - before; calls != 60 {
		t.Errorf("it made %d calls, where the file had every verdict", calls)
	}
	const figures = "[variants.0.metrics.grade.distribution.#.count,variants.0.metrics.rubric.mean,against.metrics.grade.same]"
	if got := gjson.Get(later, figures).Raw; got != "[[10,0,10],0.75,20]" {
		t.Errorf("the figures are %s", got)
	}
	// A finding names the item that the file's verdicts did not meet.
	wantParts(t, later, "miss the item “Gives a figure”")
}
