package run

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
)

// passageEvidence tells a service's retrieval misses from a service that sends no passages: in one output, both are
// an empty list. A service sends passages if any of its outputs in the task has one. Until one has, the scorers that
// read passages leave the empty outputs unfinished.
type passageEvidence struct {
	frozen *eval.Frozen
	// passageScorers names the scorers that read passages.
	passageScorers []string
	variants       []variantEvidence
	// mayHalt says that nothing would be lost by stopping early, and halted that the run has been.
	mayHalt bool
	halted  atomic.Bool
	// final says that every output has been looked at.
	final bool
}

// variantEvidence is whether a variant has had a passage, and how many of its outputs have waited for one.
type variantEvidence struct {
	seen    atomic.Bool
	waiting atomic.Int64
}

func newPassageEvidence(task eval.Task) *passageEvidence {
	e := &passageEvidence{frozen: task.Frozen, variants: make([]variantEvidence, len(task.Frozen.Variants))}
	for _, scorer := range task.Frozen.Scorers {
		if score.ReadsPassages(scorer) {
			e.passageScorers = append(e.passageScorers, scorer.Name)
		}
	}
	if judge := task.Frozen.Judge; judge != nil && score.UsePassages(judge.Prompt) {
		e.passageScorers = append(e.passageScorers, eval.NamePairwise)
	}
	// Only a task's first run halts, so that one whose first rows are all true misses can be resumed.
	e.mayHalt = task.ID != 0 && task.SourceID == 0 && task.Usage.Calls == 0 && task.Reused[eval.FromReused].Outputs == 0 &&
		task.Frozen.Judge == nil && len(e.passageScorers) == len(task.Frozen.Scorers)
	return e
}

// note takes an output as evidence, and reports whether the scorers that read passages must wait for more.
func (e *passageEvidence) note(o *outputWork) (wait bool) {
	variant, evidence := e.frozen.Variants[o.change.Variant], &e.variants[o.change.Variant]
	if len(e.passageScorers) == 0 || !app.ReportsPassages(variant.App) {
		return false
	}
	if len(o.change.Result.Output.Passages) > 0 {
		evidence.seen.Store(true)
	}
	if evidence.seen.Load() || e.final {
		return false
	}
	if evidence.waiting.Add(1) == maxFirstFailures && e.mayHalt {
		e.halted.Store(true)
		o.stop(withEndpoints(eval.Halt{Cause: text.Errorf("The passages are unavailable: the application sent none for its first %d "+
			"rows, so the task stopped and kept none of those outputs. %s If it truly finds nothing for them, resume the task.",
			maxFirstFailures, app.PassagesAdvice(variant.App))}, endpointsOf(variant)...))
	}
	return true
}

func (e *passageEvidence) needsPassages(scorer string) bool {
	return slices.Contains(e.passageScorers, scorer)
}

// stepUnavailable marks a verdict whose output was made while its service sent no passages. Steps outlast a retry,
// so the output does not pass for a miss if the service has begun to send them by then.
const stepUnavailable = "passages_unavailable"

// check returns the error of o's scorer if that reads passages, and those of an output that it is to judge are not
// what the model was given.
func (e *passageEvidence) check(o *outputWork, scorer string, judged ...*outputWork) error {
	if !e.needsPassages(scorer) {
		return nil
	}
	_, marked := o.change.Result.Verdicts[scorer].Steps[stepUnavailable]
	for _, one := range judged {
		spec, passages := e.frozen.Variants[one.change.Variant].App, one.change.Result.Output.Passages
		if !app.ReportsPassages(spec) {
			continue
		}
		if len(passages) == 0 && (marked || !e.variants[one.change.Variant].seen.Load()) {
			o.setVerdict(scorer, eval.Verdict{Steps: map[string]json.RawMessage{stepUnavailable: json.RawMessage("true")}})
			return text.Errorf("The passages are unavailable: the application had sent none for any row, so nothing shows "+
				"what it retrieved. %s Then start a new task.", app.PassagesAdvice(spec))
		}
		if err := app.CheckPassages(spec, passages); err != nil {
			return err
		}
	}
	return nil
}

// waitingFor lists the variants that have left outputs unfinished.
func (e *passageEvidence) waitingFor() (variants []int) {
	for i := range e.variants {
		if e.variants[i].waiting.Load() > 0 {
			variants = append(variants, i)
		}
	}
	return variants
}

// scoreWaitingOutputs finishes the outputs that waited for evidence, once every row has been asked.
func (r *Run) scoreWaitingOutputs(results *store.Results, w *worker, width func() int) error {
	e := w.passages
	waiting := e.waitingFor()
	if len(waiting) == 0 {
		return nil
	}
	// The outputs of an earlier run are evidence too.
	if err := e.lookFor(r.calls, results, waiting); err != nil {
		return err
	}
	e.final = true
	return r.feed(results, w, width)
}

// lookFor reads a task's stored outputs until each of some variants has shown a passage.
func (e *passageEvidence) lookFor(ctx context.Context, results *store.Results, variants []int) error {
	if len(variants) == 0 {
		return nil
	}
	for line, err := range results.Lines(ctx) {
		if err != nil {
			return fmt.Errorf("read the results: %w", err)
		}
		variants = slices.DeleteFunc(variants, func(variant int) bool {
			if output := line.Results[variant].Output; output != nil && len(output.Passages) > 0 {
				e.variants[variant].seen.Store(true)
			}
			return e.variants[variant].seen.Load()
		})
		if len(variants) == 0 {
			break
		}
	}
	return nil
}

// discardWaitingOutputs has a halted task ask again for the outputs without passages. Kept, they would pass for
// retrieval misses once the service's passages were turned on.
func (r *Run) discardWaitingOutputs(results *store.Results) error {
	return r.rewrite(results, results.UnfinishedLines(r.calls), func(result eval.Result) (store.Change, bool) {
		return store.Change{}, result.Output != nil && !result.Done && len(result.Output.Passages)+len(result.Verdicts) == 0
	})
}
