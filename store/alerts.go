package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// AlertJob is the kind of job that delivers an alert to one webhook. Its subject is a WaitingAlert.
const AlertJob = "alert"

// WaitingAlert is an alert that one webhook has yet to take.
type WaitingAlert struct {
	ID, WorkspaceID, WebhookID int64
	Alert                      eval.Alert
	// Failures counts the attempts so far.
	Failures int
	taskID   int64
}

func addAlerts(ctx context.Context, tx *sql.Tx, webhooks []int64, taskID int64, alert eval.Alert) error {
	return queueAlerts(ctx, tx, `INSERT INTO alerts (webhook_id, task_id, message)
		SELECT id, ?, ? FROM webhooks WHERE id IN (SELECT value FROM json_each(?)) RETURNING id`,
		taskID, asJSON{alert}, asJSON{webhooks})
}

// queueAlerts makes the alerts due whose ids a query returns.
func queueAlerts(ctx context.Context, tx *sql.Tx, query string, args ...any) error {
	ids, err := all(ctx, tx, value[int64], query, args...)
	for i := 0; i < len(ids) && err == nil; i++ {
		err = addJob(ctx, tx, Job{Kind: AlertJob, Subject: ids[i]})
	}
	return err
}

// WaitingAlert returns an alert, or eval.ErrNotFound if it has been delivered or its webhook deleted.
func (db *DB) WaitingAlert(ctx context.Context, id int64) (WaitingAlert, error) {
	return one(ctx, db.read, func(rows *sql.Rows, a *WaitingAlert) error {
		return rows.Scan(&a.ID, &a.WorkspaceID, &a.WebhookID, asJSON{&a.Alert}, &a.Failures, &a.taskID)
	}, `SELECT alerts.id, workspace_id, webhook_id, message, failures, task_id
		FROM alerts JOIN webhooks ON webhooks.id = webhook_id WHERE alerts.id = ?`, id)
}

// CountAlertFailure adds one to an alert's Failures. Unless warning is zero, the bell shows it with the cause.
func (db *DB) CountAlertFailure(ctx context.Context, alert WaitingAlert, warning, cause text.Message) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE alerts SET failures = failures + 1 WHERE id = ?`, alert.ID)
		if err != nil || warning.IsZero() {
			return err
		}
		return warn(ctx, tx, alert.taskID, warning, cause)
	})
}

// RemoveAlert forgets an alert that has been delivered or given up.
func (db *DB) RemoveAlert(ctx context.Context, id int64) error {
	return change(ctx, db.write, `DELETE FROM alerts WHERE id = ?`, id)
}
