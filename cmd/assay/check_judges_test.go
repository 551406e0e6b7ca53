package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

const checkable = `app: {model: bot}
scorers: [{name: correct, kind: judge, model: judge, template: correctness}]`

// passAll is a right application and a judge that passes everything.
func passAll(call llmtest.Call) llmtest.Response {
	if call.Model == "judge" {
		return llmtest.Response{Text: `{"reason": "It reads well.", "score": 1}`}
	}
	return llmtest.Response{Text: strings.Replace(call.User, "Question", "Answer", 1)}
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestCheckJudgesWarnsInEveryFormatHereAndOnAServer(t *testing.T) {
	provider, site, f := llmtest.New(t, passAll), webtest.New(t), newFolder(t)
	equip(t, site.Workspace, provider)
	f.task(provider, 25, checkable)
	const warning = "Do not rely on correct: its judge failed the check on planted faults."
	for _, place := range [][]string{nil, {"--server", site.URL}} {
		got := f.run(0, append(place, "--check-judges", "--out", f.path("r.xlsx"))...)
		wantParts(t, got.stderr, "20 spoiled and 10 harmless", "30 calls")
		wantParts(t, got.stdout, "failed.\n"+warning, "caught 0 of 20", "never that it is good", "A number changed, in row", "It reads well.")
		wantParts(t, fmt.Sprint(must(must(excelize.OpenFile(f.path("r.xlsx"))).GetRows("Evaluation Task"))), warning, "never that it is good")

		got = f.run(0, append(place, "--check-judges", "--json")...)
		wantParts(t, got.stderr, warning)
		if found := gjson.Get(got.stdout, "judge_checks.correct.[planted,caught,controls,kept]").Raw; found != "[20,0,10,10]" ||
			got.summary().Variants[0].Metrics["correct"].Scored != 25 {
			t.Errorf("the summary is %s", got.stdout)
		}

		wantParts(t, f.run(0, append(place, "--check-judges", "--try", "3")...).stdout, warning, "A number changed, in row")
		if got := f.run(0, append(place, "--check-judges", "--try", "3", "--json")...); !gjson.Get(got.stdout, "judge_checks.correct.failed").Bool() {
			t.Errorf("the trial is %s", got.stdout)
		}
	}
}

func TestCheckJudgesIsRefusedBeforeAnyCallWithoutFaults(t *testing.T) {
	for yaml, want := range map[string]string{
		judged:              "Add faults: [...]",
		"app: {model: bot}": "no judge",
		"app: {model: bot}\nscorers: [{name: tone, kind: judge, model: judge, template: tone}]": "No planted fault must lower tone",
	} {
		provider, f := llmtest.New(t, passAll), newFolder(t)
		f.task(provider, 3, yaml)
		if wantParts(t, f.run(2, "--check-judges").stderr, want); provider.Calls() > 0 {
			t.Error("calls were made")
		}
	}
}

func TestCheckWithErrorsIsIncomplete(t *testing.T) {
	provider, f := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if strings.Contains(call.User, "I hope this helps") {
			return llmtest.Response{Text: "Hm."}
		}
		return passAll(call)
	}), newFolder(t)
	f.task(provider, 25, checkable)
	got := f.run(3, "--check-judges")
	wantParts(t, got.stderr, "The check of correct is incomplete.")
	wantParts(t, got.stdout, "which are not counted")
}

func TestReusePaysOnlyForTheCopiesThatAreNew(t *testing.T) {
	provider, f := llmtest.New(t, passAll), newFolder(t)
	callsOf := func(args ...string) int {
		before := provider.Calls()
		f.run(0, args...)
		return provider.Calls() - before
	}
	f.task(provider, 60, checkable)
	wantParts(t, f.run(0, "--check-judges").stderr, "correct: Checking it has taken 30 calls.")
	// The task in between is not checked, and is no reason to pay again.
	if calls := callsOf("--reuse", "last") + callsOf("--reuse", "last", "--check-judges"); calls != 0 {
		t.Errorf("reusing everything took %d calls", calls)
	}
	wantParts(t, f.run(0, "--reuse", "last", "--check-judges").stdout, "caught 0 of 20", "10 of 10")
	f.task(provider, 61, checkable)
	if calls := callsOf("--reuse", "last", "--check-judges"); calls > 12 {
		t.Errorf("one more row took %d calls", calls)
	}
	if calls := callsOf("--check-judges"); calls != 2*61+30 {
		t.Errorf("a run without --reuse took %d calls", calls)
	}
	f.task(provider, 61, strings.Replace(checkable, "model: judge", "model: judge, params: {temperature: 0.5}", 1))
	if calls := callsOf("--reuse", "last", "--check-judges"); calls != 61+30 {
		t.Errorf("a changed judge took %d calls", calls)
	}
}

func TestCheckStopsAtTheTasksCap(t *testing.T) {
	provider, f := llmtest.New(t, passAll), newFolder(t)
	f.task(provider, 25, checkable)
	spent := gjson.Get(f.run(0, "--json").stdout, "variants.0.spending.@values.#.[input_tokens,output_tokens]|@flatten")
	limit := int64(1)
	for _, tokens := range spent.Array() {
		limit += tokens.Int()
	}
	f.task(provider, 25, fmt.Sprintf("%s\ncap: {tokens: %d}", checkable, limit))
	wantParts(t, f.run(3, "--check-judges").stderr, "have reached the task's cap", "--reuse last")
	if calls := provider.Calls() - 100; calls < 1 || calls >= 30 {
		t.Errorf("the check made %d calls", calls)
	}
	f.task(provider, 25, checkable)
	if wantParts(t, f.run(0, "--check-judges", "--reuse", "last").stdout, "caught 0 of 20"); provider.Calls() != 130 {
		t.Errorf("both checks made %d calls", provider.Calls()-100)
	}
}
