package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
	"assay/eval/text"
)

// JudgeTryJob is the kind of job that makes the calls of an eval.JudgeTry.
const JudgeTryJob = "judge_try"

const selectTries = `SELECT t.id, workspace_id, task_id, user_id, metric, kind, scorer, frozen, fingerprint, outputs, copies,
	t.cap, request, proposed, t.status, t.cause, t.usage, t.created_at
	FROM judge_tries AS t JOIN tasks ON tasks.id = task_id AND NOT deleted `

func scanTry(rows *sql.Rows, t *eval.JudgeTry) error {
	return rows.Scan(&t.ID, &t.WorkspaceID, &t.TaskID, &t.UserID, &t.Metric, &t.Kind, asJSON{&t.Scorer}, asJSON{&t.Frozen},
		&t.Fingerprint, asJSON{&t.Outputs}, asJSON{&t.Copies}, asJSON{&t.Cap}, &t.Request, &t.Proposed, &t.Status, &t.Cause,
		asJSON{&t.Usage}, asTime{&t.CreatedAt})
}

// JudgeTry returns a try of any workspace, for the job that works on it.
func (db *DB) JudgeTry(ctx context.Context, id int64) (eval.JudgeTry, error) {
	return one(ctx, db.read, scanTry, selectTries+`WHERE t.id = ?`, id)
}

// JudgeTries lists the tries to improve one of the task's metrics, newest first, without other people's drafts.
func (r *Results) JudgeTries(ctx context.Context, metric string, userID int64) ([]eval.JudgeTry, error) {
	return all(ctx, r.db.read, scanTry, selectTries+`WHERE task_id = ? AND metric = ? AND (kind != ? OR user_id = ?)
		AND kind != ? ORDER BY t.created_at DESC, t.id DESC`, r.task.ID, metric, eval.TryDraft, userID, eval.TryPlanted)
}

// AddJudgeTry stores a try in place of its author's draft, and queues its job if it is running. If the task has one
// of that kind and fingerprint, it is taken up again, and its errors are cleared so that they are asked again.
func (r *Results) AddJudgeTry(ctx context.Context, t eval.JudgeTry) (id int64, err error) {
	err = r.db.transact(ctx, func(tx *sql.Tx) error {
		// Two tries at once could both pay for the same verdict, unless one judges planted copies.
		busy, err := one(ctx, tx, value[bool], `SELECT EXISTS (SELECT 1 FROM judge_tries WHERE task_id = ? AND status = ?
			AND kind != ? AND (metric, kind, fingerprint) != (?, ?, ?))`, r.task.ID, eval.Running, eval.TryPlanted, t.Metric, t.Kind, t.Fingerprint)
		if err != nil {
			return err
		} else if busy && t.Status == eval.Running && t.Kind != eval.TryPlanted {
			return eval.Invalid("", "Another try of this task is still running. Wait for it, or stop it.")
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM judge_tries WHERE task_id = ? AND metric = ? AND kind = ? AND user_id = ?`,
			r.task.ID, t.Metric, eval.TryDraft, t.UserID)
		if err != nil {
			return err
		}
		id, err = one(ctx, tx, value[int64], `INSERT INTO judge_tries
			(task_id, metric, kind, fingerprint, user_id, scorer, frozen, outputs, copies, cap, request, status, created_at)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET user_id = excluded.user_id, scorer = excluded.scorer, frozen = excluded.frozen,
				outputs = excluded.outputs, copies = excluded.copies, cap = excluded.cap, status = excluded.status, cause = '',
				created_at = excluded.created_at
			RETURNING id`, r.task.ID, t.Metric, t.Kind, t.Fingerprint, t.UserID, asJSON{t.Scorer}, asJSON{t.Frozen},
			asJSON{t.Outputs}, asJSON{t.Copies}, asJSON{t.Cap}, t.Request, t.Status, now())
		if err != nil || t.Status != eval.Running {
			return err
		}
		if err := errors.Join(clearTriedErrors(ctx, tx, r.task.ID, t), reviseForCheck(ctx, tx, r.task.ID, t.Kind)); err != nil {
			return err
		}
		return addJob(ctx, tx, Job{Kind: JudgeTryJob, Subject: id, Size: len(t.Outputs)})
	})
	return id, err
}

// StopJudgeTries marks the task's running try as suspended, and returns the ID of any that it marked.
func (r *Results) StopJudgeTries(ctx context.Context) ([]int64, error) {
	return all(ctx, r.db.write, value[int64], `UPDATE judge_tries SET status = ? WHERE task_id = ? AND status = ? AND kind != ?
		RETURNING id`, eval.Suspended, r.task.ID, eval.Running, eval.TryPlanted)
}

// EndJudgeTry records that a try has succeeded or, given a cause, failed. It does nothing if the try has been asked
// for again since it was read, as there may then be more to do.
func (db *DB) EndJudgeTry(ctx context.Context, t eval.JudgeTry, cause text.Message) error {
	status := eval.Succeeded
	if !cause.IsZero() {
		status = eval.Failed
	}
	return db.transact(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE judge_tries SET status = ?, cause = ? WHERE id = ? AND created_at = ?`,
			status, cause, t.ID, t.CreatedAt.UnixMilli())
		return errors.Join(err, reviseForCheck(ctx, tx, t.TaskID, t.Kind))
	})
}

// HeldBackUses counts the judges of a metric that have been run on the held-back half. Tasks that share a set share
// their halves, so the count covers them all.
func (r *Results) HeldBackUses(ctx context.Context, metric string) (int, error) {
	return one(ctx, r.db.read, value[int], `SELECT count(DISTINCT fingerprint) FROM judge_tries WHERE kind = ? AND metric = ?
		AND task_id IN (SELECT task_id FROM task_sets WHERE set_id IN (SELECT set_id FROM task_sets WHERE task_id = ?))`,
		eval.TryHeldBack, metric, r.task.ID)
}
