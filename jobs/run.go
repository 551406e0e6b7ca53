package jobs

import (
	"context"
	"errors"
	"sync/atomic"

	"assay/eval"
	"assay/eval/call"
	"assay/store"
)

// run is one stretch of work on a task, from its start or resumption until it ends or stops.
type run struct {
	s    *Scheduler
	w    store.Workspace
	task eval.Task

	// going ends, with the first cause given to stop, when no more calls may start. calls ends to cut off those in flight.
	going    context.Context
	stop     context.CancelCauseFunc
	calls    context.Context
	cutCalls context.CancelFunc

	pace       pace
	watch      watch
	waits      call.Waits
	worker     atomic.Pointer[worker]
	unrecorded atomic.Pointer[store.Ending]
}

func newRun(s *Scheduler, task eval.Task) *run {
	r := &run{s: s, w: s.db.In(task.WorkspaceID), task: task}
	r.going, r.stop = context.WithCancelCause(s.closing)
	r.calls, r.cutCalls = context.WithCancel(call.BeforeRetry(call.WithWaits(s.calls, &r.waits), r.stopAtCap))
	return r
}

func (r *run) abort() {
	r.stop(errAsked)
	r.cutCalls()
}

func (r *run) execute() {
	defer r.abort()
	preparation, err := r.w.BeginRun(r.calls, r.task.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return // suspended or deleted while it was queued
	}
	unbegun := err != nil
	if unbegun {
		r.stop(storeError{err})
	} else if err := r.work(preparation); err != nil {
		r.stop(err)
	}
	end, ok := r.ending()
	if !ok {
		return
	}
	if fault, ok := errors.AsType[internalError](context.Cause(r.going)); ok {
		r.s.log.Error("run a task", "task", r.task.ID, "error", fault)
	}
	r.s.log.Info("task ended", "task", r.task.ID, "status", end.Status, "cause", end.Cause)
	end.BeginFailed = unbegun
	r.record(end)
}

// ending prefers the task's own end to any reason to stop that came with its last row.
func (r *run) ending() (store.Ending, bool) {
	results, err := r.open()
	if errors.Is(err, eval.ErrNotFound) {
		return store.Ending{}, false
	}
	if err == nil && results.Task().Progress.Finished() && r.watch.prepared {
		var end store.Ending
		if end, err = endingAtEnd(r.calls, results); err == nil {
			return end, true
		}
	}
	if err == nil {
		err = internalError{errors.New("the run ended with work left")}
	}
	r.stop(err)
	return endingFor(context.Cause(r.going))
}

// open reads the task as it is now, which may be newer than what the dispatcher saw.
func (r *run) open() (*store.Results, error) {
	return r.w.TaskResults(r.calls, r.task.ID)
}

func (r *run) work(preparation store.Preparation) error {
	results, err := r.prepare(preparation)
	if err != nil {
		return err
	}
	task := results.Task()
	r.watch.begin(task)
	w := &worker{
		caller:  call.Caller{Owner: task.ID, Stop: r.going.Done()},
		stop:    r.stop,
		observe: r.watch.observe,
		save:    func(change store.Change) error { return r.save(results, change) },
	}
	b, err := r.build(results)
	if err != nil {
		return err
	}
	defer b.Close()
	w.Plan, w.held, w.passages = b.Plan, &heldRows{}, newPassageEvidence(task)
	r.worker.Store(w)
	r.pace.begin(task.Progress)
	return errors.Join(r.finishRows(results, w, b.width), r.w.AddNotes(context.Background(), task.ID, b.refusals()))
}

// build charges the baseline with whatever it costs to embed the knowledge bases.
func (r *run) build(results *store.Results) (*built, error) {
	caller := &call.Caller{Owner: r.task.ID, Stop: r.going.Done()}
	defer caller.Release()
	b, err := r.s.build(call.WithCaller(r.calls, caller), r.w, results.Task())
	if usage := caller.TakeUsage(); usage.Calls > 0 {
		r.spend(usage)
		if err := results.Charge(usage); err != nil {
			r.stop(storeError{err})
		}
	}
	return b, err
}

func (r *run) save(results *store.Results, change store.Change) error {
	r.spend(change.Spent.Total())
	return results.Save(change)
}

func (r *run) spend(usage eval.Usage) {
	if cause := r.watch.spend(usage); cause != nil {
		r.stop(cause)
	}
}

// stopAtCap keeps one row's retries from spending far past the cap before anything is stored.
func (r *run) stopAtCap(unsaved eval.Usage) {
	if cause := r.watch.wouldPass(unsaved); cause != nil {
		r.stop(cause)
	}
}
