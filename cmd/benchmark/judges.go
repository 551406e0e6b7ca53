//go:build linux

package main

import (
	"bytes"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// A check makes so many copies where the rows allow, as they do here.
const spoiledCopies, harmlessCopies = 20, 10

const checkedTask = `sets: [set.csv]
models: {judge: {base_url: "%s", model: judge, concurrency: %d}}
app: {kind: recorded, column: recorded}
scorers: [{name: correct, kind: judge, model: judge, template: correctness}]
`

// checkJudges runs a small task without the flag too, which shows how much of the time is the check's.
func (b *bench) checkJudges() {
	w := work{rows: 100}
	files := map[string]string{"task.yaml": fmt.Sprintf(checkedTask, b.baseURL(w), callsInFlight)}
	run := func(what string, flags ...string) gjson.Result {
		var summary bytes.Buffer
		cmd := exec.Command(b.binary(), append([]string{"run", "task.yaml", "--json", "--out", "results.jsonl"}, flags...)...)
		cmd.Stdout = &summary
		c := b.timeRun(w, files, cmd, func(line gjson.Result) bool { return line.Get("scores.correct").Int() == 1 })
		show(fmt.Sprintf("%d rows, %s", w.rows, what), "%s", c)
		return gjson.ParseBytes(summary.Bytes())
	}
	run("without a check")
	expectCopies(run("with --check-judges", "--check-judges").Get("judge_checks.correct"))
}

func expectCopies(found gjson.Result) {
	expect("spoiled copies judged", found.Get("planted").Int(), spoiledCopies)
	expect("harmless copies judged", found.Get("controls").Int(), harmlessCopies)
}

// The judge has the name and the scale of the rule that people scored in the big task, so their scores follow to it.
const judgedTask = `name: judged
scorers: [{name: mentions, kind: judge, model: quick-judge, template: correctness}]
`

// judgedBig returns a finished task in which a judge has scored the big task's outputs. The big task has only rules.
func (s *scene) judgedBig() int64 {
	if s.judged == 0 {
		s.addModel("quick-judge", 0)
		within("score the big task again, with an instant judge", timed(func() {
			s.judged = s.wait(s.api(fmt.Sprintf("/tasks/%d/rescore", s.big), judgedTask))
		}), 0)
	}
	return s.judged
}

// checkJudge has a judge that passes everything. So the result lists every spoiled copy, which is the slowest case.
func (s *scene) checkJudge() {
	task := s.judgedBig()
	page := fmt.Sprintf("/tasks/%d/check", task)
	firstAndAgain("the check's page, with its cost", func(int) {
		find(fmt.Sprintf("%d spoiled and %d harmless", spoiledCopies, harmlessCopies), s.get("%s", page))
	})
	var checked gjson.Result
	within("the check, instant provider", timed(func() {
		s.post(page, url.Values{"metric": {"mentions"}})
		checked = s.poll(pollBigTask, fmt.Sprintf("/api/v1/tasks/%d/judge-checks", task), func(checks gjson.Result) bool {
			return !checks.Get("judges.0.check.running").Bool()
		}).Get("judges.0")
	}), 0)
	expectCopies(checked.Get("check"))
	expect("calls of the check", checked.Get("spent.calls").Int(), spoiledCopies+harmlessCopies)
	firstAndAgain("the check's page, with its result", func(int) {
		expect("copies listed as missed", int64(strings.Count(s.get("%s", page), "check-miss")), spoiledCopies)
	})
}

// pollBigTask is long, because each answer about a big task's judge takes processor time from the work.
const pollBigTask = 50 * time.Millisecond

// improveJudge tries a changed prompt on the tuning half of the scene's annotations.
func (s *scene) improveJudge() {
	task := s.judgedBig()
	address := func(rest string) string { return fmt.Sprintf("/tasks/%d/judge%s?metric=mentions", task, rest) }
	open := func(int) { find(`id="disagreements"`, s.get("%s", address(""))) }
	firstAndAgain("the judge's page", open)
	before := gjson.Parse(s.get("/api/v1%s", address("")))
	labels := before.Get("tuning_labels").Int()
	show("labels in the tuning half", "%8d", labels)

	form := url.Values{"kind": {"tuning"}, "prompt": {"Be strict.\n\n" + before.Get("prompt").Str}}
	script := s.asScript()
	firstAndAgain("the cost of a changed prompt", func(int) { find(fmt.Sprint(labels, " calls"), script.post(address("/cost"), form)) })
	const tuningTry = `tries.#(kind=="tuning")`
	var tried gjson.Result
	within("try it on the tuning half, instant provider", timed(func() {
		s.post(address("/tries"), form)
		tried = s.poll(pollBigTask, "/api/v1"+address(""), func(overview gjson.Result) bool {
			return overview.Get(tuningTry+".status").Str != "running"
		}).Get(tuningTry)
	}), 0)
	expectSuccess("the try", tried)
	expect("calls of the try", tried.Get("usage.calls").Int(), labels)
	firstAndAgain("the judge's page, with the try", open)
}
