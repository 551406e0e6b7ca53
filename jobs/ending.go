package jobs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/report"
	"assay/store"
)

// errAsked stops a run whose task has already been marked as suspended or deleted.
var errAsked = errors.New("asked to stop")

// The other reasons for a run to stop.
type (
	capError      string
	storeError    struct{ error }
	internalError struct{ error }
	// blamed is a failure with the endpoints that the failed step calls.
	blamed struct {
		error
		endpoints []string
	}
)

func (e capError) Error() string { return string(e) }

func (e storeError) Unwrap() error { return e.error }

func (b blamed) Unwrap() error { return b.error }

func blame(err error, endpoints ...string) error { return blamed{err, endpoints} }

// endingFor returns the state in which a cause leaves a task. It reports false if the task is to stay as it is marked.
func endingFor(cause error) (store.Ending, bool) {
	failed := store.Ending{Status: eval.Failed}
	if halt, ok := errors.AsType[eval.Halt](cause); ok {
		culprit, _ := errors.AsType[blamed](cause)
		failed.Cause, failed.HaltedBy = halt.Error(), culprit.endpoints
		return failed, true
	}
	if reached, ok := errors.AsType[capError](cause); ok {
		return store.Ending{Status: eval.Suspended, Cause: string(reached)}, true
	}
	if fault, ok := store.DiskFaultIn(cause, ""); ok {
		failed.Cause = fault.Error()
		return failed, true
	}
	if unsaved, ok := errors.AsType[storeError](cause); ok {
		failed.Cause = fmt.Sprintf("The task stopped because its results could not be saved (%v). "+
			"Everything saved before is kept. Check the data directory's disk, then resume.", unsaved.error)
		return failed, true
	}
	if errors.Is(cause, errAsked) || errors.Is(cause, context.Canceled) || errors.Is(cause, call.ErrStopped) {
		return store.Ending{}, false
	}
	failed.Cause = "The task stopped on a fault in Assay; the log has the details. Everything saved before is kept."
	if _, internal := errors.AsType[internalError](cause); !internal {
		failed.Cause = fmt.Sprintf("The task could not go on: %v", cause)
	}
	return failed, true
}

// endingAtEnd returns the state of a task on which no work is left.
func endingAtEnd(ctx context.Context, results *store.Results) (store.Ending, error) {
	measures, err := results.Measures(ctx)
	if err != nil {
		return store.Ending{}, err
	}
	frozen := results.Task().Frozen
	if yieldedAnything(frozen, measures) {
		summary, err := report.Summarize(ctx, results.Task(), results)
		if err != nil {
			return store.Ending{}, err
		}
		end := store.Ending{Status: eval.Succeeded, Means: summary.Means()}
		if metric, ok := summary.Variants[0].Metrics[frozen.Primary]; ok {
			end.Headline = metric.Mean
		}
		return end, nil
	}
	first, err := results.LinesAt(ctx, []int{0})
	if err != nil {
		return store.Ending{}, err
	}
	return store.Ending{Status: eval.Failed, Cause: "Nothing was scored. " + firstError(first[0])}, nil
}

func yieldedAnything(frozen *eval.Frozen, measures eval.Measures) bool {
	outputsOnly := len(frozen.Metrics) == 0 && frozen.Judge == nil
	for _, variant := range measures {
		for _, m := range variant {
			if outputsOnly && m.Is(eval.Answered) || m.Outcome != eval.NoOutcome && m.Outcome != eval.Undecided {
				return true
			}
			for metric := range m.Scores {
				if _, ok := m.Score(metric); ok {
					return true
				}
			}
		}
	}
	return false
}

func firstError(line eval.Line) string {
	for _, result := range line.Results {
		errs := result.Errors()
		for _, name := range slices.Sorted(maps.Keys(errs)) {
			return fmt.Sprintf("Row %d, %s: %s", line.Row.Number, name, errs[name])
		}
	}
	return ""
}

// record stores how the run ended. While the database refuses even that, the ending is shown from memory,
// and the run keeps its place so that the task is not started over and over.
func (r *run) record(end store.Ending) {
	for {
		err := r.w.EndRun(context.Background(), r.task.ID, end)
		if _, overtaken := errors.AsType[eval.Conflict](err); err == nil || overtaken || errors.Is(err, eval.ErrNotFound) {
			return
		}
		if r.unrecorded.Swap(&end) == nil {
			r.s.log.Error("record the end of a task", "task", r.task.ID, "error", err)
			r.s.ended.send()
		}
		select {
		case <-r.s.closing.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// overlay shows an ending that could not be stored. r may be nil.
func (r *run) overlay(task eval.Task) eval.Task {
	if r != nil {
		if end := r.unrecorded.Load(); end != nil {
			task.Status, task.Cause = end.Status, end.Cause
		}
	}
	return task
}
