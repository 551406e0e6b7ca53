package run

import (
	"cmp"
	"context"

	"assay/eval"
	"assay/eval/diff"
	"assay/store"
)

// FieldReuse is the field of the problems with a task that is to be reused.
const FieldReuse = "reuse"

// followEarlier settles what a new task owes to the one that it scores again, runs again or reuses: the rows of its
// sample, and the looks that have been taken at it.
func followEarlier(ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen) error {
	if sub.SourceID == 0 && sub.Again.TaskID == 0 && sub.Reuse == "" {
		return followAgainst(ctx, w, sub, frozen)
	}
	earlier, err := openEarlier(ctx, w, sub)
	if err != nil {
		return err
	}
	task := earlier.Task()
	then := task.Frozen
	if sub.SourceID != 0 {
		return followSource(ctx, earlier, frozen)
	}
	columns, sampled := diff.Columns(then, frozen), then.Rows < then.SetRows()
	if err := keepSample(ctx, w, earlier, frozen); err != nil {
		return err
	}
	reuses := sub.Again.Reuse || sub.Reuse != ""
	if sampled && frozen.Rows > then.Rows {
		frozen.Looks = then.LookCount() + 1
	} else if reuses {
		frozen.Looks = then.Looks
	}
	if reuses {
		frozen.Reuses = &eval.Earlier{TaskID: task.ID, Name: task.Name}
	}
	if sub.Reuse == "" {
		return nil
	}
	pairing, err := w.RowsOf(frozen).PairWith(ctx, earlier.TaskRows, columns)
	if err == nil && pairing.Counts().Added == frozen.Rows {
		return eval.Invalid(FieldReuse, "No row of “%s” has the same query as a row of this task, so nothing of it can be "+
			"reused. Name an earlier run on the same questions, or run this task whole.", task.Name)
	}
	return err
}

// followAgainst keeps the sample of the task that a new one is compared with. After an edit to the set, the seed alone
// would draw other rows, and few would pair. A file of results does not say which rows its sample was drawn from.
func followAgainst(ctx context.Context, w store.Workspace, sub store.Submission, frozen *eval.Frozen) error {
	if sub.Against == "" || frozen.Rows == frozen.SetRows() {
		return nil
	}
	earlier, err := openAgainst(ctx, w, sub)
	if err != nil {
		return err
	}
	return keepSample(ctx, w, earlier, frozen)
}

// keepSample gives a sample the rows of an earlier one with the same seed.
func keepSample(ctx context.Context, w store.Workspace, earlier *store.Results, frozen *eval.Frozen) error {
	then := earlier.Task().Frozen
	if then.Rows == then.SetRows() || frozen.Rows == frozen.SetRows() || frozen.Seed != then.Seed {
		return nil
	}
	return w.KeepSample(ctx, frozen, earlier, diff.Columns(then, frozen))
}

func openEarlier(ctx context.Context, w store.Workspace, sub store.Submission) (*store.Results, error) {
	if sub.Reuse == "" {
		return w.TaskResults(ctx, cmp.Or(sub.SourceID, sub.Again.TaskID))
	}
	task, err := w.EarlierTask(ctx, sub.Reuse, cmp.Or(sub.Series, sub.Spec.Name))
	if problems := eval.ProblemsIn(err); problems != nil {
		return nil, eval.Invalid(FieldReuse, "%s", problems[0].Message)
	} else if err != nil {
		return nil, err
	}
	return w.Results(ctx, task)
}

// followSource gives a re-score the past of the outputs that it scores.
func followSource(ctx context.Context, source *store.Results, frozen *eval.Frozen) (err error) {
	then := source.Task().Frozen
	frozen.Looks, frozen.Draw = then.Looks, then.Draw
	for _, part := range then.Mixed {
		if part.Kind == eval.PartApp {
			frozen.Mixed = append(frozen.Mixed, part)
		}
	}
	if then.Draw != "" {
		frozen.DrawnRows, err = source.RowIDs(ctx)
	}
	return err
}
