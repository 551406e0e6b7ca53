package run

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/score"
	"assay/eval/text"
	"assay/store"
)

// judgeTry is the work on an eval.JudgeTry: a re-score of some outputs, whose verdicts are kept apart from the task's.
type judgeTry struct {
	eval.JudgeTry
	runner *Runner
	// accepting is cancelled, by stop, once no more calls may start. Its cause says why.
	accepting context.Context
	stop      context.CancelCauseFunc
}

// TryJudge makes the calls that a try still lacks, and records how it ended. It starts no more calls once closing
// ends, and cuts off those in flight once calls does. The try then stays running, for the next process.
func (rn *Runner) TryJudge(closing, calls context.Context, try eval.JudgeTry) error {
	t := &judgeTry{JudgeTry: try, runner: rn}
	t.accepting, t.stop = context.WithCancelCause(closing)
	defer t.stop(nil)
	err := t.work(calls)
	cause := t.unlessComplete(calls, cmp.Or(context.Cause(t.accepting), err))
	switch _, unsaved := errors.AsType[storeError](cause); {
	case unsaved:
		return cause
	case closing.Err() != nil || errors.Is(cause, errStopRequested):
		return nil
	case cause != nil:
		return rn.db.EndJudgeTry(closing, try, text.Of(cause))
	}
	return rn.db.EndJudgeTry(closing, try, text.Message{})
}

func (t *judgeTry) work(ctx context.Context) error {
	w, rescore := t.runner.db.In(t.WorkspaceID), eval.Task{Frozen: t.Frozen, SourceID: t.TaskID}
	b, err := t.runner.build(ctx, w, rescore)
	if err != nil {
		return err
	}
	defer b.Close()
	if t.Kind == eval.TryProposal {
		return t.propose(ctx, b)
	}
	results, err := w.TaskResults(ctx, t.TaskID)
	if err != nil {
		return err
	}
	// A try sees only some of the outputs, so it finds out beforehand what their services send.
	shown := newEvidence(rescore)
	shown.final = true
	if err := answerFromStored(ctx, results, shown.questions); err != nil {
		return err
	}
	return t.judge(ctx, results, b, shown)
}

func (t *judgeTry) propose(ctx context.Context, b *connectedPlan) error {
	if t.Proposed != "" {
		return nil
	}
	caller := &call.Caller{Owner: t.TaskID, Stop: t.accepting.Done()}
	defer caller.Release()
	prompt, err := score.Propose(call.WithCaller(ctx, caller), b.clients[t.CalledModel()], t.Scorer.Prompt, t.Request)
	if err := t.runner.db.SaveProposal(t.JudgeTry, prompt, caller.TakeUsage()); err != nil {
		return storeError{err}
	}
	return err
}

func (t *judgeTry) judge(ctx context.Context, results *store.Results, b *connectedPlan, shown *evidence) error {
	stored, err := results.TriedVerdicts(ctx, t.Fingerprint)
	if err != nil {
		return storeError{err}
	}
	if err := t.stopAtCap(ctx, results); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(b.width())
	for i, key := range t.Outputs {
		if stored[key].Settled() || t.accepting.Err() != nil {
			continue
		}
		group.Go(func() error {
			line, err := results.LineAt(ctx, key.Position, key.Repeat)
			if err != nil {
				return storeError{err}
			}
			for variant, result := range line.Results {
				line.Results[variant] = eval.Result{Output: withReasoningApart(result.Output), Done: variant != key.Variant}
			}
			line.Results[key.Variant].Verdicts = map[string]eval.Verdict{t.Scorer.Name: stored[key]}
			if t.Kind == eval.TryPlanted {
				line.Results[key.Variant].Output = withText(line.Results[key.Variant].Output, t.Copies[i].Text)
			}
			w := &worker{
				Plan: b.Plan, caller: call.Caller{Owner: t.TaskID, Stop: t.accepting.Done()}, stop: t.stop,
				observe: func(*outputWork, string, []string) {}, held: &heldRows{}, evidence: shown,
				save: func(change store.Change) error { return cmp.Or(t.save(key, change), t.stopAtCap(ctx, results)) },
			}
			ctx, release := t.runner.memory.ForRow(ctx)
			defer release()
			return w.line(ctx, line)
		})
	}
	return group.Wait()
}

func (t *judgeTry) save(key eval.OutputKey, change store.Change) error {
	verdict := change.Result.Verdicts[t.Scorer.Name]
	if failure := change.Result.Output.Error; !failure.IsZero() {
		verdict.Error = failure
	}
	running, err := t.runner.db.SaveTriedVerdict(t.JudgeTry, key, verdict, change.Spent.Judge)
	if err == nil && !running {
		t.stop(errStopRequested)
	}
	return err
}
