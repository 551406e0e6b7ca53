package run

import (
	"cmp"
	"context"
	"errors"

	"assay/eval"
	"assay/eval/diff"
	"assay/store"
)

// FieldUnrelated is the field of the problem with an earlier task that has no row in common with the new one.
const FieldUnrelated = "against.rows"

// checkAgainst finds the earlier task that a submission names, if any, and refuses one that cannot be compared with.
func checkAgainst(ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen) error {
	if sub.Against == "" && sub.AgainstFile == 0 && sub.AgainstTask == 0 {
		return keepAgainst(ctx, w, sub.Again, frozen)
	}
	earlier, err := openAgainst(ctx, w, sub)
	if err != nil {
		return err
	}
	task := earlier.Task()
	if len(frozen.Metrics) == 0 {
		return eval.Invalid("against", "This task has no scorer, so there is nothing to compare with “%s”. Add one.", task.Name)
	}
	if task.Status != eval.Succeeded {
		return eval.Invalid("against", "“%s” scored nothing. Name another task.", task.Name)
	}
	pairing, err := w.RowsOf(frozen).PairWith(ctx, earlier.TaskRows, diff.Columns(task.Frozen, frozen))
	if err != nil {
		return err
	}
	if pairing.Counts().Added == frozen.Rows {
		return eval.Invalid(FieldUnrelated, "No row of “%s” has the same query as a row of this task, so the two cannot be "+
			"compared. Name an earlier run on the same questions.", task.Name)
	}
	setAgainst(frozen, task, sub.AgainstFile != 0)
	return nil
}

func setAgainst(frozen *eval.Frozen, earlier eval.Task, file bool) {
	frozen.Against = &eval.Earlier{
		TaskID: earlier.ID, Name: earlier.Name, File: file, ChangedScorers: eval.Task{Frozen: frozen}.ChangedScorers(earlier),
	}
}

// keepAgainst has a sample that is run again with more rows compared with what it was, unless that has been deleted.
func keepAgainst(ctx context.Context, w store.Workspace, again store.Again, now *eval.Frozen) error {
	if again.TaskID == 0 {
		return nil
	}
	smaller, err := w.Task(ctx, again.TaskID)
	if err != nil {
		return err
	}
	then := smaller.Frozen
	if then.Against == nil || now.LookCount() <= then.LookCount() {
		return nil
	}
	earlier, err := w.EarlierResults(ctx, *then.Against)
	if errors.Is(err, eval.ErrNotFound) {
		return nil
	} else if err == nil {
		setAgainst(now, earlier.Task(), then.Against.File)
	}
	return err
}

func openAgainst(ctx context.Context, w store.Workspace, sub store.Submission) (*store.Results, error) {
	if sub.AgainstTask != 0 {
		return w.TaskResults(ctx, sub.AgainstTask)
	}
	if sub.AgainstFile != 0 {
		results, err := w.EarlierResults(ctx, eval.Earlier{TaskID: sub.AgainstFile, File: true})
		if errors.Is(err, eval.ErrNotFound) {
			err = eval.Invalid("against_file", "There is no such file of earlier results. Upload it again.")
		}
		return results, err
	}
	task, err := w.EarlierTask(ctx, sub.Against, cmp.Or(sub.Series, sub.Spec.Name))
	if eval.ProblemsIn(err) != nil {
		var problems eval.Problems
		problems.Nest("against", err)
		return nil, problems
	} else if err != nil {
		return nil, err
	}
	return w.Results(ctx, task)
}
