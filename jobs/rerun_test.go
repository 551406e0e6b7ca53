package jobs_test

import (
	"fmt"
	"slices"
	"strings"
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
		frozen := must(r.s.Runner.Freeze(r.Context(), r.w, sub))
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

func TestATaskThatStartedWithoutAMeaningForListsScoresAllItsRowsAlike(t *testing.T) {
	r := newRig(t, 1)
	sub := r.submission(0, outputsOnly+`reference_list: whole
scorers: [{name: has, kind: rule, rules: [{op: contains, value: "{{reference}}"}]}]`)
	sub.Spec.Sets = []string{r.importText("lists.jsonl", `{"query": "a", "reference": ["red", "blue"]}
		{"query": "b", "reference": ["red", "blue"]}`).Name}
	answer := llmtest.Response{Text: "red and blue"}
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.User == "b" {
			return llmtest.Response{}
		}
		return answer
	})
	released := must(r.s.Runner.Freeze(r.Context(), r.w, sub))
	released.ReferenceList = ""
	id := r.end(must(r.s.StartFrozen(r.Context(), r.w, sub, released)), eval.Succeeded, 1).ID

	r.answer(func(llmtest.Call) llmtest.Response { return answer })
	_, continued, err := r.s.StartOrContinue(r.Context(), r.w, sub, must(r.s.Runner.Freeze(r.Context(), r.w, sub)), jobs.RerunErrors)
	if err != nil || !continued {
		t.Fatalf("continued: %v, %v", continued, err)
	}
	r.end(id, eval.Succeeded, 0)
	r.wantMean(id, "has", 2, 0)
	if notes := r.summary(id).Notes; !strings.Contains(fmt.Sprint(notes), "Re-score it") {
		t.Errorf("the notes are %q", notes)
	}

	sub.SourceID, sub.Spec.Name = id, "scored again"
	again := must(r.s.Start(r.Context(), r.w, sub))
	r.end(again, eval.Succeeded, 0)
	r.wantMean(again, "has", 2, 1)
}
