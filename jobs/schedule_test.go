package jobs_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs/setedit"
	"assay/store"
)

const sameAsReference = outputsOnly + `scorers: [{name: same, kind: rule, rules: [{op: equals, value: "{{reference}}"}]}]`

// notDueSoon is a schedule that does not fall due by itself during a test.
func notDueSoon() eval.Schedule {
	return eval.Schedule{Timing: eval.Timing{Every: eval.Daily, At: time.Now().UTC().Add(12 * time.Hour).Format("15:04"), Zone: "UTC"}}
}

func allWrong(llmtest.Call) llmtest.Response { return llmtest.Response{Text: "Wrong."} }

// scheduled runs a task of 20 rows, and gives it a schedule.
func (r *rig) scheduled(yaml string, settings eval.Schedule) eval.Task {
	task := r.end(r.start(20, yaml), eval.Succeeded, 0)
	r.ok(r.s.SaveSchedule(r.Context(), r.w, task, settings))
	return task
}

func (r *rig) until(holds func() bool) {
	for range time.Tick(2 * time.Millisecond) {
		if holds() {
			return
		}
	}
}

// settled returns a schedule once no run is due or going.
func (r *rig) settled(id int64) store.Schedule {
	r.until(func() bool {
		s := must(r.w.Schedule(r.Context(), id))
		return !s.Running() && (s.NextAt.IsZero() || s.NextAt.After(time.Now()))
	})
	return must(r.w.Schedule(r.Context(), id))
}

// runNow makes one run, and checks its result and that its verdict has some words.
func (r *rig) runNow(id int64, result eval.RunResult, words string) eval.ScheduledRun {
	r.Helper()
	r.ok(r.s.RunScheduleNow(r.Context(), r.w, id))
	run := r.settled(id).Runs[0]
	if run.Result != result || !strings.Contains(run.Verdict.String(), words) {
		r.Fatalf("the run is %s (%s), want %s (%s)", run.Result, run.Verdict.String(), result, words)
	}
	return run
}

func (r *rig) wantAgainst(run eval.ScheduledRun, earlier int64) {
	r.Helper()
	if against := must(r.w.Task(r.Context(), run.TaskID)).Against; against == nil || against.TaskID != earlier {
		r.Errorf("task %d is compared with %+v, want task %d", run.TaskID, against, earlier)
	}
}

func TestScheduledRunsAreComparedWithTheLastGoodOne(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(sameAsReference, notDueSoon())
	good := r.runNow(task.ID, eval.RunPassed, "")
	r.wantAgainst(good, task.ID)
	r.answer(allWrong)
	r.runNow(task.ID, eval.RunWorse, "worse")
	still := r.runNow(task.ID, eval.RunWorse, "worse")
	r.wantAgainst(still, good.TaskID)

	if r.w.AcceptLatestRun(r.Context(), task.ID, good.ID) == nil {
		t.Error("an older run was accepted")
	}
	r.ok(r.w.AcceptLatestRun(r.Context(), task.ID, still.ID))
	r.wantAgainst(r.runNow(task.ID, eval.RunPassed, ""), still.TaskID)
	r.wantCalls(5*20, 0)
}

func TestAScheduleTakesTheNewestSetAndApplicationAndThePinnedTask(t *testing.T) {
	r := newRig(t, 4)
	app := eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "bot", Prompt: "{{query}}"}
	app.ID = must(r.w.SaveApplication(r.Context(), app, nil))
	task := r.scheduled(strings.Replace(sameAsReference, "model: bot", "name: helper", 1), notDueSoon())
	r.runNow(task.ID, eval.RunPassed, "")
	r.ok(r.w.Pin(r.Context(), task.ID))
	app.Prompt = "So: {{query}}"
	must(r.w.SaveApplication(r.Context(), app, nil))
	must(setedit.Apply(r.Context(), r.w, task.Frozen.Sets[0].ID, setedit.Edit{Add: []setedit.Cells{{"query": "New.", "reference": "New."}}}))

	run := r.runNow(task.ID, eval.RunWorse, "worse")
	r.wantAgainst(run, task.ID)
	if lines := r.lines(run.TaskID); len(lines) != 21 || lines[20].Results[0].Output.Text != "So: New." {
		t.Errorf("the run has %d rows, or the old prompt", len(lines))
	}
}

func TestAPinnedTaskThatCoversLittleOfARunIsPassedOver(t *testing.T) {
	helper := strings.Replace(sameAsReference, "model: bot", "name: helper", 1) + "\n"
	for name, c := range map[string]struct {
		scheduled  string
		pinnedRows int
	}{
		"few rows":      {helper + "repeats: 2", 3},
		"other variant": {helper + twoVoices, 20},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 4)
			must(r.w.SaveApplication(r.Context(), eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "bot", Prompt: "{{query}}"}, nil))
			task := r.scheduled(c.scheduled, notDueSoon())
			good := r.runNow(task.ID, eval.RunPassed, "")
			r.ok(r.w.Pin(r.Context(), r.end(r.start(c.pinnedRows, helper), eval.Succeeded, 0).ID))
			r.answer(allWrong)
			r.wantAgainst(r.runNow(task.ID, eval.RunWorse, "worse"), good.TaskID)
		})
	}
}

func TestARunThatCanBeComparedOnFewRowsDoesNotPass(t *testing.T) {
	r := newRig(t, 1)
	r.answer(func(call llmtest.Call) llmtest.Response {
		if len(call.User) > len("Question 9.") {
			return llmtest.Response{Status: 400, Text: "This model's maximum context length is 8 tokens"}
		}
		return honest(call)
	})
	task := r.end(r.start(20, sameAsReference), eval.Succeeded, 10)
	r.ok(r.s.SaveSchedule(r.Context(), r.w, task, notDueSoon()))
	failed := r.runNow(task.ID, eval.RunFailed, "10 of 20 outputs have errors.")
	if r.w.AcceptLatestRun(r.Context(), task.ID, failed.ID) == nil {
		t.Error("a failed run was accepted")
	}
	r.answer(honest)
	first := r.runNow(task.ID, eval.RunUncompared, "10 of 20 rows could be compared")
	r.wantAgainst(r.runNow(task.ID, eval.RunPassed, ""), first.TaskID)
}

func TestAfterAChangeOfJudgeComparisonsStartAfresh(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(outputsOnly+`scorers: [{name: correct, kind: judge, model: judge, prompt: "Is {{output}} right?"}]`, notDueSoon())
	r.editModel("judge", nil, func(m *eval.Model) { m.Model = "newer" })
	r.answer(func(llmtest.Call) llmtest.Response { return honest(llmtest.Call{Model: "judge"}) })
	first := r.runNow(task.ID, eval.RunUncompared, "cannot be compared")
	r.wantAgainst(r.runNow(task.ID, eval.RunPassed, ""), first.TaskID)
}

func TestARunThatAPersonSuspendsIsNoFailure(t *testing.T) {
	r := newRig(t, 1)
	task := r.scheduled(sameAsReference, notDueSoon())
	arrived, release := r.hold()
	r.ok(r.s.RunScheduleNow(r.Context(), r.w, task.ID))
	<-arrived
	r.ok(r.s.Suspend(r.Context(), r.w, must(r.db.ActiveRun(r.Context(), task.ID))))
	release()
	if run := r.settled(task.ID).Runs[0]; run.Result != eval.RunSuspended || run.Good {
		t.Errorf("got %+v", run)
	}
}

func TestWhatMakesAScheduledRunFail(t *testing.T) {
	r := newRig(t, 1)
	settings := notDueSoon()
	settings.Min = map[string]float64{"same": 1}
	task := r.scheduled(sameAsReference, settings)
	lastThree := func(response llmtest.Response) {
		r.answer(func(call llmtest.Call) llmtest.Response {
			if slices.Contains([]string{"Question 17.", "Question 18.", "Question 19."}, call.User) {
				return response
			}
			return honest(call)
		})
	}
	lastThree(llmtest.Response{Text: "Wrong."})
	r.runNow(task.ID, eval.RunBelow, "below the minimum of 1")
	lastThree(llmtest.Response{Status: 400, Text: "This model's maximum context length is 8 tokens"})
	r.runNow(task.ID, eval.RunFailed, "3 of 20 outputs have errors.")
	lastThree(llmtest.Response{Status: 401, Text: "Incorrect API key provided"})
	r.runNow(task.ID, eval.RunFailed, "key")

	r.answer(honest)
	settings.Cap.Tokens = 1
	r.ok(r.s.SaveSchedule(r.Context(), r.w, task, settings))
	r.runNow(task.ID, eval.RunFailed, "reached its cap")
	r.ok(r.w.DeleteSet(r.Context(), task.Frozen.Sets[0].ID))
	if run := r.runNow(task.ID, eval.RunFailed, "could not start"); run.TaskID != 0 || !strings.Contains(run.Verdict.String(), task.Frozen.Sets[0].Name) {
		t.Errorf("without its set, the run is %+v", run)
	}
}

func TestRunsMissedWhileTheServerWasDownAreMadeOnce(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(sameAsReference, notDueSoon())
	regular := r.settled(task.ID).NextAt
	r.s.Close()
	r.ok(r.w.SetNextRun(r.Context(), task.ID, regular.AddDate(0, 0, -5)))
	for range 2 {
		r.restart()
		if s := r.settled(task.ID); len(s.Runs) != 1 || s.Runs[0].Result != eval.RunPassed || !s.NextAt.Equal(regular) {
			t.Fatalf("got %+v, want one run and the next at %s", s, regular)
		}
	}
	r.wantCalls(2*20, 0)
}

func TestAScheduleWakesAtItsTime(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(sameAsReference, notDueSoon())
	r.s.Close()
	due := time.Now().Add(200 * time.Millisecond).Truncate(time.Millisecond)
	r.ok(r.w.SetNextRun(r.Context(), task.ID, due))
	r.restart()
	r.until(func() bool { return len(r.settled(task.ID).Runs) > 0 })
	if run := r.settled(task.ID).Runs[0]; run.StartedAt.Before(due) {
		t.Errorf("the run started at %s, before %s", run.StartedAt, due)
	}
}

func TestScheduledRunsNeverOverlap(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(sameAsReference, notDueSoon())
	arrived, release := r.hold()
	r.ok(r.s.RunScheduleNow(r.Context(), r.w, task.ID))
	<-arrived
	if _, ok := errors.AsType[eval.Conflict](r.s.RunScheduleNow(r.Context(), r.w, task.ID)); !ok {
		t.Error("a second run was not refused")
	}
	// The next time comes while the run is still going, and saving wakes the schedule.
	must(r.sql().ExecContext(r.Context(), `UPDATE schedules SET next_at = 1`))
	r.ok(r.s.PauseSchedule(r.Context(), r.w, task.ID, false))
	r.finishWithoutCalls()
	if s := must(r.w.Schedule(r.Context(), task.ID)); len(s.Runs) != 1 {
		t.Fatalf("%d runs have started", len(s.Runs))
	}
	release()
	runs := r.settled(task.ID).Runs
	if len(runs) != 2 || runs[0].StartedAt.Before(must(r.w.Task(r.Context(), runs[1].TaskID)).FinishedAt) {
		t.Errorf("got %+v, want two runs, one after the other", runs)
	}
}

// finishWithoutCalls runs a task that needs no model, which gives the queue time to start whatever it would.
func (r *rig) finishWithoutCalls() {
	set := r.importText("recorded.csv", "query,reference,output\nWhy?,So.,So.\n")
	r.end(r.start(0, strings.Replace(sameAsReference, "model: bot", "kind: recorded", 1)+"\nsets: ["+set.Name+"]"), eval.Succeeded, 0)
}

func TestARunThatARestartInterruptsIsFinishedAndNotDoubled(t *testing.T) {
	r := newRig(t, 1)
	task := r.scheduled(sameAsReference, notDueSoon())
	arrived, release := r.hold()
	r.ok(r.s.RunScheduleNow(r.Context(), r.w, task.ID))
	<-arrived
	r.s.Stop()
	release()
	r.restart()
	if runs := r.settled(task.ID).Runs; len(runs) != 1 || runs[0].Result != eval.RunPassed {
		t.Errorf("got %+v", runs)
	}
	r.wantCalls(2*20, 0)
}

func TestAPausedScheduleRunsOnlyOnRequestAndEndsWithItsTask(t *testing.T) {
	r := newRig(t, 4)
	task := r.scheduled(sameAsReference, notDueSoon())
	r.ok(r.s.PauseSchedule(r.Context(), r.w, task.ID, true))
	run := r.runNow(task.ID, eval.RunPassed, "")
	if next := r.settled(task.ID).NextAt; !next.IsZero() {
		t.Errorf("a paused schedule runs next at %s", next)
	}
	r.ok(r.s.PauseSchedule(r.Context(), r.w, task.ID, false))
	if next := r.settled(task.ID).NextAt; next.IsZero() {
		t.Error("a resumed schedule has no next run")
	}
	r.ok(r.s.Delete(r.Context(), r.w, task.ID))
	if left := must(r.w.Schedules(r.Context())); len(left) > 0 {
		t.Errorf("%+v outlives its task", left)
	}
	r.end(run.TaskID, eval.Succeeded, 0)
}
