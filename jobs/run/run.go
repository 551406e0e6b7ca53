package run

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/store"
)

// Run is one stretch of work on a task, from its start or resumption until it ends or stops.
type Run struct {
	runner *Runner
	w      store.Workspace
	task   eval.Task
	// closing ends when the process is stopping.
	closing context.Context

	// accepting is cancelled, by stop, once the run must start no more calls. Its cause says why.
	accepting context.Context
	stop      context.CancelCauseFunc
	// calls is cancelled, by cutCalls, to cut off the calls that are in flight.
	calls    context.Context
	cutCalls context.CancelFunc

	progressRate progressRate
	monitor      monitor
	waits        call.Waits
	worker       atomic.Pointer[worker]
	unrecorded   atomic.Pointer[store.Ending]
}

// NewRun prepares a run of a task. It starts no more calls once closing ends, and cuts off those in flight once calls does.
func (rn *Runner) NewRun(closing, calls context.Context, task eval.Task) *Run {
	r := &Run{runner: rn, closing: closing, w: rn.db.In(task.WorkspaceID), task: task}
	r.accepting, r.stop = context.WithCancelCause(closing)
	r.calls, r.cutCalls = context.WithCancel(call.BeforeRetry(call.WithWaits(calls, &r.waits), r.stopAtCap))
	return r
}

// WorkspaceID returns the workspace of the run's task.
func (r *Run) WorkspaceID() int64 { return r.w.ID }

// Activity tells how many outputs wait for their scores, about how much time is left, and what holds the run up.
func (r *Run) Activity(progress eval.Progress) (scoring int, left time.Duration, waits []call.Wait) {
	if w := r.worker.Load(); w != nil {
		scoring = int(w.scoring.Load())
	}
	return scoring, r.progressRate.left(progress), r.waits.Current()
}

// Stop lets no new call start. It is for a task that has been marked as suspended or deleted.
func (r *Run) Stop() { r.stop(errStopRequested) }

// Abort is Stop that also cuts off the calls in flight.
func (r *Run) Abort() {
	r.Stop()
	r.cutCalls()
}

// Execute does the work that is left, and stores how the task ended. If the database refuses that, Execute calls
// onUnrecorded and keeps trying.
func (r *Run) Execute(onUnrecorded func()) {
	defer r.Abort()
	preparation, err := r.w.BeginRun(r.calls, r.task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return // suspended or deleted while it was queued
	}
	neverBegan := err != nil
	if neverBegan {
		r.stop(storeError{err})
	} else if err := r.work(preparation); err != nil {
		r.stop(err)
	}
	end, ok := r.ending()
	if !ok {
		return
	}
	if fault, ok := errors.AsType[internalError](context.Cause(r.accepting)); ok {
		r.runner.log.Error("run a task", "task", r.task.ID, "error", fault)
	}
	r.runner.log.Info("task ended", "task", r.task.ID, "status", end.Status, "cause", end.Cause)
	end.BeginFailed = neverBegan
	r.record(end, onUnrecorded)
}

// ending returns the state in which the run leaves its task, or false if that is to stay as it is marked.
// A task whose rows are all done has finished, even if the last of them also gave a reason to stop, such as the cap.
func (r *Run) ending() (store.Ending, bool) {
	results, err := r.open()
	if errors.Is(err, eval.ErrNotFound) {
		return store.Ending{}, false
	}
	if err == nil && results.Task().Progress.Finished() && r.monitor.prepared {
		var end store.Ending
		if end, err = finalEnding(r.calls, results); err == nil {
			return end, true
		}
	}
	if err == nil {
		err = internalError{errors.New("the run ended with work left")}
	}
	r.stop(err)
	return endingFor(context.Cause(r.accepting))
}

// open reads the task as it is now, which may be newer than what the dispatcher saw.
func (r *Run) open() (*store.Results, error) {
	return r.w.TaskResults(r.calls, r.task.ID)
}

func (r *Run) work(preparation store.Preparation) error {
	results, err := r.prepare(preparation)
	if err != nil {
		return err
	}
	index(r.accepting, results)
	task := results.Task()
	if r.monitor.begin(task, r.earlierErrors(task)); task.Progress.Finished() {
		return nil // connecting could call an embedding model
	}
	w := &worker{
		caller:  call.Caller{Owner: task.ID, Stop: r.accepting.Done()},
		stop:    r.stop,
		observe: r.monitor.observe, annotated: results.Annotated,
		save: func(change store.Change) error { return r.save(results, change) },
	}
	if w.shelf, err = openOffers(r.calls, results); err != nil {
		return err
	}
	b, err := r.build(results)
	if err != nil {
		return err
	}
	defer b.Close()
	w.Plan, w.held, w.evidence = b.Plan, &heldRows{}, newEvidence(task)
	r.worker.Store(w)
	r.progressRate.begin(task.Progress)
	err = r.finishRows(results, w, b.width)
	return errors.Join(err, r.w.AddNotes(context.Background(), task.ID, b.refusals()), r.dropOffers(w.shelf))
}

// earlierErrors counts the errors of the task whose results were reused. It is 0 if there is none, or none any more.
func (r *Run) earlierErrors(task eval.Task) int {
	name := task.Reused[eval.FromReused].Task
	if name == "" {
		return 0
	}
	earlier, _ := r.w.TaskNamed(r.calls, name)
	return earlier.Progress.Errors
}

// build connects the task's plan. The cost of embedding its knowledge bases is charged to the baseline.
func (r *Run) build(results *store.Results) (*connectedPlan, error) {
	asks, err := r.asksApplication(results)
	if err != nil {
		return nil, err
	}
	caller := &call.Caller{Owner: r.task.ID, Stop: r.accepting.Done()}
	defer caller.Release()
	b, err := r.runner.connect(call.WithCaller(r.calls, caller), r.w, results.Task().Frozen, asks)
	if usage := caller.TakeUsage(); usage.Calls > 0 {
		r.spend(usage)
		if err := results.Charge(usage); err != nil {
			r.stop(storeError{err})
		}
	}
	return b, err
}

func (r *Run) save(results *store.Results, change store.Change) error {
	r.spend(change.Spent.Total())
	return results.Save(change)
}

func (r *Run) spend(usage eval.Usage) {
	if cause := r.monitor.spend(usage); cause != nil {
		r.stop(cause)
	}
}

// stopAtCap keeps one row's retries from spending far past the cap before anything is stored.
func (r *Run) stopAtCap(unsaved eval.Usage) {
	if cause := r.monitor.wouldReachCap(unsaved); cause != nil {
		r.stop(cause)
	}
}
