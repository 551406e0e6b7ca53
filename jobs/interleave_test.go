package jobs_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/store"
)

func TestATaskThatCannotBeginFailsRatherThanSpins(t *testing.T) {
	r := newRig(t, 2)
	db := r.sql()
	must(db.Exec(`CREATE TRIGGER full_disk BEFORE UPDATE ON tasks WHEN OLD.status = 'queued'
		BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END`))
	id := r.start(3, judged)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if task, err := r.s.Wait(ctx, r.w, id); err != nil || task.Status != eval.Failed || !strings.Contains(task.Cause.String(), "is full") {
		t.Fatalf("the task is %s (%s), with error %v", task.Status, task.Cause.String(), err)
	}
}

func TestRescoreCallsNoApplicationWhileItsSourceIsRetried(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.User == "Question 1." {
			return llmtest.Response{}
		}
		return honest(call)
	})
	source := r.start(3, outputsOnly)
	r.end(source, eval.Succeeded, 1)
	sub := r.submission(0, "scorers: [{kind: rule, rules: [{op: contains, value: Answer}]}]")
	sub.SourceID = source
	frozen := must(r.s.Runner.Freeze(t.Context(), r.w, sub))

	// This is how a retry of the source begins.
	r.ok(must(r.w.TaskResults(t.Context(), source)).Save(store.Change{Position: 1, Reopened: true}))
	r.end(must(r.s.StartFrozen(t.Context(), r.w, sub, frozen)), eval.Succeeded, 1)
	r.wantCalls(3, 0)
}

func TestRunningAgainContinuesTheLatestTaskPastADeletedOne(t *testing.T) {
	r := newRig(t, 2)
	sub := r.submission(3, outputsOnly)
	again := func() (int64, bool) {
		id, continued, err := r.s.StartOrContinue(t.Context(), r.w, sub, must(r.s.Runner.Freeze(t.Context(), r.w, sub)), jobs.RerunErrors)
		r.ok(err)
		return id, continued
	}
	first, _ := again()
	r.end(first, eval.Succeeded, 0)
	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{} })
	second, _ := again()
	r.end(second, eval.Failed, 3)
	r.ok(r.s.Delete(t.Context(), r.w, first))
	if id, continued := again(); id != second || !continued {
		t.Errorf("task %d was started in place of continuing task %d", id, second)
	}
}

func TestCountsHoldUnderAnyOrderOfActions(t *testing.T) {
	r := newRig(t, 4)
	r.answer(func(call llmtest.Call) llmtest.Response {
		switch {
		case call.Number%5 == 0:
			return llmtest.Response{}
		case call.Model == "judge":
			return llmtest.Response{Text: fmt.Sprintf(`{"score": %d, "winner": "tie"}`, call.Number%3)}
		}
		return honest(call)
	})
	id := r.start(60, judged+`compare: {variants: [{app: {prompt: "{{query}}!"}}], judge: {model: judge}}`)
	var people sync.WaitGroup
	for seed := range uint64(3) {
		people.Go(func() {
			random := rand.New(rand.NewPCG(seed, 0))
			for range 150 {
				// Most actions are refused in the state that they find.
				switch random.IntN(8) {
				case 0:
					_ = r.s.Suspend(t.Context(), r.w, id)
				case 1:
					_ = r.s.Resume(t.Context(), r.w, id, nil)
				case 2:
					_ = r.s.Retry(t.Context(), r.w, id, nil)
				default:
					r.summary(id)
					r.lines(id)
				}
			}
		})
	}
	people.Wait()
	if must(r.s.Wait(t.Context(), r.w, id)).CanResume() {
		r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	}
	must(r.s.Wait(t.Context(), r.w, id))

	failed := 0
	for _, line := range r.lines(id) {
		for _, result := range line.Results {
			failed += min(len(result.Errors()), 1)
		}
	}
	task := r.end(id, eval.Succeeded, failed)
	if task.Progress.Done != 120 || task.Usage.Calls != int64(r.provider.Calls()) {
		t.Errorf("%+v, with %d of %d calls counted", task.Progress, task.Usage.Calls, r.provider.Calls())
	}
	for _, variant := range r.summary(id).Variants {
		if m := variant.Metrics["correct"]; m.Scored+m.Errors != 60 {
			t.Errorf("%s has %d scored and %d errors", variant.Name, m.Scored, m.Errors)
		}
	}
}
