package main

import (
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

// pipeline runs a task file of 30 rows, whose application answers wrongly while broken is set.
type pipeline struct {
	folder
	provider *llmtest.Server
	broken   *atomic.Bool
	where    []string
}

func newPipeline(t *testing.T, rest string) pipeline {
	p := pipeline{folder: newFolder(t), broken: &atomic.Bool{}}
	p.provider = llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if p.broken.Load() && call.Model == "bot" {
			return llmtest.Response{Text: "Wrong."}
		}
		return answer(call)
	})
	p.task(p.provider, 30, judged+rest)
	return p
}

func (p pipeline) run(status int, args ...string) outcome {
	p.Helper()
	return p.folder.run(status, append(args, p.where...)...)
}

// refuse checks that a command says something, and calls no model.
func (p pipeline) refuse(status int, want string, args ...string) {
	p.Helper()
	calls := p.provider.Calls()
	if got := p.run(status, args...); !strings.Contains(got.stderr, want) || p.provider.Calls() != calls {
		p.Errorf("%q made %d calls and said %q, want %q", args, p.provider.Calls()-calls, got.stderr, want)
	}
}

func (p pipeline) against(status int, path, want string, args ...string) {
	p.Helper()
	out := p.run(status, append(args, "--json")...).stdout
	if got := gjson.Get(out, "against."+path+"|@ugly").Raw; got != want {
		p.Errorf("%q: %s is %s, want %s in %s", args, path, got, want, gjson.Get(out, "against").Raw)
	}
}

func (p pipeline) read(name string) string { return string(must(os.ReadFile(p.path(name)))) }

func (p pipeline) replace(name, old, replacement string) {
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

func locallyAndOnAServer(t *testing.T, test func(pipeline)) {
	t.Run("locally", func(t *testing.T) {
		t.Parallel()
		test(newPipeline(t, ""))
	})
	t.Run("on a server", func(t *testing.T) {
		p, site := newPipeline(t, ""), webtest.New(t)
		equip(t, site.Workspace, p.provider)
		p.where = []string{"--server", site.URL}
		test(p)
	})
}

var gateOnCorrect = []string{"--fail-on-regression", "correct"}

func gateAgainst(earlier string, more ...string) []string {
	return slices.Concat([]string{"--against", earlier}, gateOnCorrect, more)
}

func TestARedGateStaysRedUntilTheApplicationIsMended(t *testing.T) {
	locallyAndOnAServer(t, func(p pipeline) {
		p.refuse(2, "there is no last one", gateAgainst("last")...)
		p.run(0, "--name", "monday")
		p.refuse(2, "There is no task named “sunday”", "--against", "sunday")
		p.broken.Store(true)
		for range 2 {
			p.against(1, "[task,paired,edited,metrics.correct.[difference,better,same,worse,standing]]",
				`["monday",30,0,[-0.9,0,3,27,"worse"]]`, gateAgainst("last")...)
		}
		got := p.run(1, gateAgainst("monday")...)
		if !strings.Contains(got.stderr, "Gate missed: refunds (3) is worse than monday on correct: -90 points") ||
			!strings.Contains(got.stdout, "Against “monday”") {
			p.Errorf("got %s%s", got.stdout, got.stderr)
		}
		p.broken.Store(false)
		p.against(0, "[task,metrics.correct.same]", `["monday",30]`, gateAgainst("last", "--name", "friday")...)
		p.against(0, "task", `"friday"`, "--against", "last")
	})
}

func TestAFileOfResultsIsAllThatAPipelineKeeps(t *testing.T) {
	locallyAndOnAServer(t, func(p pipeline) {
		file := p.path("main.jsonl")
		p.run(0, "--out", file)
		if err := os.RemoveAll(p.path("data")); err != nil {
			p.Fatal(err)
		}
		// The rows are reversed, one reference is fixed, one row goes and two come, and the query's column is renamed.
		rows := strings.Split(strings.TrimSpace(p.read("faq.csv")), "\n")[2:]
		slices.Reverse(rows)
		p.write("faq.csv", "query,Best Answer\nNew 1.,x\n"+strings.Join(rows, "\n")+"\nNew 2.,y\n")
		p.replace("faq.csv", "Answer 7.", "Answer seven.")
		p.against(0, "[task,paired,edited,added,removed,metrics.correct.same]", `["main.jsonl",28,1,2,1,28]`, gateAgainst(file)...)
		p.broken.Store(true)
		p.against(1, "metrics.[correct.worse,mentions.worse]", "[25,25]", gateAgainst(file, "--out", p.path("red.xlsx"))...)

		p.replace("task.yaml", "like {{reference}}", "the same as {{reference}}")
		p.refuse(2, "The scorer correct is new or has changed since “main.jsonl”", gateAgainst(file)...)
		p.against(1, "[changed_scorers,metrics.@keys]", `[["correct"],["mentions"]]`,
			"--against", file, "--fail-on-regression", "mentions")
	})
}

func TestAnEarlierTaskThatCannotBeComparedCostsNothing(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, "")
	file := p.path("main.jsonl")
	p.run(0, "--out", file)
	whole := p.read("main.jsonl")
	first, _, _ := strings.Cut(whole, "\n")
	for content, want := range map[string]string{
		"":                    "The file is empty",
		whole[:len(whole)-50]: "Line 30: This is not a whole line of results",
		whole + whole:         "one line for each row",
		`{"query": "Hi"}`:     "Line 1: This is not a whole line",
		first[:strings.Index(first, `,"input":`)] + "}":            "lacks its input",
		strings.Replace(whole, `"row"`, `"pending":true,"row"`, 1): "not finished",
		strings.Replace(whole, `"correct":1`, `"correct":7`, 1):    "off its scale",
	} {
		p.write("bad.jsonl", content)
		p.refuse(2, want, "--against", p.path("bad.jsonl"))
	}
	p.refuse(2, "There is no file", "--against", p.path("gone.jsonl"))
	p.refuse(2, "Give the name of an earlier task", "--against", "")
	p.refuse(2, "A trial is compared with nothing", "--against", "last", "--try", "1")
	p.refuse(2, "holds the earlier results", gateAgainst(file, "--out", file)...)

	p.write("faq.csv", "Question,Best Answer\nQuestion 1.,Another answer.\n")
	p.against(1, "[paired,edited]", "[0,1]", gateAgainst(file)...)
	p.write("faq.csv", "Question,Best Answer\nSomething else.,Yes.\n")
	p.refuse(2, "No row of “refunds” has the same query", "--against", "refunds")
	p.refuse(1, "Gate missed: No row of “main.jsonl”", gateAgainst(file)...)
}

func TestRepeatsAndVariantsAreComparedOnEitherSide(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, "compare: {variants: [{name: cheap, app: {model: worse}}]}\nrepeats: 3\n")
	p.run(0, "--out", p.path("main.jsonl"))
	p.broken.Store(true)
	p.replace("task.yaml", "repeats: 3", "repeats: 2")
	for _, earlier := range []string{"refunds", p.path("main.jsonl")} {
		p.against(1, "[paired,metrics.correct.[difference,worse],variants.cheap.correct.same]", "[30,[-0.9,27],30]", gateAgainst(earlier)...)
	}
}

func TestAContinuedTaskKeepsItsEarlierTask(t *testing.T) {
	t.Parallel()
	var failing atomic.Bool
	p := pipeline{folder: newFolder(t), provider: llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if failing.Load() && call.User == "Question 3." {
			return llmtest.Response{Status: 400, Text: "Past the context length."}
		}
		return answer(call)
	})}
	p.task(p.provider, 30, judged)
	p.run(0)
	failing.Store(true)
	p.run(3, gateAgainst("last")...)
	failing.Store(false)
	p.against(0, "[task,metrics.correct.same]", `["refunds",30]`, gateAgainst("last", "--continue")...)
}

func TestErrorsThatHideARegressionDoNotTurnTheNextRunGreen(t *testing.T) {
	t.Parallel()
	var next atomic.Pointer[llmtest.Response]
	p := pipeline{folder: newFolder(t), provider: llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if reply := next.Load(); reply != nil && call.Model == "bot" && strings.HasPrefix(call.User, "Question 1") {
			return *reply
		}
		return answer(call)
	})}
	p.task(p.provider, 30, judged)
	p.run(0)
	next.Store(&llmtest.Response{Status: 400, Text: "Past the context length."})
	p.run(3, gateAgainst("last")...)
	next.Store(&llmtest.Response{Text: "Wrong."})
	p.against(1, "[task,metrics.correct.worse]", `["refunds",10]`, gateAgainst("last")...)
}

func TestTheAdviceOnMoreRowsKeepsTheEarlierTask(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, "")
	p.run(0)
	p.write("task.yaml", p.read("task.yaml")+"\nsample: 10\n")
	said := p.run(0, gateAgainst("last")...).stderr
	for _, want := range []string{"set sample: 30", `--reuse "refunds (2)"`, `--against "refunds"`} {
		if !strings.Contains(said, want) {
			t.Errorf("%q lacks %q", said, want)
		}
	}
	p.replace("task.yaml", "sample: 10", "sample: 30")
	p.against(0, "[task,paired]", `["refunds",30]`, gateAgainst("refunds", "--reuse", "refunds (2)")...)
}

func TestAFileOfResultsIsReadAsWindowsSavesIt(t *testing.T) {
	t.Parallel()
	p := newPipeline(t, "")
	p.run(0, "--out", p.path("main.jsonl"))
	lines := strings.ReplaceAll(p.read("main.jsonl"), "\n", "\r\n")
	for _, saved := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		p.write("saved.jsonl", must(saved.NewEncoder().String(lines)))
		p.against(0, "metrics.correct.same", "30", gateAgainst(p.path("saved.jsonl"))...)
	}
}

func TestAJudgesNoiseIsNeverARegression(t *testing.T) {
	t.Parallel()
	var harsh atomic.Bool
	p := pipeline{folder: newFolder(t), provider: llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if harsh.Load() && call.Model == "judge" {
			return llmtest.Response{Text: `{"reason": "On second thoughts, no.", "score": 0}`}
		}
		return answer(call)
	})}
	p.task(p.provider, 30, judged)
	p.run(0, "--out", p.path("main.jsonl"))
	harsh.Store(true)
	for _, earlier := range []string{"last", p.path("main.jsonl")} {
		calls := p.provider.Calls()
		p.against(0, "metrics.correct.same", "30", gateAgainst(earlier)...)
		if made := p.provider.Calls() - calls; made != 30 {
			t.Errorf("against %s: %d calls, want only the application's 30", earlier, made)
		}
	}
}
