package jobs

import (
	"context"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
)

// FillVerdicts gives a verdict to each of the tasks that is a comparison, and that ended before verdicts were stored.
func FillVerdicts(ctx context.Context, w store.Workspace, tasks []eval.Task) error {
	for i, task := range tasks {
		if task.Verdict != nil || task.Status != eval.Succeeded || len(task.Frozen.Variants) == 1 && task.Against == nil {
			continue
		}
		results, err := w.Results(ctx, task)
		if err != nil {
			return err
		}
		summary, err := report.Summarize(ctx, task, results)
		if err != nil {
			return err
		}
		tasks[i].Verdict = new(summary.Brief())
		// A page must still show when the disk is full. A verdict that was not stored is worked out again.
		_ = w.SetVerdict(ctx, tasks[i])
	}
	return nil
}
