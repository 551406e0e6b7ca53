package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// ScheduleJob is the kind of job that starts a schedule's runs and sees each to its end. Its subject is the scheduled task.
const ScheduleJob = "schedule"

// Schedule is a task's saved schedule.
type Schedule struct {
	WorkspaceID int64  `json:"-"`
	TaskID      int64  `json:"task_id"`
	Name        string `json:"name"`
	// Settings names only the webhooks that still exist.
	Settings eval.Schedule `json:"settings"`
	// NextAt is zero while the schedule is paused.
	NextAt time.Time `json:"next_at,omitzero"`
	// Runs has the latest runs, newest first.
	Runs []eval.ScheduledRun `json:"runs"`
}

// Running reports whether the latest run has no result yet.
func (s Schedule) Running() bool { return len(s.Runs) > 0 && s.Runs[0].Result == eval.RunGoing }

const selectSchedules = `SELECT workspace_id, id, name, next_at, json_set(settings, '$.webhooks', json((
		SELECT json_group_array(w.id) FROM webhooks AS w WHERE w.id IN (SELECT value FROM json_each(settings, '$.webhooks')))))
	FROM schedules CROSS JOIN tasks ON id = task_id WHERE NOT deleted `

func (db *DB) schedules(ctx context.Context, runs int, condition string, args ...any) ([]Schedule, error) {
	list, err := all(ctx, db.read, func(rows *sql.Rows, s *Schedule) error {
		return rows.Scan(&s.WorkspaceID, &s.TaskID, &s.Name, asTime{&s.NextAt}, asJSON{&s.Settings})
	}, selectSchedules+condition, args...)
	for i := 0; i < len(list) && err == nil; i++ {
		list[i].Runs, err = db.scheduledRuns(ctx, list[i].TaskID, runs)
	}
	return list, err
}

// Schedules lists the workspace's schedules by name, each with its latest run.
func (w Workspace) Schedules(ctx context.Context) ([]Schedule, error) {
	return w.db.schedules(ctx, 1, `AND workspace_id = ? ORDER BY fold(name)`, w.ID)
}

// HasSchedules reports whether any of the workspace's tasks has a schedule.
func (w Workspace) HasSchedules(ctx context.Context) (bool, error) {
	return one(ctx, w.db.read, value[bool], `SELECT EXISTS (`+selectSchedules+`AND workspace_id = ?)`, w.ID)
}

// Schedule returns a task's schedule, with its latest 30 runs.
func (w Workspace) Schedule(ctx context.Context, taskID int64) (Schedule, error) {
	schedule, err := w.db.Schedule(ctx, taskID)
	if err == nil && schedule.WorkspaceID != w.ID {
		return Schedule{}, eval.ErrNotFound
	}
	return schedule, err
}

// Schedule is Workspace.Schedule for a job, which belongs to no workspace.
func (db *DB) Schedule(ctx context.Context, taskID int64) (Schedule, error) {
	const latestRuns = 30
	list, err := db.schedules(ctx, latestRuns, `AND id = ?`, taskID)
	if err != nil {
		return Schedule{}, err
	} else if len(list) == 0 {
		return Schedule{}, eval.ErrNotFound
	}
	return list[0], nil
}

// SaveSchedule gives a task a schedule, or changes it. A run that is due stays due, unless the times change.
func (w Workspace) SaveSchedule(ctx context.Context, taskID int64, settings eval.Schedule) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		if err := w.requireTask(ctx, tx, taskID); err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, ScheduleRecord, taskID); err != nil {
			return err
		}
		old, err := one(ctx, tx, func(rows *sql.Rows, s *eval.Schedule) error { return rows.Scan(asJSON{s}) },
			`SELECT settings FROM schedules WHERE task_id = ?`, taskID)
		if err != nil && !errors.Is(err, eval.ErrNotFound) {
			return err
		}
		err = change(ctx, tx, `INSERT INTO schedules (task_id, settings, next_at) VALUES (?1, ?2, ?3)
			ON CONFLICT DO UPDATE SET settings = ?2, next_at = iif(?4, next_at, ?3)`,
			taskID, asJSON{settings}, nextRun(settings, time.Now()), old.Timing == settings.Timing && old.Paused == settings.Paused)
		if err != nil {
			return err
		}
		return addJob(ctx, tx, Job{Kind: ScheduleJob, Subject: taskID})
	})
}

// nextRun returns the column next_at.
func nextRun(settings eval.Schedule, after time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: settings.Next(after).UnixMilli(), Valid: !settings.Paused}
}

// ownSchedule takes a scheduled task and a workspace.
const ownSchedule = `(SELECT id FROM tasks WHERE id = ? AND workspace_id = ? AND NOT deleted)`

// SetNextRun moves a schedule's next run, even if it is paused. It returns a Conflict while a run is going.
func (w Workspace) SetNextRun(ctx context.Context, taskID int64, at time.Time) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE schedules SET next_at = ? WHERE task_id = `+ownSchedule, at.UnixMilli(), taskID, w.ID)
		if err != nil {
			return err
		}
		if going, err := activeRun(ctx, tx, taskID); err != nil {
			return err
		} else if going != 0 {
			return eval.Conflict(text.New("A run of this schedule is still going."))
		}
		return addJob(ctx, tx, Job{Kind: ScheduleJob, Subject: taskID})
	})
}

// DeleteSchedule ends a task's schedule. The tasks that it has started stay.
func (w Workspace) DeleteSchedule(ctx context.Context, taskID int64) error {
	return change(ctx, w.db.write, `DELETE FROM schedules WHERE task_id = `+ownSchedule, taskID, w.ID)
}
