package jobs_test

import (
	"database/sql"
	"errors"
	"math/rand/v2"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
)

func TestFlakyProviderLeavesNoErrorsAndNoCutText(t *testing.T) {
	r := newRig(t, 64)
	var mu sync.Mutex
	random := rand.New(rand.NewPCG(1, 2))
	r.answer(func(call llmtest.Call) llmtest.Response {
		mu.Lock()
		defer mu.Unlock()
		response, luck := honest(call), random.Float64()
		if luck < 0.2 {
			return llmtest.Response{Status: 500, Text: "Internal error"}
		}
		response.Cut = luck < 0.3
		return response
	})
	id := r.start(100, judged)
	r.end(id, eval.Succeeded, 0)
	r.wantPerfect(id, 100)
}

func TestFaultOfEveryRowFailsEarlyAndResumesAfterTheFix(t *testing.T) {
	down := httptest.NewServer(nil)
	down.Close()
	for name, test := range map[string]struct {
		response llmtest.Response
		breaks   func(*eval.Model)
		cause    string
	}{
		"bad key":    {response: llmtest.Response{Status: 401, Text: "Incorrect API key provided: key-of-bot"}, cause: "key"},
		"no balance": {response: llmtest.Response{Status: 402, Text: "Insufficient Balance"}, cause: "balance"},
		"unknown model": {
			response: llmtest.Response{Status: 404, Text: "The model `typo` does not exist"},
			breaks:   func(m *eval.Model) { m.Model = "typo" }, cause: "typo",
		},
		"server down": {breaks: func(m *eval.Model) { m.BaseURL = down.URL + "/v1" }, cause: "reach"},
	} {
		t.Run(name, func(t *testing.T) {
			r, key := newRig(t, 4), new(eval.Secret("key-of-bot"))
			r.answer(func(llmtest.Call) llmtest.Response { return test.response })
			if test.breaks != nil {
				r.editModel("bot", key, test.breaks)
			}
			id := r.start(500, judged)
			task := r.end(id, eval.Failed, 0)
			if !strings.Contains(strings.ToLower(task.Cause.String()), test.cause) || strings.Contains(task.Cause.String(), string(*key)) {
				t.Errorf("the cause is %q", task.Cause.String())
			}
			if r.provider.Calls() > 16 {
				t.Errorf("the task made %d calls before it failed", r.provider.Calls())
			}

			r.answer(honest)
			r.editModel("bot", key, func(m *eval.Model) { m.BaseURL, m.Model = r.provider.URL, "bot" })
			r.ok(r.s.Resume(t.Context(), r.w, id, nil))
			if notes := r.end(id, eval.Succeeded, 0).Frozen.Notes; len(notes) != 1 || strings.Contains(notes[0].String(), "Model “bot”: key") != (test.breaks == nil) {
				t.Errorf("the report's notes are %q", notes)
			}
			r.wantPerfect(id, 500)
		})
	}
}

func TestApplicationThatNeverAnswersDoesNotBurnThroughTheSet(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(llmtest.Call) llmtest.Response { return llmtest.Response{FinishReason: "length"} })
	task := must(r.s.Wait(t.Context(), r.w, r.start(2000, outputsOnly)))
	if task.Status != eval.Failed || r.callsTo("bot") > 60 || !strings.Contains(task.Cause.String(), "limit") {
		t.Errorf("the task is %s after %d calls: %s", task.Status, r.callsTo("bot"), task.Cause.String())
	}
}

func TestJudgeThatNeverGivesAVerdictStopsTheTaskOnce(t *testing.T) {
	r := newRig(t, 2)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Model == "judge" {
			return llmtest.Response{Text: "It looks fine."}
		}
		return honest(call)
	})
	id := r.start(120, judged)
	task := must(r.s.Wait(t.Context(), r.w, id))
	if task.Status != eval.Failed || task.Progress.Done > 60 || !strings.Contains(task.Cause.String(), "“correct” gave no usable") {
		t.Fatalf("the task is %s with %+v: %s", task.Status, task.Progress, task.Cause.String())
	}

	r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	r.end(id, eval.Succeeded, 120)
	if scored := r.summary(id).Variants[0].Metrics["same"].Scored; scored != 120 {
		t.Errorf("the rule scored %d rows", scored)
	}
}

func TestRowsThatNeverReachTheJudgeDoNotStopTheTask(t *testing.T) {
	r := newRig(t, 2)
	set := r.importText("late.csv", "query,reference\n"+strings.Repeat("Question 1.,\n", 70)+"Question 1.,Answer 1.\n")
	r.end(r.start(0, judged+"sets: ["+set.Name+"]"), eval.Succeeded, 70)
	r.wantCalls(71, 1)
}

func TestFaultOfOneRowIsThatRowsError(t *testing.T) {
	for name, body := range map[string]string{
		"too long": `{"error": {"code": "context_length_exceeded", "message": "This model's maximum context length is 8192 tokens."}}`,
		"filtered": `{"error": {"code": "content_filter", "message": "The prompt was filtered."}}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 4)
			r.answer(func(call llmtest.Call) llmtest.Response {
				if call.User == "Question 0." {
					return llmtest.Response{Status: 400, Body: body}
				}
				return honest(call)
			})
			id := r.start(20, judged)
			r.end(id, eval.Succeeded, 1)
			if r.wantCalls(20, 19); r.lines(id)[0].Results[0].Errors()[eval.NameApp].String() == "" {
				t.Error("the first row has no application error")
			}
		})
	}
}

func TestStuckCallIsCutOffAndRetried(t *testing.T) {
	for name, stuck := range map[string]llmtest.Response{"hangs": {Hang: true}, "streams forever": {Text: "and on ", Endless: true}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 4)
			r.editModel("bot", nil, func(m *eval.Model) { m.TimeoutSeconds = 2 })
			var met atomic.Bool
			r.answer(func(call llmtest.Call) llmtest.Response {
				if call.User == "Question 2." && !met.Swap(true) {
					return stuck
				}
				return honest(call)
			})
			id := r.start(5, judged)
			r.end(id, eval.Succeeded, 0)
			r.wantPerfect(id, 5)
		})
	}
}

func (r *rig) sql() *sql.DB {
	db := must(sql.Open("sqlite", "file:"+filepath.Join(r.db.Dir(), store.FileName)+"?_busy_timeout=20000"))
	r.Cleanup(func() { db.Close() })
	return db
}

func TestFailedWriteStopsTheTaskAndLosesNothingStored(t *testing.T) {
	r := newRig(t, 2)
	db := r.sql()
	// From the thirtieth output on, neither results nor the task's own state can be written.
	must(db.Exec(`
		CREATE TRIGGER full_disk BEFORE UPDATE ON tasks WHEN OLD.done >= 30
		BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END`))
	id := r.start(500, judged)
	task := r.end(id, eval.Failed, 0)
	if !strings.Contains(task.Cause.String(), "disk is full") || task.Progress.Done < 30 || r.callsTo("bot") > 60 {
		t.Errorf("%d done after %d calls: %s", task.Progress.Done, r.callsTo("bot"), task.Cause.String())
	}

	must(db.Exec(`DROP TRIGGER full_disk`))
	r.restart()
	if must(r.w.Task(t.Context(), id)).Status == eval.Failed {
		r.ok(r.s.Resume(t.Context(), r.w, id, nil))
	}
	r.end(id, eval.Succeeded, 0)
	if r.wantPerfect(id, 500); r.provider.Calls() > 1000+4 {
		t.Errorf("%d calls were paid for", r.provider.Calls())
	}
}

func TestDeletedTaskVanishesAtOnceAndIsPurgedInSteps(t *testing.T) {
	r := newRig(t, 2)
	id := r.start(3000, "app: {kind: recorded, column: query}")
	r.end(id, eval.Succeeded, 0)
	r.s.Close()
	r.ok(r.w.DeleteSet(t.Context(), must(r.w.Sets(t.Context()))[0].ID))
	r.ok(r.s.Delete(t.Context(), r.w, id))
	if _, err := r.w.Task(t.Context(), id); !errors.Is(err, eval.ErrNotFound) {
		t.Errorf("the deleted task gives %v", err)
	}

	db := r.sql()
	count := func() (n int) {
		r.ok(db.QueryRow(`SELECT (SELECT count(*) FROM outputs) + (SELECT count(*) FROM measures) +
			(SELECT count(*) FROM rows) + (SELECT count(*) FROM file_pieces) + (SELECT count(*) FROM tasks)`).Scan(&n))
		return n
	}
	if count() < 9000 {
		t.Error("Delete did the purge's work itself")
	}
	r.ok(r.db.Purge(t.Context(), func() []int64 { return nil }))
	if left := count(); left != 0 {
		t.Errorf("%d records outlived the purge", left)
	}
}

func TestDeletingARunningTaskCutsOffItsCalls(t *testing.T) {
	r := newRig(t, 1)
	arrived, _ := r.hold()
	id := r.start(50, outputsOnly)
	<-arrived
	r.ok(r.s.Delete(t.Context(), r.w, id))
	r.answer(honest)
	r.end(r.start(3, outputsOnly), eval.Succeeded, 0) // needs the model's only slot, and takes the freed name
	r.wantCalls(4, 0)
}
