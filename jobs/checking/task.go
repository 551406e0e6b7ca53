package checking

import (
	"context"

	"assay/eval"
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
	withheld, err := results.WithheldRows(ctx, userID)
	return &Session{Name: t.Name, frozen: t.Frozen, source: task{results, userID}, withheld: withheld}, err
}

func (t task) passing(ctx context.Context, index int) (keys []eval.OutputKey, err error) {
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
	return keys, err
}

func (t task) line(ctx context.Context, key eval.OutputKey) (eval.Line, error) {
	return t.results.LineAt(ctx, key.Position, key.Repeat)
}

func (t task) checks(ctx context.Context) ([]eval.JudgeCheck, error) {
	return t.results.JudgeChecks(ctx)
}

func (t task) start(ctx context.Context, try eval.JudgeTry) error {
	try.UserID = t.userID
	_, err := t.results.AddJudgeTry(ctx, try)
	return err
}
