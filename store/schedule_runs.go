package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// ErrRescheduled refuses a run whose schedule has been changed or deleted since it was read.
var ErrRescheduled = errors.New("the schedule has changed")

func (db *DB) scheduledRuns(ctx context.Context, scheduleID int64, limit int) ([]eval.ScheduledRun, error) {
	runs, err := all(ctx, db.read, func(rows *sql.Rows, r *eval.ScheduledRun) error {
		return rows.Scan(&r.ID, &r.TaskID, asTime{&r.StartedAt}, &r.Result, &r.Verdict.Message, &r.Good, &r.Succeeded)
	}, `SELECT r.id, ifnull(task_id, 0), r.started_at, r.result, r.verdict, r.good, tasks.status IS 'succeeded'
		FROM scheduled_runs AS r LEFT JOIN tasks ON tasks.id = task_id
		WHERE schedule_id = ? AND deleted IS NOT 1 ORDER BY r.id DESC LIMIT ?`, scheduleID, limit)
	return append([]eval.ScheduledRun{}, runs...), err
}

// ScheduleOf returns the task's own id if it has a schedule, or else that of the scheduled task of which it is a run.
// Otherwise it returns eval.ErrNotFound.
func (w Workspace) ScheduleOf(ctx context.Context, taskID int64) (int64, error) {
	return one(ctx, w.db.read, value[int64], `SELECT id FROM schedules CROSS JOIN tasks ON id = task_id
		WHERE task_id IN (?1, (SELECT schedule_id FROM scheduled_runs WHERE task_id = ?1))
			AND workspace_id = ?2 AND NOT deleted ORDER BY id DESC LIMIT 1`, taskID, w.ID)
}

// ActiveRun returns a queued or running task of a schedule, or 0. It may be an old one that someone has resumed.
func (db *DB) ActiveRun(ctx context.Context, scheduleID int64) (int64, error) {
	return activeRun(ctx, db.read, scheduleID)
}

func activeRun(ctx context.Context, q querier, scheduleID int64) (int64, error) {
	return one(ctx, q, value[int64], `SELECT ifnull(max(tasks.id), 0) FROM tasks CROSS JOIN scheduled_runs ON task_id = tasks.id
		WHERE status IN ('queued', 'running') AND NOT deleted AND schedule_id = ?`, scheduleID)
}

// ScheduleReferences lists what a scheduled task's next run may be compared with, best first: its application's pinned
// task, the last good run, and the scheduled task itself.
func (w Workspace) ScheduleReferences(ctx context.Context, scheduled eval.Task) ([]int64, error) {
	const usable = ` status = 'succeeded' AND NOT deleted `
	return all(ctx, w.db.read, value[int64], `SELECT id FROM (
			SELECT 1 AS rank, id FROM tasks WHERE workspace_id = ?1 AND application_id = ?2 AND pinned AND`+usable+`
			UNION ALL SELECT 2, max(task_id) FROM scheduled_runs JOIN tasks ON tasks.id = task_id
				WHERE schedule_id = ?3 AND good AND`+usable+`
			UNION ALL SELECT 3, id FROM tasks WHERE id = ?3 AND`+usable+`
		) WHERE id IS NOT NULL ORDER BY rank`, w.ID, scheduled.Frozen.Variants[0].App.ID, scheduled.ID)
}

// recordScheduledRun adds a run, and moves the schedule on to its first time after the present. However many times
// have been missed, they make one run. It shares the transaction that stores the task, so a crash never doubles a run.
func recordScheduledRun(ctx context.Context, tx *sql.Tx, s *Schedule, taskID int64) (runID int64, err error) {
	err = change(ctx, tx, `UPDATE schedules SET next_at = ? WHERE task_id = ? AND next_at = ?`,
		nextRun(s.Settings, time.Now()), s.TaskID, s.NextAt.UnixMilli())
	if errors.Is(err, eval.ErrNotFound) {
		return 0, ErrRescheduled
	} else if err != nil {
		return 0, err
	}
	return one(ctx, tx, value[int64], `INSERT INTO scheduled_runs (schedule_id, task_id, started_at)
		VALUES (?, nullif(?, 0), ?) RETURNING id`, s.TaskID, taskID, now())
}

// EndScheduledRun stores a run's result, tells the bell of any trouble, and queues the alert for the schedule's webhooks
// if they are to hear of it. A run with no ID is one that could not start.
func (db *DB) EndScheduledRun(ctx context.Context, s Schedule, run eval.ScheduledRun, alert eval.Alert) error {
	return db.transact(ctx, func(tx *sql.Tx) (err error) {
		about := run.TaskID
		if run.ID == 0 {
			about = s.TaskID
			if run.ID, err = recordScheduledRun(ctx, tx, &s, 0); err != nil {
				return err
			}
		}
		err = change(ctx, tx, `UPDATE scheduled_runs SET result = ?, verdict = ?, good = ? WHERE id = ?`,
			run.Result, run.Verdict.Message, run.Good, run.ID)
		if err == nil && run.Result.Trouble() {
			err = warn(ctx, tx, about, text.New("Scheduled run: %s", run.Result.Label()), run.Verdict.Message)
		}
		if err != nil || !run.Result.Trouble() && !s.Settings.Always {
			return err
		}
		return addAlerts(ctx, tx, s.Settings.Webhooks, about, alert)
	})
}

// warn puts an entry in the bell of a task's analysts and admins. It replaces an unread one that says the same.
func warn(ctx context.Context, tx *sql.Tx, taskID int64, warning, cause text.Message) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM notifications WHERE task_id = ? AND unread AND warning = ?`, taskID, warning)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO notifications (user_id, task_id, warning, cause, unread, created_at)
		SELECT user_id, id, ?, ?, 1, ? FROM tasks JOIN members USING (workspace_id)
		WHERE id = ? AND role IN ('analyst', 'admin')`, warning, cause, now(), taskID)
	return err
}

// AcceptLatestRun has a schedule's latest run count as good, so that later ones are compared with it.
// runID guards against accepting a newer run than the one that the person has seen.
func (w Workspace) AcceptLatestRun(ctx context.Context, taskID, runID int64) error {
	schedule, err := w.Schedule(ctx, taskID)
	if err != nil {
		return err
	}
	if runs := schedule.Runs; len(runs) == 0 || runs[0].ID != runID || !runs[0].Acceptable() || schedule.Running() {
		return eval.Conflict(text.New("Only the latest run can be accepted, and only if its result is “Clearly worse”."))
	}
	return change(ctx, w.db.write, `UPDATE scheduled_runs SET good = 1 WHERE id = ?`, runID)
}
