package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

// hereAndOnAServer runs a test twice. Its run adds the flags that choose the place.
func hereAndOnAServer(t *testing.T, test func(f folder, provider *llmtest.Server, fault *atomic.Int32, run func(int, ...string) outcome)) {
	for _, place := range []string{"here", "on a server"} {
		t.Run(place, func(t *testing.T) {
			var fault atomic.Int32
			provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
				switch {
				case fault.Load() == refusesKey:
					return llmtest.Response{Status: http.StatusUnauthorized, Text: "Incorrect API key provided"}
				case fault.Load() == refusesAll, fault.Load() == refusesOne && call.User == "Question 3.":
					return llmtest.Response{Status: http.StatusBadRequest, Text: "This model's maximum context length is 8 tokens"}
				case fault.Load() == wrongAnswers && call.Model == "bot":
					return llmtest.Response{Text: "Wrong."}
				}
				return answer(call)
			})
			f := newFolder(t)
			f.task(provider, 9, judged)
			var where []string
			if place != "here" {
				site := webtest.New(t)
				equip(t, site.Workspace, provider)
				where = []string{"--server", site.URL}
			}
			test(f, provider, &fault, func(status int, args ...string) outcome { return f.run(status, append(args, where...)...) })
		})
	}
}

// The faults of hereAndOnAServer's provider.
const (
	noFault int32 = iota
	refusesOne
	refusesAll
	refusesKey
	wrongAnswers
)

func (f folder) edit(old, replacement string) {
	f.write("task.yaml", strings.Replace(string(must(os.ReadFile(f.path("task.yaml")))), old, replacement, 1))
}

func TestTaskThatRanToItsEndIsContinuedOnlyWhenAsked(t *testing.T) {
	hereAndOnAServer(t, func(f folder, provider *llmtest.Server, fault *atomic.Int32, run func(int, ...string) outcome) {
		fault.Store(refusesOne)
		if got := run(3, "--min", "correct=0.8"); !strings.Contains(got.stderr, "--continue") {
			f.Errorf("an exit with errors says %q", got.stderr)
		}
		fault.Store(wrongAnswers)
		run(1, "--min", "correct=0.8")

		fault.Store(refusesOne)
		run(3)
		if name := run(3, "--json").summary().Name; name != "refunds (4)" {
			f.Errorf("without a gate, %q was run", name)
		}
		// A retry that stops short does not make the task one that never ended.
		fault.Store(refusesKey)
		run(3, "--continue")
		fault.Store(refusesOne)
		if name := run(3, "--json").summary().Name; name != "refunds (5)" {
			f.Errorf("after a retry that stopped, %q was run", name)
		}

		fault.Store(noFault)
		before := provider.Calls()
		got := run(0, "--continue", "--json", "--min", "correct=0.8")
		if provider.Calls() != before+2 || gjson.Get(got.stdout, "old_outputs").Int() != 8 ||
			!strings.Contains(gjson.Get(got.stdout, "notes").Raw, "8 of 9") || !strings.Contains(got.stderr, "kept from before: 8 of 9") {
			f.Errorf("after %d calls:\n%s%s", provider.Calls()-before, got.stdout, got.stderr)
		}
		if got := run(0, "--continue", "--json"); strings.Contains(got.stdout, "old_outputs") || !strings.Contains(got.stderr, "a new one starts") {
			f.Errorf("with nothing to continue:\n%s%s", got.stdout, got.stderr)
		}
	})
}

func TestGateNeverContinuesAnUnfinishedTaskUnasked(t *testing.T) {
	hereAndOnAServer(t, func(f folder, _ *llmtest.Server, fault *atomic.Int32, run func(int, ...string) outcome) {
		fault.Store(refusesKey)
		run(3)
		if name := run(3, "--json", "--min", "correct=0").summary().Name; name != "refunds (2)" {
			f.Errorf("with a gate, %q was run", name)
		}
		fault.Store(noFault)
		if name := run(0, "--json").summary().Name; name != "refunds (2)" {
			f.Errorf("without a gate, %q was run", name)
		}
	})
}

func TestRunThatProducedNothingLeavesAnEarlierFile(t *testing.T) {
	hereAndOnAServer(t, func(f folder, _ *llmtest.Server, fault *atomic.Int32, run func(int, ...string) outcome) {
		fault.Store(refusesOne)
		run(3, "--out", f.path("r.jsonl"))
		earlier := string(must(os.ReadFile(f.path("r.jsonl"))))
		for _, step := range []struct {
			fault int32
			args  []string
		}{{refusesKey, []string{"--continue"}}, {refusesKey, nil}, {refusesAll, []string{"--out", f.path("errors.jsonl")}}} {
			fault.Store(step.fault)
			got := run(3, append(step.args, "--out", f.path("r.jsonl"))...)
			if string(must(os.ReadFile(f.path("r.jsonl")))) != earlier || !strings.Contains(got.stderr, "left as it was") {
				f.Errorf("%v replaced the file, or said nothing: %s", step, got.stderr)
			}
		}
		if !strings.Contains(string(must(os.ReadFile(f.path("errors.jsonl")))), "context length") {
			f.Error("a file that did not exist was not given the errors")
		}
	})
}

func TestEditedTaskFileKeepsOutputsOnlyWhenAskedToTakeChanges(t *testing.T) {
	hereAndOnAServer(t, func(f folder, provider *llmtest.Server, fault *atomic.Int32, run func(int, ...string) outcome) {
		fault.Store(refusesOne)
		if got := run(3).stderr; !strings.Contains(got, "Error in app, on 1 output: ") || !strings.Contains(got, "context length") {
			f.Errorf("the row's error is missing from %q", got)
		}
		f.edit("model: bot, prompt", "model: bot, params: {seed: 1}, prompt")
		if name := run(3, "--continue", "--json").summary().Name; name != "refunds (2)" {
			f.Errorf("with another spec, %q was continued", name)
		}

		fault.Store(noFault)
		f.edit("{seed: 1}", "{seed: 1, max_tokens: 900}")
		f.edit("kind: judge,", "kind: judge, params: {max_tokens: 800},")
		before := provider.Calls()
		got := run(0, "--take-changes")
		for _, want := range []string{"refunds (2)", "1 of 9 outputs left", "params.max_tokens (not set → 900)", "Scorer “correct”: params.max_tokens"} {
			if !strings.Contains(got.stdout, want) || provider.Calls() != before+2 {
				f.Errorf("after %d calls, no %q in:\n%s", provider.Calls()-before, want, got.stdout)
			}
		}

		fault.Store(refusesOne)
		run(3)
		f.edit("Is {{output}} like", "Is {{output}} just like")
		if name := run(3, "--take-changes", "--json").summary().Name; name != "refunds (4)" {
			f.Errorf("with another question for the judge, %q was continued", name)
		}
	})
}

func TestAnotherKeyVariableContinuesTheTask(t *testing.T) {
	var answered atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer the-second-key-4471" && answered.Load() >= 3 {
			http.Error(w, "The key has expired.", http.StatusUnauthorized)
			return
		}
		answered.Add(1)
		fmt.Fprint(w, `{"answer": "Fine."}`)
	}))
	defer service.Close()
	t.Setenv("FIRST_KEY", "the-first-key-9925")
	t.Setenv("SECOND_KEY", "the-second-key-4471")
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 9, `app: {url: "`+service.URL+`", answer_path: answer, concurrency: 1, api_key_env: FIRST_KEY}`)
	f.run(3)
	f.edit("FIRST_KEY", "SECOND_KEY")
	if got := f.run(0, "--json"); got.summary().Name != "refunds" || !strings.Contains(got.stdout, "FIRST_KEY → SECOND_KEY") {
		t.Errorf("after %d answers: %s", answered.Load(), got.stdout)
	}
}
