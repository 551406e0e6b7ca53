package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
)

// errStopRequested stops a run whose task has already been marked as suspended or deleted.
var errStopRequested = errors.New("asked to stop")

// The other reasons for a run to stop.
type (
	capError      text.Message
	storeError    struct{ error }
	internalError struct{ error }
	// endpointError is a failure with the endpoints that the failed step calls.
	endpointError struct {
		error
		endpoints []string
	}
)

func (e capError) Error() string { return text.Message(e).String() }

func (e storeError) Unwrap() error { return e.error }

func (b endpointError) Words() text.Message { return text.Of(b.error) }

func (b endpointError) Unwrap() error { return b.error }

func withEndpoints(err error, endpoints ...string) error { return endpointError{err, endpoints} }

// The names by which a task records what halted it.

func modelEndpoint(name string) string { return eval.Part{Kind: eval.PartModel, Name: name}.Key() }

func appEndpoint(variant string) string { return eval.Part{Kind: eval.PartApp, Name: variant}.Key() }

// endpointsOf lists what a variant calls to answer.
func endpointsOf(variant eval.Variant) []string {
	switch spec := variant.App; {
	case spec.Kind == eval.AppHTTP:
		return []string{appEndpoint(variant.Name)}
	case spec.Knowledge != nil && spec.Knowledge.EmbeddingModel != "":
		return []string{modelEndpoint(spec.Model), modelEndpoint(spec.Knowledge.EmbeddingModel)}
	case spec.Model != "":
		return []string{modelEndpoint(spec.Model)}
	}
	return nil
}

// endingFor returns the state in which a cause leaves a task. It reports false if the task is to stay as it is marked.
func endingFor(cause error) (store.Ending, bool) {
	failed := store.Ending{Status: eval.Failed}
	if halt, ok := errors.AsType[eval.Halt](cause); ok {
		failure, _ := errors.AsType[endpointError](cause)
		failed.Cause, failed.HaltedBy = halt.Words(), failure.endpoints
		return failed, true
	}
	if reached, ok := errors.AsType[capError](cause); ok {
		return store.Ending{Status: eval.Suspended, Cause: text.Message(reached)}, true
	}
	if fault, ok := store.DiskFaultIn(cause, ""); ok {
		failed.Cause = text.Of(fault)
		return failed, true
	}
	if unsaved, ok := errors.AsType[storeError](cause); ok {
		failed.Cause = text.New("The task stopped because its results could not be saved (%v). "+
			"Everything saved before is kept. Check the data directory's disk, then resume.", unsaved.error)
		return failed, true
	}
	if errors.Is(cause, errStopRequested) || errors.Is(cause, context.Canceled) || errors.Is(cause, call.ErrStopped) {
		return store.Ending{}, false
	}
	failed.Cause = text.New("The task stopped on a fault in Assay; the log has the details. Everything saved before is kept.")
	if _, internal := errors.AsType[internalError](cause); !internal {
		failed.Cause = text.New("The task could not go on: %v", cause)
	}
	return failed, true
}

// finalEnding returns the state of a task on which no work is left.
func finalEnding(ctx context.Context, results *store.Results) (store.Ending, error) {
	measures, err := results.RowMeasures(ctx)
	if err != nil {
		return store.Ending{}, err
	}
	frozen := results.Task().Frozen
	if hasAnyResult(frozen, measures) {
		summary, err := report.Summarize(ctx, results.Task(), results)
		if err != nil {
			return store.Ending{}, err
		}
		end := store.Ending{Status: eval.Succeeded, Means: summary.Means(), Verdict: new(summary.Brief())}
		end.MissedGate = !report.Gates(results.Task().Gates).Cleared(summary)
		if metric, ok := summary.Variants[0].Metrics[frozen.Primary]; ok {
			end.Headline = metric.Mean
		}
		return end, nil
	}
	first, err := results.LinesAt(ctx, []int{0})
	if err != nil {
		return store.Ending{}, err
	}
	return store.Ending{Status: eval.Failed, Cause: text.Sentences(text.New("Nothing was scored."), firstError(first[0]))}, nil
}

func hasAnyResult(frozen *eval.Frozen, measures eval.Measures) bool {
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

func firstError(line eval.Line) text.Message {
	for _, result := range line.Results {
		errs := result.Errors()
		for _, name := range slices.Sorted(maps.Keys(errs)) {
			return text.New("Row %d, %s: %s", line.Row.Number, eval.StepLabel(name), errs[name])
		}
	}
	return text.Message{}
}

// record stores how the run ended. While the database refuses even that, the ending is shown from memory,
// and the run keeps its place so that the task is not started over and over.
func (r *Run) record(end store.Ending, onUnrecorded func()) {
	for {
		err := r.w.EndRun(context.Background(), r.task.ID, end)
		if _, overtaken := errors.AsType[eval.Conflict](err); err == nil || overtaken || errors.Is(err, eval.ErrNotFound) {
			return
		}
		if r.unrecorded.Swap(&end) == nil {
			r.runner.log.Error("record the end of a task", "task", r.task.ID, "error", err)
			onUnrecorded()
		}
		select {
		case <-r.closing.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

// Unrecorded reports whether the run has ended, but the database refuses to store how.
func (r *Run) Unrecorded() bool { return r.unrecorded.Load() != nil }

// Overlay shows an ending that could not be stored. r may be nil.
func (r *Run) Overlay(task eval.Task) eval.Task {
	if r != nil {
		if end := r.unrecorded.Load(); end != nil {
			task.Status, task.Cause = end.Status, end.Cause
		}
	}
	return task
}
