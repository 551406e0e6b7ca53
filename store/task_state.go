package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// SuspendTask marks a queued or running task as suspended.
func (w Workspace) SuspendTask(ctx context.Context, id int64) error {
	return w.updateTask(ctx, w.db.write, id, text.New("This task is not running."),
		`status = 'suspended', revision = revision + 1 WHERE status IN ('queued', 'running')`)
}

// RequeueTask queues a task that is at rest, storing its Kept, and its Spec and Frozen, which may hold a new cap or
// changed settings. With retry, the run begins by clearing the task's errors.
func (w Workspace) RequeueTask(ctx context.Context, task eval.Task, retry bool) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := w.updateTask(ctx, tx, task.ID, text.New("This task is already running."), `
			status = 'queued', cause = '', queued_at = ?, finished_at = NULL, headline = NULL, verdict = NULL,
			reopened = reopened OR (status != 'suspended' AND done = total), kept = ?,
			retrying = retrying OR ?, against = ifnull(?, against), gates = ?, revision = revision + 1
			WHERE status IN ('suspended', 'failed', 'succeeded')`,
			now(), asJSON{task.Kept}, retry, asJSON{task.Frozen.Against}, asJSON{task.Gates})
		if err != nil {
			return err
		}
		if err := w.holdKnowledge(ctx, tx, task.ID, task.Frozen); err != nil {
			return err
		}
		return change(ctx, tx, `UPDATE task_specs SET spec = ?, frozen = ? WHERE task_id = ?`,
			asJSON{task.Spec}, asJSON{task.Frozen}, task.ID)
	})
}

// SetKept records the outputs that a running task already had when a second command began to follow it.
func (w Workspace) SetKept(ctx context.Context, id int64, kept eval.Kept) error {
	return change(ctx, w.db.write, `UPDATE tasks SET kept = ?, revision = revision + 1 WHERE workspace_id = ? AND id = ?`,
		asJSON{kept}, w.ID, id)
}

// Preparation is what must happen before a run's first call.
type Preparation struct {
	// Copy says that results or offers are still to be taken from earlier tasks, and Retry that the errors are to be cleared.
	Copy, Retry bool
}

// BeginRun marks a task as running. It returns eval.ErrNotFound if the task is no longer queued or running.
func (w Workspace) BeginRun(ctx context.Context, id int64) (Preparation, error) {
	return one(ctx, w.db.write, func(rows *sql.Rows, p *Preparation) error { return rows.Scan(&p.Copy, &p.Retry) }, `
		UPDATE tasks SET status = 'running', started_at = ifnull(started_at, ?1), revision = revision + 1,
			outputs_at = coalesce(outputs_at, (SELECT outputs_at FROM tasks AS source WHERE source.id = tasks.source_id), ?1)
		WHERE workspace_id = ?2 AND id = ?3 AND status IN ('queued', 'running') AND NOT deleted
		RETURNING copying, retrying`, now(), w.ID, id)
}

// EndPreparation records that the Preparation is done.
func (w Workspace) EndPreparation(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `UPDATE tasks SET copying = 0, retrying = 0 WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// AddNotes adds to a started task's notes those that it lacks.
func (w Workspace) AddNotes(ctx context.Context, id int64, notes []text.Message) error {
	if len(notes) == 0 {
		return nil
	}
	add := func(frozen *eval.Frozen) bool {
		for _, note := range notes {
			frozen.AddNote(note)
		}
		return true
	}
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE tasks SET revision = revision + 1 WHERE workspace_id = ? AND id = ?`, w.ID, id)
		if err != nil {
			return err
		}
		return rewrite(ctx, tx, add,
			`SELECT task_id, frozen FROM task_specs WHERE task_id = ?`, `UPDATE task_specs SET frozen = ? WHERE task_id = ?`, id)
	})
}

// Ending is how a run ended.
type Ending struct {
	Status   eval.Status
	Cause    text.Message
	HaltedBy []string
	Headline *float64
	Verdict  *eval.BriefVerdict
	// BeginFailed says that BeginRun failed, so the task may still be marked as queued.
	BeginFailed bool
	Means       []eval.BaselineMean
	MissedGate  bool
}

// EndRun stores how a running task ended, and notifies those who can open its report.
// It returns a Conflict if someone suspended the task first.
func (w Workspace) EndRun(ctx context.Context, id int64, end Ending) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := w.updateTask(ctx, tx, id, text.New("This task is not running."), `
			status = ?, cause = ?, halted_by = ?, headline = ?, verdict = ?, means = ?, missed_gate = ?,
			finished_at = iif(?, NULL, ?), revision = revision + 1
			WHERE (status = 'running' OR status = 'queued' AND ?)`,
			end.Status, end.Cause, asJSON{end.HaltedBy}, end.Headline, asJSON{end.Verdict}, asJSON{end.Means}, end.MissedGate,
			end.Status == eval.Suspended, now(), end.BeginFailed)
		if err != nil {
			return err
		}
		return notifyOfEnding(ctx, tx, id)
	})
}
