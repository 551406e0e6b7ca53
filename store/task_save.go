package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

// Submission is a task that is about to be saved as a draft or started.
type Submission struct {
	// DraftID is the draft that this replaces, or 0 for a new task.
	DraftID int64
	OwnerID int64
	// SourceID is the finished task whose outputs are to be scored again, or 0.
	SourceID int64
	Spec     eval.Spec
	// Numbered lets a new task take the next free name in the series of Spec.Name, where that name is taken.
	Numbered bool

	// Series is the name in the task file, whatever the task is named. eval.LastTask looks among the tasks that share it.
	Series string
	// Against is the name of the task to compare with, or eval.LastTask. Instead, AgainstTask is a task's ID,
	// and AgainstFile an imported file's.
	Against     string
	AgainstTask int64
	AgainstFile int64
	Gates       eval.Gates

	// Reuse is the name of the task whose outputs and verdicts are to be taken over, or eval.LastTask.
	Reuse string
	// Again is set for a finished task that is run again.
	Again Again
	// Schedule is set for the run of a schedule that is due.
	Schedule *Schedule
}

// Again names a task that is run again. A sample keeps its rows, whether or not its results are reused.
type Again struct {
	TaskID int64
	Reuse  bool
}

// SaveDraft stores a task without starting it, and returns its ID. Only its name need be valid.
func (w Workspace) SaveDraft(ctx context.Context, s Submission) (id int64, err error) {
	err = w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		id, err = w.saveDraft(ctx, tx, s)
		return err
	})
	return id, err
}

func (w Workspace) saveDraft(ctx context.Context, tx *sql.Tx, s Submission) (id int64, err error) {
	if err := eval.CheckName(s.Spec.Name); err != nil {
		return 0, err
	}
	if s.Numbered {
		if s.Spec.Name, err = w.freeName(ctx, tx, selectTaskNamed, s.Spec.Name); err != nil {
			return 0, err
		}
	}
	if s.DraftID == 0 {
		id, err = one(ctx, tx, value[int64], `
			INSERT INTO tasks (workspace_id, owner_id, name, status, source_id, created_at)
			VALUES (?, nullif(?, 0), ?, 'draft', nullif(?, 0), ?) RETURNING id`,
			w.ID, s.OwnerID, s.Spec.Name, s.SourceID, now())
	} else {
		id, err = s.DraftID, w.updateTask(ctx, tx, s.DraftID, text.New("This task has already been started."),
			`name = ? WHERE status = 'draft'`, s.Spec.Name)
	}
	if err != nil {
		return 0, nameTaken(err, text.New("task"), s.Spec.Name)
	}
	if s.DraftID != 0 {
		if err := w.recordEdit(ctx, tx, DraftRecord, id); err != nil {
			return 0, err
		}
	}
	return id, change(ctx, tx, `INSERT INTO task_specs (task_id, spec) VALUES (?1, ?2)
		ON CONFLICT DO UPDATE SET spec = ?2`, id, asJSON{s.Spec})
}

// updateTask sets a task's columns if its state allows: setWhere is "assignments WHERE condition".
// If the task exists but fails the condition, the error is a Conflict with the refusal as its text.
func (w Workspace) updateTask(
	ctx context.Context, q querier, id int64, refusal text.Message, setWhere string, args ...any,
) error {
	err := change(ctx, q, `UPDATE tasks SET `+setWhere+` AND workspace_id = ? AND id = ? AND NOT deleted`,
		append(args, w.ID, id)...)
	if !errors.Is(err, eval.ErrNotFound) {
		return err
	}
	if err := w.requireTask(ctx, q, id); err != nil {
		return err
	}
	return eval.Conflict(refusal)
}

// requireTask returns eval.ErrNotFound unless the workspace has the task.
func (w Workspace) requireTask(ctx context.Context, q querier, id int64) error {
	_, err := one(ctx, q, value[int64], `SELECT id FROM tasks WHERE workspace_id = ? AND id = ? AND NOT deleted`, w.ID, id)
	return err
}

// StartTask stores a task with its frozen spec and queues it, all or nothing, and returns its ID.
func (w Workspace) StartTask(ctx context.Context, s Submission, frozen *eval.Frozen) (id int64, err error) {
	rows := w.RowsOf(frozen)
	// Of a set that has just been deleted, holdSets will give the name.
	if err := rows.open(ctx); err != nil && !errors.Is(err, eval.ErrNotFound) {
		return 0, err
	}
	sample, err := asJSON{rows.sample}.Value()
	if err != nil {
		return 0, err
	}
	err = w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if id, err = w.saveDraft(ctx, tx, s); err != nil {
			return err
		}
		if err := change(ctx, tx, `UPDATE task_specs SET frozen = ?, sample = ? WHERE task_id = ?`,
			asJSON{frozen}, sample, id); err != nil {
			return err
		}
		if err := w.holdSets(ctx, tx, id, s.SourceID, frozen); err != nil {
			return err
		}
		if err := w.holdKnowledge(ctx, tx, id, frozen); err != nil {
			return err
		}
		if err := w.recordAgainst(ctx, tx, id, s, frozen); err != nil {
			return err
		}
		if err := w.recordReuse(ctx, tx, id, s.SourceID, frozen); err != nil {
			return err
		}
		if s.Schedule != nil {
			if _, err := recordScheduledRun(ctx, tx, s.Schedule, id); err != nil {
				return err
			}
		}
		return change(ctx, tx, `UPDATE tasks SET status = 'queued', queued_at = ?, total = ?,
			application_id = nullif(?, 0) WHERE id = ?`,
			now(), frozen.Outputs(), frozen.Variants[0].App.ID, id)
	})
	return id, err
}

// holdSets keeps a task's sets from being purged, and fails if one has just been deleted.
func (w Workspace) holdSets(ctx context.Context, tx *sql.Tx, id, sourceID int64, frozen *eval.Frozen) error {
	if sourceID != 0 {
		return w.takeRowsOf(ctx, tx, id, sourceID)
	}
	for _, set := range frozen.Sets {
		err := change(ctx, tx, `INSERT INTO task_sets (task_id, set_id, version)
			SELECT ?, id, ? FROM sets WHERE workspace_id = ? AND id = ? AND state = 'ready'`, id, set.Version, w.ID, set.ID)
		if errors.Is(err, eval.ErrNotFound) {
			return eval.Invalid("sets", "The set “%s” has been deleted.", set.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// takeRowsOf gives a re-score the same rows as its source.
func (w Workspace) takeRowsOf(ctx context.Context, tx *sql.Tx, id, sourceID int64) error {
	if err := w.requireTask(ctx, tx, sourceID); err != nil {
		return err
	}
	err := change(ctx, tx, `UPDATE task_specs SET sample = (SELECT sample FROM task_specs WHERE task_id = ?)
		WHERE task_id = ?`, sourceID, id)
	if err != nil {
		return err
	}
	return change(ctx, tx, `INSERT INTO task_sets (task_id, set_id, version)
		SELECT ?, set_id, version FROM task_sets WHERE task_id = ?`, id, sourceID)
}
