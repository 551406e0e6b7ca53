package jobs_test

import (
	"testing"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm/llmtest"
	"assay/jobs"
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
	if text := must(r.s.State(t.Context(), r.w, id)).ProgressText().String(); text != "0/3, 3 being scored" {
		t.Errorf("while the judge thinks, the progress is %q", text)
	}
	close(verdicts)
	r.end(id, eval.Succeeded, 0)
	if text := must(r.s.State(t.Context(), r.w, id)).ProgressText().String(); text != "3/3" {
		t.Errorf("at the end, the progress is %q", text)
	}
}

func TestProgressPromisesNoTimeWhileAServerIsAway(t *testing.T) {
	for reason, want := range map[call.WaitReason]string{call.WaitAway: "8/20", call.WaitOwnLimit: "8/20, about 7 seconds left"} {
		state := jobs.State{Left: 7 * time.Second, Waits: []call.Wait{{Reason: reason}}}
		if state.Progress = (eval.Progress{Done: 8, Total: 20}); state.ProgressText().String() != want {
			t.Errorf("held up by %s, the progress is %q", reason, state.ProgressText().String())
		}
	}
}
