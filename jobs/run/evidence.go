package run

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// evidence tells a service that retrieved nothing, or called no tool, from one that does not send its passages or its
// calls at the path given: in one output, the two look the same. A service sends such a part if any of its outputs in
// the task shows it. Until one has, the scorers that read the part leave the other outputs unfinished.
type evidence struct {
	questions []*question
	// mayHalt says that nothing would be lost by stopping early, and halted that the run has been.
	mayHalt bool
	halted  atomic.Bool
	// final says that every output has been looked at.
	final bool
}

// question is whether one variant's service sends one part.
type question struct {
	replyPart
	variant int
	spec    eval.Variant
	// scorers names those that read the part, and stopsAll says that the task has no others.
	scorers  []string
	stopsAll bool
	seen     atomic.Bool
	// waiting counts the outputs that have waited for the answer.
	waiting atomic.Int64
}

func newEvidence(task eval.Task) *evidence {
	f := task.Frozen
	// Only a task's first run halts, so that one whose first rows truly have none of a part can be resumed.
	e := &evidence{mayHalt: task.ID != 0 && task.SourceID == 0 && task.Usage.Calls == 0 && task.Reused[eval.FromReused].Outputs == 0}
	for _, part := range replyParts {
		var scorers []string
		for _, scorer := range f.Scorers {
			if part.readBy(scorer) {
				scorers = append(scorers, scorer.Name)
			}
		}
		if f.Judge != nil && part.usedIn(f.Judge.Prompt) {
			scorers = append(scorers, eval.NamePairwise)
		}
		for i, variant := range f.Variants {
			if len(scorers) > 0 && part.expectedOf(variant.App) {
				e.questions = append(e.questions, &question{
					replyPart: part, variant: i, spec: variant, scorers: scorers, stopsAll: f.Judge == nil && len(scorers) == len(f.Scorers),
				})
			}
		}
	}
	return e
}

// note takes an output as evidence, and returns the scorers that must wait for more.
func (e *evidence) note(o *outputWork) (mustWait []string) {
	for _, q := range e.questions {
		if q.variant != o.change.Variant {
			continue
		}
		if q.shownBy(o.change.Result.Output) {
			q.seen.Store(true)
		}
		if q.seen.Load() || e.final {
			continue
		}
		if q.waiting.Add(1) == maxFirstFailures && e.mayHalt && q.stopsAll {
			e.halted.Store(true)
			o.stop(withEndpoints(eval.Halt{Cause: q.stopped(q.spec.App)}, endpointsOf(q.spec)...))
		}
		mustWait = append(mustWait, q.scorers...)
	}
	return mustWait
}

// check returns the error of o's scorer if that reads a part, and an output that it is to judge cannot be trusted for it.
func (e *evidence) check(o *outputWork, scorer string, judged ...*outputWork) error {
	for _, one := range judged {
		output := one.change.Result.Output
		for _, q := range e.questions {
			if q.variant != one.change.Variant || !slices.Contains(q.scorers, scorer) {
				continue
			}
			if _, marked := o.change.Result.Verdicts[scorer].Steps[q.step]; !q.shownBy(output) && (marked || !q.seen.Load()) {
				o.setVerdict(scorer, q.mark())
				if q.seen.Load() {
					return text.Errorf("This output was made before the application sent what this scorer reads, " +
						"so it cannot be scored. Start a new task.")
				}
				return q.unavailable(q.spec.App)
			}
			if q.check == nil {
				continue
			}
			if err := q.check(q.spec.App, output); err != nil {
				return err
			}
		}
	}
	return nil
}

// mark returns an unsettled verdict which says that its output was made while the service did not send the part.
func (q *question) mark() eval.Verdict {
	return eval.Verdict{Steps: map[string]json.RawMessage{q.step: json.RawMessage("true")}}
}

// markOutputsFromEarlierRuns marks those that were still waiting when the task stopped. Since then a path may have been
// corrected, or the service's citations turned on, so what it sends from now on is no evidence about them.
func (r *Run) markOutputsFromEarlierRuns(results *store.Results, e *evidence) error {
	if task := results.Task(); task.Usage.Calls == 0 && len(task.Frozen.Mixed) == 0 {
		return nil
	}
	open := slices.Clone(e.questions)
	if err := answerFromStored(r.calls, results, open); err != nil {
		return err
	}
	if open = slices.DeleteFunc(open, func(q *question) bool { return q.seen.Load() }); len(open) == 0 {
		return nil
	}
	return r.rewrite(results, results.UnfinishedLines(r.calls), func(variant int, result eval.Result) (store.Change, bool) {
		if result.Output == nil || result.Done {
			return store.Change{}, false
		}
		verdicts := map[string]eval.Verdict{}
		maps.Copy(verdicts, result.Verdicts)
		for _, q := range open {
			for _, scorer := range q.scorers {
				if _, begun := verdicts[scorer]; !begun && q.variant == variant && scorer != eval.NamePairwise {
					verdicts[scorer] = q.mark()
				}
			}
		}
		return store.Change{Result: eval.Result{Output: result.Output, Verdicts: verdicts}}, len(verdicts) > len(result.Verdicts)
	})
}

// awaited lists the questions that have left outputs unfinished.
func (e *evidence) awaited() []*question {
	return slices.DeleteFunc(slices.Clone(e.questions), func(q *question) bool { return q.waiting.Load() == 0 })
}

// scoreWaitingOutputs finishes the outputs that waited for evidence, once every row has been asked.
func (r *Run) scoreWaitingOutputs(results *store.Results, w *worker, width func() int) error {
	awaited := w.evidence.awaited()
	if len(awaited) == 0 {
		return nil
	}
	// The outputs of an earlier run are evidence too.
	if err := answerFromStored(r.calls, results, awaited); err != nil {
		return err
	}
	w.evidence.final = true
	return r.feed(results, w, width)
}

// answerFromStored reads a task's stored outputs until each of some questions has been answered.
func answerFromStored(ctx context.Context, results *store.Results, questions []*question) error {
	if len(questions) == 0 {
		return nil
	}
	open := slices.Clone(questions)
	for line, err := range results.Lines(ctx) {
		if err != nil {
			return fmt.Errorf("read the results: %w", err)
		}
		open = slices.DeleteFunc(open, func(q *question) bool {
			if output := line.Results[q.variant].Output; output != nil && q.shownBy(output) {
				q.seen.Store(true)
			}
			return q.seen.Load()
		})
		if len(open) == 0 {
			break
		}
	}
	return nil
}

// discardWaitingOutputs has a halted task ask again for the outputs that waited. Kept, they would pass for having no
// passages or no calls once the service had been set right.
func (r *Run) discardWaitingOutputs(results *store.Results, e *evidence) error {
	awaited := e.awaited()
	return r.rewrite(results, results.UnfinishedLines(r.calls), func(variant int, result eval.Result) (store.Change, bool) {
		return store.Change{}, result.Output != nil && !result.Done && len(result.Verdicts) == 0 &&
			slices.ContainsFunc(awaited, func(q *question) bool { return q.variant == variant && !q.shownBy(result.Output) })
	})
}
