package jobs_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/eval/python/pythontest"
)

// service starts an HTTP service that replies to "Question N." by its number, and returns a task file's app for it.
func (r *rig) service(settings string, reply func(row int) string) (yaml string, calls *atomic.Int64) {
	calls = &atomic.Int64{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		calls.Add(1)
		var body struct{ Query, Message string }
		var row int
		_ = json.NewDecoder(request.Body).Decode(&body)
		_, _ = fmt.Sscanf(body.Query+body.Message, "Question %d.", &row)
		_, _ = fmt.Fprint(w, reply(row))
	}))
	r.Cleanup(server.Close)
	return fmt.Sprintf("app: {kind: http, url: %q, %s}\n", server.URL, settings), calls
}

// soFar is a stream whose events hold the answer so far.
func soFar(pieces ...string) (stream string) {
	for i := range pieces {
		stream += fmt.Sprintf("data: {\"a\": %q}\n\n", strings.Join(pieces[:i+1], ""))
	}
	return stream
}

const (
	streamEnd = "data: [DONE]\n\n"
	oneAtOnce = "answer_path: a, concurrency: 1"
	longText  = "Refunds arrive within five days."
)

// shortButFor answers 308, which can be read as 30308, to every row but one.
func shortButFor(longRow int, end string) func(int) string {
	return func(row int) string {
		if row == longRow {
			return soFar(strings.SplitAfter(longText, " ")...) + end
		}
		return soFar("30", "8") + end
	}
}

func (r *rig) wantShortButFor(lines []eval.Line, longRow int) {
	r.Helper()
	for _, line := range lines {
		want := "308"
		if line.Row.Position == longRow {
			want = longText
		}
		for _, result := range line.Results {
			if !result.Done || result.Output.Text != want || result.Output.Usage.Calls != 1 {
				r.Errorf("row %d is %+v, done: %v; want %q from one call", line.Row.Position, result.Output, result.Done, want)
			}
		}
	}
}

func TestHeldRepliesAreReadOnceAnotherSettlesTheShape(t *testing.T) {
	r := newRig(t, 1)
	for _, c := range []struct {
		rows, longRow int
		end           string
	}{{1, 0, ""}, {5, 4, streamEnd}, {5, 4, ""}, {40, 15, streamEnd}, {41, 15, ""}} {
		yaml, calls := r.service(oneAtOnce, shortButFor(c.longRow, c.end))
		id := r.start(c.rows, yaml)
		task := r.end(id, eval.Succeeded, 0)
		r.wantShortButFor(r.lines(id), c.longRow)
		if int(calls.Load()) != c.rows || int(task.Usage.Calls) != c.rows {
			t.Errorf("%+v: %d calls, of which %d were counted", c, calls.Load(), task.Usage.Calls)
		}
	}
}

func TestAHeldReplyIsComparedOnceItIsRead(t *testing.T) {
	r := newRig(t, 1)
	yaml, _ := r.service(oneAtOnce, shortButFor(5, streamEnd))
	id := r.start(6, yaml+`compare: {variants: [{name: told, app: {events: replace}}], judge: {model: judge}}`)
	r.end(id, eval.Succeeded, 0)
	r.wantShortButFor(r.lines(id), 5)
	r.wantCalls(0, 0)
}

func TestStreamsThatNeverSettleAskForEvents(t *testing.T) {
	r := newRig(t, 1)
	for _, end := range []string{streamEnd, ""} {
		yaml, calls := r.service(oneAtOnce, shortButFor(-1, end))
		task := r.end(r.start(100+len(end), yaml), eval.Failed, 0)
		if !strings.Contains(task.Cause.String(), "events: replace") || task.Progress.Done != 0 || calls.Load() > 21 {
			t.Errorf("after %d calls, with %+v: %s", calls.Load(), task.Progress, task.Cause.String())
		}
		if task = r.end(r.start(3+len(end), yaml), eval.Failed, 3+len(end)); !strings.Contains(task.Cause.String(), "“30308” or “308”") {
			t.Errorf("a small task ended with: %s", task.Cause.String())
		}
	}
}

func TestATaskRemembersTheShapeWhenItsErrorsAreRetried(t *testing.T) {
	r := newRig(t, 1)
	var mended atomic.Bool
	yaml, _ := r.service(oneAtOnce, func(row int) string {
		if row == 2 && !mended.Load() {
			return `{"error": "offline"}`
		}
		return shortButFor(0, streamEnd)(row)
	})
	id := r.start(3, yaml)
	r.end(id, eval.Succeeded, 1)
	mended.Store(true)
	r.restart()
	r.ok(r.s.Retry(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	if text := r.lines(id)[2].Results[0].Output.Text; text != "308" {
		t.Errorf("the retried row is %q", text)
	}
}

func TestAHeldReplyOutlastsSuspendingAndARestart(t *testing.T) {
	r := newRig(t, 1)
	var calls atomic.Int64
	arrived, proceed := make(chan struct{}), make(chan struct{})
	yaml, _ := r.service(oneAtOnce, func(row int) string {
		if calls.Add(1) == 3 {
			close(arrived)
			<-proceed
		}
		return shortButFor(9, streamEnd)(row)
	})
	id := r.start(10, yaml)
	<-arrived
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	close(proceed)
	if task := r.end(id, eval.Suspended, 0); task.Progress.Done != 0 || task.Usage.Calls != 3 {
		t.Errorf("the suspended task has %+v and %d calls", task.Progress, task.Usage.Calls)
	}
	r.restart()
	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	r.wantShortButFor(r.lines(id), 9)
	left := must(must(r.w.TaskResults(t.Context(), id)).HeldReplies(t.Context()))
	if calls.Load() != 10 || len(left) != 0 {
		t.Errorf("10 rows took %d calls, and left %d replies held", calls.Load(), len(left))
	}
}

func (r *rig) try(rows int, yaml string) (lines []eval.Line) {
	sub := r.submission(rows, yaml)
	for _, line := range must(r.s.Runner.Try(r.Context(), r.w, sub, must(r.s.Runner.Check(r.Context(), r.w, sub)), rows)).Lines {
		if len(line.Exchanges[0][eval.NameApp]) != 1 {
			r.Errorf("row %d shows %d calls", line.Row.Position, len(line.Exchanges[0][eval.NameApp]))
		}
		lines = append(lines, line.Line)
	}
	return lines
}

func TestATrialHoldsRepliesToo(t *testing.T) {
	r := newRig(t, 1)
	yaml, _ := r.service(oneAtOnce, shortButFor(2, ""))
	r.wantShortButFor(r.try(3, yaml), 2)
	for _, line := range r.try(2, yaml) {
		if !strings.Contains(line.Results[0].Output.Error.String(), "events: replace") {
			t.Errorf("got %+v", line.Results[0].Output)
		}
	}
}

const (
	withSources = "answer_path: a, passages_path: sources, concurrency: 1"
	// found is 1 where the judge is shown a passage, and 0 on a retrieval miss.
	found = "scorers:\n  - {name: found, kind: judge, model: judge, prompt: \"{{output}} from {{passages}}\"}\n"
	same  = "  - {name: same, kind: rule, rules: [{op: equals, value: \"{{reference}}\"}]}\n"
)

// sourcing serves answers with a passage where hit says so, and judges them by whether they have it.
func (r *rig) sourcing(hit func(row int) bool) (yaml string, calls *atomic.Int64) {
	r.answer(func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: fmt.Sprintf(`{"reason": "Seen.", "score": %d}`, strings.Count(call.User, "The manual."))}
	})
	return r.service(withSources, func(row int) string {
		if hit(row) {
			return fmt.Sprintf(`{"a": "Answer %d.", "sources": [{"text": "The manual."}]}`, row)
		}
		return fmt.Sprintf(`{"a": "Answer %d.", "sources": null}`, row)
	})
}

func (r *rig) wantMean(id int64, metric string, rows int, mean float64) {
	r.Helper()
	if m := r.summary(id).Variants[0].Metrics[metric]; m.Scored != rows || *m.Mean != mean {
		r.Errorf("%s has %d scored, with a mean of %v; want %d and %v", metric, m.Scored, *m.Mean, rows, mean)
	}
}

func TestNullPassagesAreMissesOnceAnyRowHasSome(t *testing.T) {
	r := newRig(t, 1)
	yaml, calls := r.sourcing(func(row int) bool { return row >= 7 })
	id := r.start(20, yaml+found)
	r.end(id, eval.Succeeded, 0)
	if r.wantMean(id, "found", 20, 0.65); calls.Load() != 20 {
		t.Errorf("made %d calls", calls.Load())
	}
	for _, line := range r.try(8, yaml+found) {
		if result := line.Results[0]; !result.Done || len(result.Verdicts["found"].Scores) != 1 {
			t.Errorf("a trial gave %+v", result)
		}
	}
}

func TestAnEarlierRunsPassagesAreEvidence(t *testing.T) {
	r := newRig(t, 1)
	var mended atomic.Bool
	yaml, _ := r.service(withSources, func(row int) string {
		if row == 1 && !mended.Load() {
			return `{"error": "offline"}`
		}
		return []string{`{"a": "x", "sources": ["The manual."]}`, `{"a": "x", "sources": []}`}[row]
	})
	id := r.start(2, yaml+found)
	r.end(id, eval.Succeeded, 1)
	mended.Store(true)
	r.ok(r.s.Retry(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
}

func TestPassagesThatNoRowHasAreUnavailable(t *testing.T) {
	r := newRig(t, 1)
	yaml, _ := r.sourcing(func(int) bool { return false })
	id := r.start(60, yaml+found+same+"  - {kind: rag, model: judge}\n")
	r.end(id, eval.Succeeded, 60)
	r.wantMean(id, "same", 60, 1)
	r.wantCalls(0, 0)
	for _, line := range r.lines(id) {
		if errs := line.Results[0].Errors(); !strings.Contains(errs["rag"].String(), "passages are unavailable") || errs["found"].String() == "" {
			t.Fatalf("got %v", errs)
		}
	}
}

func TestATaskThatNeedsOnlyPassagesStopsEarlyAndKeepsNoFalseMiss(t *testing.T) {
	r := newRig(t, 1)
	var turnedOn atomic.Bool
	yaml, calls := r.sourcing(func(row int) bool { return turnedOn.Load() || row >= 75 })
	for rows, mean := range map[int]float64{100: 0.25, 101: 1} {
		turnedOn.Store(false)
		calls.Store(0)
		id := r.start(rows, yaml+found)
		if task := r.end(id, eval.Failed, 0); !strings.Contains(task.Cause.String(), "passages are unavailable") || calls.Load() > 52 {
			t.Errorf("after %d calls: %s", calls.Load(), task.Cause.String())
		}
		turnedOn.Store(mean == 1)
		r.ok(r.s.Resume(t.Context(), r.w, id, nil))
		r.end(id, eval.Succeeded, 0)
		r.wantMean(id, "found", rows, mean)
	}
}

func TestPythonAndThePairwiseJudgeAreNotGivenUnavailablePassages(t *testing.T) {
	r := newRig(t, 1)
	pythontest.ShareCache(t, r.db.Dir())
	var hits atomic.Bool
	yaml, _ := r.sourcing(func(row int) bool { return hits.Load() && row == 2 })
	yaml += `scorers: [{name: py, kind: python, code: "def score(row): return len(row['passages'])"}]
compare:
  variants: [{name: other, app: {headers: {X-Mode: b}}}]
  judge: {model: judge, prompt: "{{output_a}} or {{output_b}}, from {{passages}}"}`
	id := r.start(3, yaml)
	r.end(id, eval.Failed, 6)
	for _, line := range r.lines(id) {
		for _, scorer := range []string{"py", eval.NamePairwise} {
			if got := line.Results[1].Errors()[scorer].String(); !strings.Contains(got, "passages are unavailable") {
				t.Errorf("%s gave %q", scorer, got)
			}
		}
	}
	hits.Store(true)
	r.end(r.start(4, yaml), eval.Succeeded, 0)
}

func TestARetryMakesNoMissOfPassagesThatWereUnavailable(t *testing.T) {
	r := newRig(t, 1)
	var turnedOn atomic.Bool
	yaml, _ := r.service(withSources, func(row int) string {
		switch {
		case turnedOn.Load():
			return `{"a": "x", "sources": ["The manual."]}`
		case row == 0:
			return `{"error": "offline"}`
		}
		return `{"a": "x"}`
	})
	id := r.start(4, yaml+found+"  - {name: any, kind: rule, rules: [{op: equals, value: x}]}\n")
	r.end(id, eval.Succeeded, 4)
	turnedOn.Store(true)
	r.ok(r.s.Retry(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 3)
}

func TestAResumeMakesNoMissOfPassagesThatWereUnavailable(t *testing.T) {
	r := newRig(t, 1)
	var turnedOn atomic.Bool
	arrived, release := make(chan struct{}), make(chan struct{})
	yaml, _ := r.sourcing(func(row int) bool {
		if row == 2 {
			close(arrived)
			<-release
		}
		return turnedOn.Load()
	})
	id := r.start(10, yaml+found)
	<-arrived
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	close(release)
	r.end(id, eval.Suspended, 0)
	turnedOn.Store(true)
	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 3)
	r.wantMean(id, "found", 7, 1)
}

func TestAStubIsNoPassageToJudgeBy(t *testing.T) {
	r := newRig(t, 1)
	yaml, _ := r.service("preset: anythingllm", func(int) string {
		return `{"textResponse": "x", "sources": [{"text": "` + strings.Repeat("政", 1000) +
			`...continued on in source document..."}]}`
	})
	if task := r.end(r.start(2, yaml+found), eval.Failed, 2); !strings.Contains(task.Cause.String(), "Unpin") {
		t.Errorf("got %s", task.Cause.String())
	}
	r.wantCalls(0, 0)
}
