package run

import (
	"context"
	"errors"
	"sync"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
	"assay/store"
)

// ScoredText returns the part of an output that scorers read.
func ScoredText(output *eval.Output) string { return withReasoningApart(output).Text }

func withText(output *eval.Output, planted string) *eval.Output {
	changed := *output
	changed.Text = planted
	return &changed
}

// CheckInTrial gives a verdict to each copy of a check that lacks one. lines has the trial's rows, by position.
// What would fail a task, such as a bad key, comes back as an eval.Conflict.
func (rn *Runner) CheckInTrial(ctx context.Context, w store.Workspace, check eval.JudgeCheck, lines map[int]eval.Line) error {
	accepting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	b, err := rn.connect(ctx, w, check.Frozen, false)
	if err != nil {
		return err
	}
	defer b.Close()
	shown := newEvidence(eval.Task{Frozen: check.Frozen})
	for _, q := range shown.questions {
		q.seen.Store(true) // or else the originals would have had no score
	}
	var mu sync.Mutex
	err = inParallel(len(check.Copies), func(i int) error {
		key := check.Copies[i].Key
		mu.Lock()
		known := check.Verdicts[key]
		mu.Unlock()
		if known.Error = (text.Message{}); known.Settled() {
			return nil
		}
		line := eval.Line{Row: lines[key.Position].Row}
		for variant, result := range lines[key.Position].Results {
			line.Results = append(line.Results, eval.Result{Output: result.Output, Done: variant != key.Variant})
		}
		own := &line.Results[key.Variant]
		own.Output, own.Verdicts = withText(own.Output, check.Copies[i].Text), map[string]eval.Verdict{check.Scorer.Name: known}
		ctx, release := rn.memory.ForRow(ctx)
		defer release()
		return (&worker{
			Plan: b.Plan, caller: call.Caller{Stop: accepting.Done()}, stop: stop,
			observe: func(*outputWork, string, []string) {}, held: &heldRows{}, evidence: shown,
			save: func(change store.Change) error {
				mu.Lock()
				defer mu.Unlock()
				check.Verdicts[key] = change.Result.Verdicts[check.Scorer.Name]
				return nil
			},
		}).line(ctx, line)
	})
	if halt, ok := errors.AsType[eval.Halt](context.Cause(accepting)); ok {
		return eval.Conflict(text.Of(halt))
	}
	return err
}
