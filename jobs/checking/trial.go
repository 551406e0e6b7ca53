package checking

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sync"

	"assay/eval"
	"assay/eval/plant"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs/run"
	"assay/store"
)

// keptTrials is how many trials are remembered.
const keptTrials = 16

// Trials remembers the latest trials that have a judge, so that a check need not pay for their outputs again.
// The zero value is ready for use.
type Trials struct {
	mu   sync.Mutex
	kept []*trial
}

// trial is the source of a trial. Like the trial, its checks are made while the request waits, and are not stored.
type trial struct {
	id, name  string
	userID    int64
	workspace store.Workspace
	runner    *run.Runner
	frozen    *eval.Frozen
	lines     map[int]eval.Line

	// mu is held throughout a check, so that a second click waits for the verdicts of the first.
	mu   sync.Mutex
	done map[string]eval.JudgeCheck
}

// Keep remembers a person's trial, and sets its ID. It does nothing if the trial has no judge to check.
func (ts *Trials) Keep(rn *run.Runner, w store.Workspace, userID int64, tried *run.Trial) {
	if len(Plantings(tried.Task.Frozen)) == 0 {
		return
	}
	t := &trial{
		id: rand.Text(), name: tried.Task.Name, userID: userID, workspace: w, runner: rn, frozen: tried.Task.Frozen,
		lines: map[int]eval.Line{}, done: map[string]eval.JudgeCheck{},
	}
	for _, line := range tried.Lines {
		if line.Size() <= longestLine {
			t.lines[line.Row.Position] = line.Line
		}
	}
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.kept, tried.ID = append(ts.kept, t), t.id; len(ts.kept) > keptTrials {
		ts.kept = slices.Delete(ts.kept, 0, 1)
	}
}

// Open begins a person's session on a trial of their own.
func (ts *Trials) Open(w store.Workspace, userID int64, id string) (*Session, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, t := range ts.kept {
		if t.id == id && t.userID == userID && t.workspace.ID == w.ID {
			return &Session{Name: t.name, frozen: t.frozen, source: t}, nil
		}
	}
	return nil, eval.Conflict(text.New("This trial is not kept any more. Try the rows again, and then check the judge."))
}

func (t *trial) passing(_ context.Context, index int) (keys []eval.OutputKey, _ error) {
	metric := t.frozen.Metrics[index]
	for _, position := range slices.Sorted(maps.Keys(t.lines)) {
		for variant, result := range t.lines[position].Results {
			if score, ok := result.Score(metric); ok && report.Passes(metric, score.Value) {
				keys = append(keys, eval.OutputKey{Position: position, Variant: variant})
			}
		}
	}
	return plant.Draw(keys, mostRead, func(position int) uint64 { return t.lines[position].Row.OwnInput() }), nil
}

func (t *trial) line(_ context.Context, key eval.OutputKey) (eval.Line, error) {
	return t.lines[key.Position], nil
}

func (t *trial) checks(context.Context) ([]eval.JudgeCheck, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.done)), nil
}

func (*trial) reusable(context.Context, string) (eval.JudgeCheck, error) {
	return eval.JudgeCheck{}, nil
}

func (t *trial) start(ctx context.Context, p plan) error {
	try := p.try
	t.mu.Lock()
	defer t.mu.Unlock()
	check := eval.JudgeCheck{JudgeTry: try, Verdicts: map[eval.OutputKey]eval.Verdict{}}
	maps.Copy(check.Verdicts, t.done[try.Metric].Verdicts)
	check.Status = eval.Succeeded
	if err := t.runner.CheckInTrial(ctx, t.workspace, check, t.lines); err != nil {
		check.Status, check.Cause = eval.Failed, text.Of(err)
	}
	t.done[try.Metric] = check
	return ctx.Err()
}
