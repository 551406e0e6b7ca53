package jobs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs"
)

func TestEachRepeatIsAskedScoredAndRetriedOnItsOwn(t *testing.T) {
	const rows = 3
	r := newRig(t, 1)
	var asked atomic.Int32
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.User == "Question 1." && asked.Add(1) == 2 {
			return llmtest.Response{Status: 400}
		}
		return honest(call)
	})
	id := r.end(r.start(rows, judged+"repeats: 2"), eval.Succeeded, 1).ID
	r.ok(r.s.Retry(r.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)

	r.wantCalls(2*rows+1, 2*rows)
	lines := r.lines(id)
	if len(lines) != 2*rows {
		t.Fatalf("there are %d lines", len(lines))
	}
	for i, line := range lines {
		if result := line.Results[0]; line.Repeat != i%2 || !result.Done || result.Verdicts["same"].Scores[0].Value != 1 {
			t.Errorf("line %d is %+v", i, line)
		}
	}
}

func TestACappedTaskHasAskedEveryRowOnceAndResumesItsRepeats(t *testing.T) {
	r := newRig(t, 1)
	r.answer(func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: call.User, InputTokens: 50, OutputTokens: 50}
	})
	id := r.start(5, outputsOnly+"repeats: 3\ncap: {tokens: 1000}")
	if progress := r.end(id, eval.Suspended, 0).Progress; progress.Total != 15 || progress.Done != 10 {
		t.Errorf("the progress is %+v", progress)
	}
	for _, line := range r.lines(id) {
		if line.Repeat == 0 && !line.Results[0].Done {
			t.Errorf("row %d was never asked", line.Row.Number)
		}
	}
	r.restart()
	r.ok(r.s.Resume(t.Context(), r.w, id, &jobs.Terms{Cap: &eval.Cap{}}))
	r.end(id, eval.Succeeded, 0)
	r.wantCalls(15, 0)
}

func TestATaskSucceedsOnItsLaterRepeats(t *testing.T) {
	r := newRig(t, 1)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Model == "bot" && gjson.GetBytes(call.Body, "seed").Int() == 0 {
			return llmtest.Response{Text: "Cut", FinishReason: "length"}
		}
		return honest(call)
	})
	r.editModel("bot", nil, func(model *eval.Model) { model.Params = eval.Params{"seed": 0} })
	r.end(r.start(1, judged+"repeats: 2"), eval.Succeeded, 1)
}

func TestLaterRepeatsAskCachesToStandAside(t *testing.T) {
	r := newRig(t, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = fmt.Fprintf(w, `{"answer": "cache: %s."}`, request.Header.Get("Cache-Control"))
	}))
	t.Cleanup(server.Close)
	id := r.start(1, fmt.Sprintf("repeats: 2\napp: {url: %q, method: GET, answer_path: answer}", server.URL+"?q={{query}}"))
	r.end(id, eval.Succeeded, 0)
	for i, line := range r.lines(id) {
		if got := line.Results[0].Output.Text; got != []string{"cache: .", "cache: no-cache."}[i] {
			t.Errorf("repeat %d got %q", i+1, got)
		}
	}
}
