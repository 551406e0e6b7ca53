package jobs_test

import (
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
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
	sub := r.submission(rows, judged)
	sub.Spec.Repeats = new(2)
	frozen := must(r.s.Runner.Freeze(r.Context(), r.w, sub))
	id := r.end(must(r.s.StartFrozen(r.Context(), r.w, sub, frozen)), eval.Succeeded, 1).ID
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
