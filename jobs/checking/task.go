package checking

import (
	"context"

	"assay/eval"
	"assay/eval/plant"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
)

// task is the source of a finished task. Its checks are tries of its judges, which the queue of jobs runs.
type task struct {
	results *store.Results
	userID  int64
}

// OpenTask begins a person's session on a task.
func OpenTask(ctx context.Context, w store.Workspace, taskID, userID int64) (*Session, error) {
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return nil, err
	}
	t := results.Task()
	if !t.Finished() {
		return nil, eval.Conflict(text.New("This task has not run to its end. Check its judges once it has."))
	}
	s := &Session{Name: t.Name, frozen: t.Frozen, source: task{results, userID}, limit: t.Spec.Cap}
	if s.withheld, err = results.WithheldRows(ctx, userID); err != nil {
		return nil, err
	}
	if s.spent, err = results.SpentWithChecks(ctx); err != nil {
		return nil, err
	}
	spending, err := store.Reusable{Results: results}.SpendingBehind(ctx)
	for _, variant := range spending {
		s.judged.Add(variant.Judge)
	}
	return s, err
}

func (t task) passing(ctx context.Context, index int) (keys []eval.OutputKey, err error) {
	rowKeys, err := t.results.RowKeys(ctx)
	if err != nil {
		return nil, err
	}
	repeats, err := t.results.RepeatMeasures(ctx)
	metric := t.results.Task().Frozen.Metrics[index]
	for repeat, measures := range repeats {
		for variant, rows := range measures {
			for position := range rows {
				if score, ok := rows[position].Score(index); ok && report.Passes(metric, score) {
					keys = append(keys, eval.OutputKey{Position: position, Variant: variant, Repeat: repeat})
				}
			}
		}
	}
	return plant.Draw(keys, mostRead, func(position int) uint64 { return rowKeys[position].Input }), err
}

func (t task) line(ctx context.Context, key eval.OutputKey) (eval.Line, error) {
	return t.results.LineAt(ctx, key.Position, key.Repeat)
}

func (t task) checks(ctx context.Context) ([]eval.JudgeCheck, error) {
	return t.results.JudgeChecks(ctx)
}

func (t task) reusable(ctx context.Context, fingerprint string) (eval.JudgeCheck, error) {
	return t.results.ReusableCheck(ctx, fingerprint)
}

func (t task) start(ctx context.Context, p plan) error {
	if err := t.results.TakeTriedVerdicts(ctx, p.try.Fingerprint, p.taken); err != nil {
		return err
	}
	p.try.UserID = t.userID
	_, err := t.results.AddJudgeTry(ctx, p.try)
	return err
}
