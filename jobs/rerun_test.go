package jobs_test

import (
	"slices"
	"sync"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/store"
)

// rerunAtOnce runs a submission eight times at once, and returns the distinct tasks that the runs were given.
func (r *rig) rerunAtOnce(sub store.Submission, rerun jobs.Rerun) []int64 {
	ids := make([]int64, 8)
	var runs sync.WaitGroup
	for i := range ids {
		frozen := must(r.s.Freeze(r.Context(), r.w, sub))
		runs.Go(func() {
			var err error
			if ids[i], _, err = r.s.StartOrContinue(r.Context(), r.w, sub, frozen, rerun); err != nil {
				r.Error(err)
			}
		})
	}
	runs.Wait()
	slices.Sort(ids)
	return slices.Compact(ids)
}

func TestGatedRunsAtOnceEachGetATask(t *testing.T) {
	r := newRig(t, 2)
	if ids := r.rerunAtOnce(r.submission(3, outputsOnly), jobs.RerunNew); len(ids) != 8 {
		t.Errorf("eight runs got the tasks %v", ids)
	}
}

func TestRunsAtOnceShareTheTaskThatTheyContinue(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{} })
	sub := r.submission(3, outputsOnly)
	id := r.end(must(r.s.Start(t.Context(), r.w, sub)), eval.Failed, 3).ID
	before := r.callsTo("bot")

	_, release := r.hold()
	if ids := r.rerunAtOnce(sub, jobs.RerunErrors); !slices.Equal(ids, []int64{id}) {
		t.Errorf("the runs got the tasks %v in place of task %d", ids, id)
	}
	release()
	r.end(id, eval.Succeeded, 0)
	r.wantCalls(before+3, 0)
}
