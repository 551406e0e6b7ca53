package jobs_test

import (
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

func TestProgressCountsTheOutputsThatWaitForASlowJudge(t *testing.T) {
	r := newRig(t, 4)
	asked, verdicts := make(chan struct{}, 3), make(chan struct{})
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Model == "judge" {
			asked <- struct{}{}
			select {
			case <-verdicts:
			case <-t.Context().Done():
			}
		}
		return honest(call)
	})
	id := r.start(3, judged)
	for range 3 {
		<-asked
	}
	if text := must(r.s.State(t.Context(), r.w, id)).ProgressText(); text != "0/3, 3 being scored" {
		t.Errorf("while the judge thinks, the progress is %q", text)
	}
	close(verdicts)
	r.end(id, eval.Succeeded, 0)
	if text := must(r.s.State(t.Context(), r.w, id)).ProgressText(); text != "3/3" {
		t.Errorf("at the end, the progress is %q", text)
	}
}
