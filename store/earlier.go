package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

// EarlierTask returns the task that a command names: by its name, or as eval.LastTask of a series. One that is
// missing, or has no finished results, is a problem with no field.
func (w Workspace) EarlierTask(ctx context.Context, name, series string) (eval.Task, error) {
	if name == eval.LastTask {
		task, err := one(ctx, w.db.read, scanTask, selectTasks+`AND workspace_id = ? AND series = ? AND series != ''
			AND status = 'succeeded' AND NOT missed_gate ORDER BY id DESC LIMIT 1`, w.ID, series)
		if errors.Is(err, eval.ErrNotFound) {
			err = eval.Invalid("", "No task from a file named “%s” has run to its end and met its gates, so there is no last "+
				"one. Run the file once without “last”, or name a task.", series)
		}
		return task, err
	}
	task, err := w.TaskNamed(ctx, name)
	switch {
	case errors.Is(err, eval.ErrNotFound):
		return task, eval.Invalid("", "There is no task named “%s”. Give the name of an earlier task, or “last”.",
			eval.Shorten(name, eval.MaxNameLength))
	case err == nil && !task.Finished():
		return task, eval.Invalid("", "“%s” has not run to its end. Finish it first, or name another task.", name)
	}
	return task, err
}

// EarlierResults opens the results of an earlier task or an imported file. It returns eval.ErrNotFound if the task
// has been deleted.
func (w Workspace) EarlierResults(ctx context.Context, earlier eval.Earlier) (*Results, error) {
	task, err := one(ctx, w.db.read, scanTask, selectEveryTask+`WHERE workspace_id = ? AND id = ?
		AND iif(?, imported AND status = 'succeeded', NOT deleted)`, w.ID, earlier.TaskID, earlier.File)
	if err != nil {
		return nil, err
	}
	return w.Results(ctx, task)
}

// Earlier reads the task that this one is compared with. It returns eval.ErrNotFound if that has been deleted.
func (r *Results) Earlier(ctx context.Context) (earlier eval.EarlierResults, err error) {
	w := r.db.In(r.task.WorkspaceID)
	results, err := w.EarlierResults(ctx, *r.task.Against)
	if err != nil {
		return earlier, err
	}
	earlier.Task = results.task
	if earlier.Measures, err = results.RowMeasures(ctx); err != nil {
		return earlier, err
	}
	earlier.Documents, err = w.DocumentChanges(ctx, results.frozen.Variants[0].App, r.frozen.Variants[0].App)
	return earlier, err
}

// recordAgainst stores what a starting task is compared with, and what eval.LastTask needs to know of it.
func (w Workspace) recordAgainst(ctx context.Context, tx *sql.Tx, id int64, s Submission, frozen *eval.Frozen) error {
	return change(ctx, tx, `UPDATE tasks SET series = ?, gates = ?, against = ifnull(?, (
			SELECT `+asReference+` FROM tasks AS reference
			WHERE workspace_id = ? AND application_id = ? AND pinned AND NOT deleted))
		WHERE id = ?`, s.Series, asJSON{s.Gates}, asJSON{frozen.Against}, w.ID, frozen.Variants[0].App.ID, id)
}

// asReference is the eval.Earlier of the pinned task called reference.
const asReference = `json_object('task_id', reference.id, 'name', reference.name, 'pinned', json('true'))`

// Pin makes a task its application's reference, in place of any other. The application's later tasks are compared
// with it, those that exist already too, unless they were run against a task of their own.
func (w Workspace) Pin(ctx context.Context, id int64) error {
	task, err := w.Task(ctx, id)
	if err != nil {
		return err
	}
	if refusal := task.PinRefusal(); !refusal.IsZero() {
		return eval.Conflict(refusal)
	}
	application := task.Frozen.Variants[0].App.ID
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := w.updateTask(ctx, tx, id, text.New("Only a task that has succeeded can be a reference."),
			`pinned = 1 WHERE status = 'succeeded'`)
		if err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE tasks SET pinned = id = ?1, revision = revision + 1, verdict = NULL,
				against = iif(id > ?1 AND (against IS NULL OR against ->> 'pinned'),
					(SELECT `+asReference+` FROM tasks AS reference WHERE id = ?1), against)
			WHERE workspace_id = ?2 AND application_id = ?3 AND (id >= ?1 OR pinned)`, id, w.ID, application)
	})
}

// Unpin ends a task's time as a reference, and the comparisons that came of it.
func (w Workspace) Unpin(ctx context.Context, id int64) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := w.updateTask(ctx, tx, id, text.New("This task is not a reference."), `pinned = 0 WHERE pinned`)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE tasks SET against = NULL, verdict = NULL, revision = revision + 1
			WHERE against_id = ? AND against ->> 'pinned'`, id)
		return err
	})
}
