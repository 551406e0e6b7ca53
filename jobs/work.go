package jobs

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/call"
	"assay/eval/plan"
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
	observe func(u *unit, step string, endpoints []string)
	// scoring counts the outputs in hand that have been made, and wait for a score or a comparison.
	scoring atomic.Int64
	// held and passages are shared by all the rows of a run or a trial.
	held     *heldRows
	passages *passageEvidence
}

// unit is one output on its way to done.
type unit struct {
	*worker
	row    eval.Row
	change store.Change
	caller *call.Caller
	// dirty says that there is something to store, and paid that some of it came from a call.
	dirty, paid bool
	// counted says that the worker's scoring includes this output.
	counted bool
	// waiting says that the unit cannot go on until other rows have shown more of its service.
	waiting bool
	// heldReply is a reply that cannot be read yet, and answerUsage what the output has cost so far.
	heldReply   *app.Held
	answerUsage eval.Usage
}

// phase runs work on an unfinished unit, and stores what it got however it ends.
func (u *unit) phase(ctx context.Context, work func(context.Context) error) (err error) {
	if u.change.Result.Done {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = internalError{fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
		if err != nil {
			u.stop(err)
		}
		err = errors.Join(err, u.flush())
	}()
	return work(call.WithCaller(ctx, u.caller))
}

func (u *unit) answerAndScore(ctx context.Context) error {
	result := &u.change.Result
	if result.Output == nil {
		err := u.answer(ctx)
		if u.waiting = u.heldReply != nil; u.waiting || err != nil {
			return err
		}
	}
	failed := result.Output.Error != ""
	u.waiting = !failed && u.passages.note(u)
	u.countAsScoring(!failed && (len(u.Scorers) > 0 || u.Pairwise != nil))
	for _, scorer := range u.Scorers {
		if failed || result.Verdicts[scorer.Spec.Name].Settled() || u.waiting && u.passages.isReader(scorer.Spec.Name) {
			continue
		}
		if err := u.score(ctx, scorer); err != nil {
			return err
		}
	}
	if failed || !u.waiting && (u.Pairwise == nil || u.change.Variant == 0) {
		u.markDone()
	}
	return nil
}

func (u *unit) answer(ctx context.Context) error {
	endpoints := endpointsOf(u.Frozen.Variants[u.change.Variant])
	output, err := u.ask(ctx)
	u.answerUsage.Add(u.takeUsage(&u.change.Spent.App))
	if reply, held := errors.AsType[*app.Held](err); held {
		if err = u.hold(reply); err == nil {
			return nil
		}
		return blame(err, endpoints...)
	}
	u.heldReply, u.change.HeldReply = nil, nil
	if stops(ctx, err) {
		return blame(err, endpoints...)
	}
	if err != nil {
		output = eval.Output{Error: err.Error()}
	}
	output.Usage = u.answerUsage
	u.change.Result.Output, u.change.NewOutput, u.dirty = &output, true, true
	u.observe(u, eval.NameApp, endpoints)
	return nil
}

func (u *unit) score(ctx context.Context, scorer plan.Scorer) error {
	if !scorer.Instant {
		if err := u.beforeWaiting(); err != nil {
			return err
		}
	}
	if err := u.passages.check(u, scorer.Spec.Name, u); err != nil {
		return u.settle(ctx, scorer.Spec.Name, "", eval.Verdict{}, err)
	}
	verdict, err := scorer.Score(ctx, u.asCase(), memo{u, scorer.Spec.Name})
	return u.settle(ctx, scorer.Spec.Name, scorer.Spec.Model, verdict, err)
}

func (u *unit) compare(ctx context.Context, baseline *unit) error {
	if !u.change.Result.Verdicts[eval.NamePairwise].Settled() {
		verdict, err := u.preference(ctx, baseline)
		if err := u.settle(ctx, eval.NamePairwise, u.Frozen.Judge.Model, verdict, err); err != nil {
			return err
		}
	}
	u.markDone()
	return nil
}

func (u *unit) preference(ctx context.Context, baseline *unit) (eval.Verdict, error) {
	if baseline.change.Result.Output.Error != "" {
		return eval.Verdict{}, errors.New("The baseline has no output to compare with.")
	}
	if err := u.passages.check(u, eval.NamePairwise, baseline, u); err != nil {
		return eval.Verdict{}, err
	}
	return u.Pairwise.Compare(ctx, baseline.asCase(), u.asCase(), memo{u, eval.NamePairwise})
}

// markDone leaves the count before the result is stored, so that no output is ever shown as both scoring and done.
func (u *unit) markDone() {
	u.countAsScoring(false)
	u.change.Result.Done, u.dirty = true, true
}

func (u *unit) countAsScoring(counted bool) {
	if counted && !u.counted {
		u.scoring.Add(1)
	} else if !counted && u.counted {
		u.scoring.Add(-1)
	}
	u.counted = counted
}

// settle records a scorer's verdict, or its error in place of one.
func (u *unit) settle(ctx context.Context, scorer, model string, verdict eval.Verdict, err error) error {
	u.takeUsage(&u.change.Spent.Judge)
	var endpoints []string
	if model != "" {
		endpoints = []string{modelEndpoint(model)}
	}
	if stops(ctx, err) {
		return blame(err, endpoints...)
	}
	if err != nil {
		// The steps stay, so that a retry pays only for the call that failed.
		verdict = eval.Verdict{Error: err.Error(), Steps: u.change.Result.Verdicts[scorer].Steps}
	}
	u.setVerdict(scorer, verdict)
	u.observe(u, scorer, endpoints)
	return nil
}

func (u *unit) asCase() eval.Case {
	output := u.change.Result.Output
	return eval.Case{Row: u.row, Output: output.Text, Passages: output.Passages, Latency: output.Latency}
}

func (u *unit) setVerdict(scorer string, verdict eval.Verdict) {
	if u.change.Result.Verdicts == nil {
		u.change.Result.Verdicts = map[string]eval.Verdict{}
	}
	u.change.Result.Verdicts[scorer], u.dirty = verdict, true
}
