package run

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/call"
	"assay/eval/plan"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
)

// worker does the work that is left on a row. A real run and a trial differ only in its hooks.
type worker struct {
	*plan.Plan
	// caller is the pattern for each output's own call.Caller.
	caller call.Caller
	// save stores a change, and stop ends the whole run. stop is called before the failed call's slot is freed.
	save func(store.Change) error
	stop func(error)
	// observe is told of each finished step: the application's or a scorer's.
	observe func(o *outputWork, step string, endpoints []string)
	// annotated is that of store.Results. Only a run needs it: nothing else goes on from stored turns.
	annotated func(ctx context.Context, positions []int, variant, repeat int) (bool, error)
	// scoring counts the outputs that have been made, and wait for a score or a comparison.
	scoring atomic.Int64
	// held and evidence are shared by all the rows of a run or a trial.
	held     *heldRows
	evidence *evidence
	// shelf is nil unless earlier results are on offer.
	shelf *offerShelf
}

// outputWork is the work on one variant of one row: making its output, then scoring it.
type outputWork struct {
	*worker
	row    eval.Row
	change store.Change
	caller *call.Caller
	// dirty says that there is something to store, and paid that some of it came from a call.
	dirty, paid bool
	// counted says that the worker's scoring includes this output.
	counted bool
	// waiting says that the output cannot go on until other rows have shown more of its service.
	waiting bool
	// heldReply is a reply that cannot be read yet, and answerUsage what the output has cost so far.
	heldReply   *app.Held
	answerUsage eval.Usage
	// unconfirmed says that the output's error is that of a turn which could not be sent again in its conversation.
	unconfirmed bool
	// offers are the earlier results that may spare a call.
	offers []eval.Offer
}

// runAndSave runs work on an unfinished output, and stores what it got however it ends.
func (o *outputWork) runAndSave(ctx context.Context, work func(context.Context) error) (err error) {
	if o.change.Result.Done {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = internalError{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
		if err != nil {
			o.stop(err)
		}
		err = errors.Join(err, o.flush())
	}()
	return work(call.WithCaller(ctx, o.caller))
}

func (o *outputWork) answerAndScore(ctx context.Context) error {
	result := &o.change.Result
	if result.Output == nil {
		err := o.answer(ctx)
		if o.waiting = o.heldReply != nil; o.waiting || err != nil {
			return err
		}
	}
	failed := !result.Output.Error.IsZero()
	var mustWait []string
	if !failed {
		mustWait = o.evidence.note(o)
	}
	o.waiting = len(mustWait) > 0
	o.countAsScoring(!failed && (len(o.Scorers) > 0 || o.Pairwise != nil))
	for _, scorer := range o.Scorers {
		if failed || result.Verdicts[scorer.Spec.Name].Settled() || slices.Contains(mustWait, scorer.Spec.Name) {
			continue
		}
		if err := o.score(ctx, scorer); err != nil {
			return err
		}
	}
	if failed || !o.waiting && (o.Pairwise == nil || o.change.Variant == 0) {
		o.markDone()
	}
	return nil
}

func (o *outputWork) answer(ctx context.Context) error {
	endpoints := endpointsOf(o.Frozen.Variants[o.change.Variant])
	output, err := o.askUnlessOffered(ctx)
	o.answerUsage.Add(o.takeUsage(&o.change.Spent.App))
	if reply, held := errors.AsType[*app.Held](err); held {
		if err = o.hold(reply); err == nil {
			return nil
		}
		return withEndpoints(err, endpoints...)
	}
	o.heldReply, o.change.HeldReply = nil, nil
	if endsRun(ctx, err) {
		return withEndpoints(err, endpoints...)
	}
	if _, o.unconfirmed = errors.AsType[call.Unconfirmed](err); err != nil {
		output = eval.Output{Error: text.Of(err)}
	}
	output.Usage = o.answerUsage
	o.change.Result.Output, o.change.NewOutput, o.dirty = &output, true, true
	o.observe(o, eval.NameApp, endpoints)
	return nil
}

func (o *outputWork) score(ctx context.Context, scorer plan.Scorer) error {
	if o.row.Turn.HasNext && score.JudgesWhole(scorer.Spec, o.row.Header) {
		o.setVerdict(scorer.Spec.Name, score.SkipAll(scorer))
		return nil
	}
	if !scorer.Instant {
		if err := o.saveBeforeCall(); err != nil {
			return err
		}
	}
	if err := o.evidence.check(o, scorer.Spec.Name, o); err != nil {
		return o.recordVerdict(ctx, scorer.Spec.Name, "", eval.Verdict{}, err)
	}
	if verdict, ok := o.takeOffered(scorer.Spec.Name, o.change.Result.Output); ok {
		return o.recordVerdict(ctx, scorer.Spec.Name, "", verdict, nil)
	}
	verdict, err := scorer.Score(ctx, o.asCase(), memo{o, scorer.Spec.Name})
	return o.recordVerdict(ctx, scorer.Spec.Name, scorer.Spec.Model, verdict, err)
}

func (o *outputWork) compare(ctx context.Context, baseline *outputWork) error {
	if !o.change.Result.Verdicts[eval.NamePairwise].Settled() {
		verdict, err := o.preference(ctx, baseline)
		if err := o.recordVerdict(ctx, eval.NamePairwise, o.Frozen.Judge.Model, verdict, err); err != nil {
			return err
		}
	}
	o.markDone()
	return nil
}

func (o *outputWork) preference(ctx context.Context, baseline *outputWork) (eval.Verdict, error) {
	if !baseline.change.Result.Output.Error.IsZero() {
		return eval.Verdict{}, text.Errorf("The baseline has no output to compare with.")
	}
	if err := o.evidence.check(o, eval.NamePairwise, baseline, o); err != nil {
		return eval.Verdict{}, err
	}
	if verdict, ok := o.takeOffered(eval.NamePairwise, baseline.change.Result.Output, o.change.Result.Output); ok {
		return verdict, nil
	}
	return o.Pairwise.Compare(ctx, baseline.asCase(), o.asCase(), memo{o, eval.NamePairwise})
}

// markDone stops counting the output as being scored before it is stored, so
// that no output is ever shown as both scoring and done.
func (o *outputWork) markDone() {
	o.countAsScoring(false)
	o.change.Result.Done, o.dirty = true, true
}

func (o *outputWork) countAsScoring(counted bool) {
	if counted && !o.counted {
		o.scoring.Add(1)
	} else if !counted && o.counted {
		o.scoring.Add(-1)
	}
	o.counted = counted
}

// recordVerdict records a scorer's verdict, or its error in place of one.
func (o *outputWork) recordVerdict(ctx context.Context, scorer, model string, verdict eval.Verdict, err error) error {
	o.takeUsage(&o.change.Spent.Judge)
	var endpoints []string
	if model != "" {
		endpoints = []string{modelEndpoint(model)}
	}
	if endsRun(ctx, err) {
		return withEndpoints(err, endpoints...)
	}
	if err != nil {
		// The steps stay, so that a retry pays only for the call that failed.
		verdict = eval.Verdict{Error: text.Of(err), Steps: o.change.Result.Verdicts[scorer].Steps}
	}
	o.setVerdict(scorer, verdict)
	o.observe(o, scorer, endpoints)
	return nil
}

func (o *outputWork) asCase() eval.Case {
	output := o.change.Result.Output
	return eval.Case{
		Row: o.row.After(output.History), Output: output.Text, Passages: output.Passages, Latency: output.Latency,
		Sources: output.Sources, ToolCalls: output.ToolCalls, Tools: o.Frozen.Variants[o.change.Variant].App.ToolsText(),
		Documents: o.Documents[o.change.Variant],
	}
}

func (o *outputWork) setVerdict(scorer string, verdict eval.Verdict) {
	if o.change.Result.Verdicts == nil {
		o.change.Result.Verdicts = map[string]eval.Verdict{}
	}
	o.change.Result.Verdicts[scorer], o.dirty = verdict, true
}
