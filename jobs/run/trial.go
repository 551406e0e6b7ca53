package run

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
	"assay/store"
)

// MaxTrialRows bounds a trial, whose results are held in memory.
const MaxTrialRows = 100

// trialTextLength is how many characters of each output and prompt a trial keeps once it has scored them.
const trialTextLength = 250_000

// Trial is a few rows of a task, run whole and not stored.
type Trial struct {
	// ID is set while the trial is remembered, so that its judges can be checked on planted faults.
	ID string
	// Task is unsaved: it has a name and a frozen spec.
	Task     eval.Task
	Lines    []TrialLine
	Estimate Estimate
}

// TrialLine is a row's results, with what was sent and received for them.
type TrialLine struct {
	eval.Line
	// Exchanges is by variant, then by step: eval.NameApp, a scorer's name or eval.NamePairwise.
	Exchanges []map[string][]call.Exchange
}

// Try runs a frozen spec on up to rows of its rows, spread over the sets, and estimates the full run.
// Conversations are played whole, so it may take more.
// What would fail the task, such as a bad key, comes back as an eval.Conflict.
func (rn *Runner) Try(
	ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen, rows int,
) (*Trial, error) {
	if rows < 1 || rows > MaxTrialRows {
		return nil, eval.Invalid("", "A trial takes from 1 to %d rows.", MaxTrialRows)
	}
	lines, err := trialLines(ctx, w, sub.SourceID, frozen, min(rows, frozen.Rows))
	if err != nil {
		return nil, err
	}
	trial := &Trial{Task: eval.Task{Name: sub.Spec.Name, Spec: sub.Spec, Frozen: frozen, SourceID: sub.SourceID}, Lines: lines}
	ctx, end := rn.followTrial(ctx, w, sub.OwnerID)
	defer end()
	err = rn.runTrial(ctx, w, trial)
	if halt, ok := errors.AsType[eval.Halt](err); ok {
		return nil, eval.Conflict(text.Of(halt))
	}
	return trial, err
}

func trialLines(ctx context.Context, w store.Workspace, sourceID int64, frozen *eval.Frozen, count int) ([]TrialLine, error) {
	taskRows := w.RowsOf(frozen)
	positions, err := trialPositions(ctx, taskRows, frozen.Rows, count)
	if err != nil {
		return nil, err
	}
	rows, err := taskRows.Rows(ctx, positions)
	if err != nil {
		return nil, err
	}
	lines := make([]TrialLine, len(rows))
	for i, row := range rows {
		lines[i].Line = eval.Line{Row: row, Results: make([]eval.Result, len(frozen.Variants))}
		for range frozen.Variants {
			lines[i].Exchanges = append(lines[i].Exchanges, map[string][]call.Exchange{})
		}
	}
	if sourceID == 0 {
		return lines, nil
	}
	source, err := w.TaskResults(ctx, sourceID)
	if err != nil {
		return nil, err
	}
	stored, err := source.LinesAt(ctx, positions)
	kept := KeptScorers(source.Task(), frozen)
	for i, line := range stored {
		for variant, result := range line.Results {
			maps.DeleteFunc(result.Verdicts, func(name string, v eval.Verdict) bool {
				return !slices.Contains(kept, name) || !v.Error.IsZero()
			})
			lines[i].Results[variant] = eval.Result{Output: withReasoningApart(result.Output), Verdicts: result.Verdicts}
		}
	}
	return lines, err
}

func (rn *Runner) runTrial(ctx context.Context, w store.Workspace, trial *Trial) error {
	accepting, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	caller := &call.Caller{Stop: accepting.Done()}
	b, err := rn.build(call.WithCaller(ctx, caller), w, trial.Task)
	if caller.Release(); err != nil {
		return err
	}
	defer b.Close()
	var mu sync.Mutex
	tally := newTally(trial.Task.Frozen, len(trial.Lines))
	held, shown := &heldRows{}, newEvidence(trial.Task)
	done := make([]eval.Line, len(trial.Lines))
	groups, indexOf := trialWork(trial.Lines)
	work := func(group int) error {
		ctx, release := rn.memory.ForRow(ctx)
		defer release()
		return (&worker{
			Plan: b.Plan, caller: call.Caller{Stop: accepting.Done(), Trace: true}, stop: stop,
			held: held, evidence: shown,
			save: func(change store.Change) error {
				mu.Lock()
				defer mu.Unlock()
				tally.spend(change.Spent)
				if change.Result.Done {
					shortenWhenDone(ctx, &done[indexOf[change.Position]], change.Result, len(b.Apps))
				}
				return nil
			},
			observe: func(o *outputWork, step string, endpoints []string) {
				mu.Lock()
				defer mu.Unlock()
				exchanges := o.caller.TakeExchanges()
				for j := range exchanges {
					exchanges[j].System = eval.Shorten(exchanges[j].System, trialTextLength)
					exchanges[j].User = eval.Shorten(exchanges[j].User, trialTextLength)
				}
				trial.Lines[indexOf[o.change.Position]].Exchanges[o.change.Variant][step] = exchanges
				tally.addCalls(endpoints, exchanges)
			},
		}).work(ctx, groups[group])
	}
	if err = inParallel(len(groups), work); err == nil {
		err = held.releaseAll(ctx)
	}
	if err == nil && len(shown.awaited()) > 0 {
		shown.final = true
		err = inParallel(len(groups), work)
	}
	if err != nil {
		return context.Cause(accepting)
	}
	trial.Estimate = tally.estimate()
	return nil
}

// shortenWhenDone gathers a row's finished results in done, and cuts their texts once no scorer can need them:
// a variant's output is compared with the baseline's after that is done.
func shortenWhenDone(ctx context.Context, done *eval.Line, result eval.Result, variants int) {
	if done.Results = append(done.Results, result); len(done.Results) == variants {
		done.Shorten(ctx, trialTextLength)
	}
}
