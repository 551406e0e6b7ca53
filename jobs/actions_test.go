package jobs_test

import (
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs"
)

func isConflict(err error) bool {
	_, ok := errors.AsType[eval.Conflict](err)
	return ok
}

func TestSuspendKeepsCallsInFlightAndStartsNoMore(t *testing.T) {
	r := newRig(t, 4)
	arrived, release := r.hold()
	id := r.start(50, judged)
	for range 4 {
		<-arrived
	}
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	if state := must(r.s.State(t.Context(), r.w, id)); !state.Suspending {
		t.Errorf("the task is %s, not suspending", state.Status)
	}
	release()
	if task := r.end(id, eval.Suspended, 0); task.Usage.Calls != 4 {
		t.Errorf("%d of the 4 calls in flight were stored", task.Usage.Calls)
	}
	r.wantCalls(4, 0)

	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 0)
	r.wantPerfect(id, 50)
	r.wantCalls(50, 50)
}

func TestEachActionWorksOnceHoweverOftenItIsAsked(t *testing.T) {
	r := newRig(t, 2)
	_, release := r.hold()
	id := must(r.w.SaveDraft(t.Context(), r.submission(20, judged)))
	for _, action := range []func() error{
		func() error { return r.s.StartDraft(t.Context(), r.w, id) },
		func() error { return r.s.Suspend(t.Context(), r.w, id) },
		func() error { return r.s.Resume(t.Context(), r.w, id, nil) },
	} {
		var done atomic.Int32
		var clicks sync.WaitGroup
		for range 8 {
			clicks.Go(func() {
				if err := action(); err == nil {
					done.Add(1)
				} else if !isConflict(err) {
					t.Error(err)
				}
			})
		}
		if clicks.Wait(); done.Load() != 1 {
			t.Errorf("%d of 8 clicks took effect", done.Load())
		}
	}
	release()
	r.end(id, eval.Succeeded, 0)
	r.wantCalls(20, 20)
	if !isConflict(r.s.Resume(t.Context(), r.w, id, nil)) || !isConflict(r.s.Retry(t.Context(), r.w, id, nil)) {
		t.Error("a task without errors was run again")
	}
}

func TestCapSuspendsTheTask(t *testing.T) {
	for name, limit := range map[string]string{"tokens": "cap: {tokens: 1000}", "cost": "cap: {cost: 0.00149}"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			r.answer(func(call llmtest.Call) llmtest.Response {
				return llmtest.Response{Text: call.User, InputTokens: 50, OutputTokens: 50}
			})
			id := r.start(30, outputsOnly+limit)
			if task := r.end(id, eval.Suspended, 0); !strings.Contains(task.Cause.String(), "cap") {
				t.Errorf("the cause is %q", task.Cause.String())
			}
			r.wantCalls(10, 0)
			if err := r.s.Resume(t.Context(), r.w, id, nil); !isConflict(err) {
				t.Errorf("resuming past the cap gave %v", err)
			}
			r.ok(r.s.Resume(t.Context(), r.w, id, &jobs.Terms{Cap: &eval.Cap{}}))
			r.end(id, eval.Succeeded, 0)
			r.wantCalls(30, 0)
		})
	}
}

func TestSmallTaskDoesNotWaitForABigOne(t *testing.T) {
	r := newRig(t, 2)
	arrived, release := r.hold()
	big := r.start(20_000, outputsOnly)
	<-arrived
	small := r.start(20, `app: {model: bot, prompt: "small {{query}}"}`)
	var smallSeen, bigBetween atomic.Int32
	r.answer(func(call llmtest.Call) llmtest.Response {
		if strings.HasPrefix(call.User, "small") {
			smallSeen.Add(1)
		} else if n := smallSeen.Load(); n > 0 && n < 20 {
			bigBetween.Add(1)
		}
		return honest(call)
	})
	release()
	r.end(small, eval.Succeeded, 0)
	if task := must(r.w.Task(t.Context(), big)); task.Status != eval.Running || bigBetween.Load() > 200 {
		t.Errorf("the big task is %s, and made %d calls among the small one's 20", task.Status, bigBetween.Load())
	}
}

func TestQueueHoldsBigTasksAndLetsSmallOnesBy(t *testing.T) {
	r := newRig(t, 1)
	r.hold()
	var ids []int64
	for range 10 {
		ids = append(ids, r.start(2001, outputsOnly))
	}
	r.end(r.start(3, "app: {kind: recorded, column: query}"), eval.Succeeded, 0)
	if state := must(r.s.State(t.Context(), r.w, ids[9])); state.Status != eval.Queued || state.QueuePosition != 2 {
		t.Errorf("the tenth big task is %s at position %d", state.Status, state.QueuePosition)
	}
	r.ok(r.s.Suspend(t.Context(), r.w, ids[9]))
	r.end(ids[9], eval.Suspended, 0)
	for _, id := range ids {
		r.ok(r.s.Delete(t.Context(), r.w, id))
	}
}

func TestNextSchedulerContinuesARunningTask(t *testing.T) {
	r := newRig(t, 2)
	arrived, release := r.hold()
	id := r.start(200, judged)
	<-arrived
	if _, err := jobs.New(r.db, slog.Default()); !isConflict(err) {
		t.Errorf("a second scheduler on the directory gave %v", err)
	}
	release()
	r.restart()
	r.end(id, eval.Succeeded, 0)
	r.wantCalls(200, 200)
}

func TestEditsElsewhereDoNotChangeATask(t *testing.T) {
	r := newRig(t, 2)
	arrived, release := r.hold()
	id := r.start(20, judged)
	<-arrived
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	release()
	r.end(id, eval.Suspended, 0)

	r.editModel("bot", nil, func(m *eval.Model) { m.Name, m.Model = "renamed", "another" })
	r.ok(r.w.DeleteSet(t.Context(), must(r.w.Sets(t.Context()))[0].ID))
	r.ok(r.db.Purge(t.Context(), func() []int64 { return nil }))
	r.ok(r.s.Resume(t.Context(), r.w, id, &jobs.Terms{Changes: jobs.IgnoreChanges}))
	r.end(id, eval.Succeeded, 0)
	r.wantPerfect(id, 20)
	r.wantCalls(20, 20)
}

func TestKeyGoesOnlyToTheOriginItWasSavedWith(t *testing.T) {
	r := newRig(t, 1)
	arrived, release := r.hold()
	id := r.start(5, outputsOnly)
	<-arrived
	r.ok(r.s.Suspend(t.Context(), r.w, id))
	release()
	r.end(id, eval.Suspended, 0)

	moved := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if got := call.Header.Get("Authorization"); got != "Bearer new-key" {
			t.Errorf("the new server got %q", got)
		}
		return honest(call)
	})
	r.editModel("bot", new(eval.Secret("new-key")), func(m *eval.Model) { m.BaseURL = moved.URL })
	for _, choice := range []jobs.Choice{"", jobs.IgnoreChanges} {
		if err := r.s.Resume(t.Context(), r.w, id, &jobs.Terms{Changes: choice}); !isConflict(err) {
			t.Errorf("resuming with the choice %q gave %v", choice, err)
		}
	}
	r.ok(r.s.Resume(t.Context(), r.w, id, &jobs.Terms{Changes: jobs.TakeChanges}))
	if notes := r.end(id, eval.Succeeded, 0).Frozen.Notes; len(notes) != 1 || !strings.Contains(notes[0].String(), moved.URL) || moved.Calls() != 4 {
		t.Errorf("the report's notes are %q, after %d calls", notes, moved.Calls())
	}
	r.wantCalls(1, 0)
}
