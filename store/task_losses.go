package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// Losses counts what goes with a task when it is deleted.
type Losses struct {
	Outputs, Exports int
	// Annotations counts those that go unless another task has their output: the task's own, and those that it has
	// kept from deleted tasks.
	Annotations int
	// Drafts names the drafts that would score the task's outputs again.
	Drafts []string
	// Compared counts the tasks whose reports open against this one.
	Compared int
	// Schedule says that the task has a schedule.
	Schedule bool
}

// Losses returns what deleting a task would lose.
func (w Workspace) Losses(ctx context.Context, task eval.Task) (Losses, error) {
	if task.Status == eval.Draft {
		return Losses{}, nil
	}
	results, err := w.Results(ctx, task)
	if err != nil {
		return Losses{}, err
	}
	annotations, err := results.Annotations(ctx)
	if err != nil {
		return Losses{}, err
	}
	atRisk := 0
	for _, a := range annotations {
		if a.From.Task == "" {
			atRisk++
		}
	}
	drafts, err := all(ctx, w.db.read, value[string], `SELECT name FROM tasks
		WHERE workspace_id = ? AND source_id = ? AND status = 'draft' AND NOT deleted ORDER BY id`, w.ID, task.ID)
	if err != nil {
		return Losses{}, err
	}
	return one(ctx, w.db.read, func(rows *sql.Rows, l *Losses) error {
		l.Annotations, l.Drafts = atRisk, drafts
		return rows.Scan(&l.Outputs, &l.Exports, &l.Compared, &l.Schedule)
	}, `SELECT (SELECT count(*) FROM json_each(?) CROSS JOIN measures AS m ON m.id >= value ->> 0 AND m.id < value ->> 1),
		(SELECT count(*) FROM exports WHERE task_id = ? AND status != 'failed'),
		(SELECT count(*) FROM tasks WHERE against_id = ? AND NOT deleted),
		EXISTS (SELECT 1 FROM schedules WHERE task_id = ?)`,
		asJSON{resultRanges(task.ID, task.Frozen.RepeatCount())}, task.ID, task.ID, task.ID)
}
