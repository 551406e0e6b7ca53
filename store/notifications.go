package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// Notification is one person's entry in the bell. It is about an export, or else about how a run of the task ended.
type Notification struct {
	ID, TaskID int64
	TaskName   string
	// Export has the ID 0 in an entry about a run.
	Export Export
	// Warning is set in an entry about a schedule or an alert. Cause then explains it.
	Warning text.Message
	// Status, Cause and Errors are the task's, as they were when the run ended.
	Status    eval.Status
	Cause     text.Message
	Errors    int
	Unread    bool
	CreatedAt time.Time
}

// notifyOfEnding tells the workspace's members how a task stands, except annotators, who cannot open reports.
// A scheduled run is left to its schedule, which tells only of trouble.
func notifyOfEnding(ctx context.Context, tx *sql.Tx, taskID int64) error {
	_, err := tx.ExecContext(ctx, `
		INSERT INTO notifications (user_id, task_id, status, cause, errors, unread, created_at)
		SELECT user_id, id, status, cause, errors, 1, ?1 FROM tasks JOIN members USING (workspace_id)
		WHERE id = ?2 AND role != 'annotator'
			AND NOT EXISTS (SELECT 1 FROM scheduled_runs WHERE task_id = ?2 AND result = 'running')`, now(), taskID)
	return err
}

// notifyOfExport replaces an export's entry, so that it is the newest.
func notifyOfExport(ctx context.Context, tx *sql.Tx, exportID int64) error {
	return change(ctx, tx, `REPLACE INTO notifications (user_id, task_id, export_id, unread, created_at)
		SELECT user_id, task_id, id, status != 'preparing', ? FROM exports WHERE id = ?`, now(), exportID)
}

// ownNotifications takes a workspace and a user. The cross join keeps SQLite from starting with the tasks.
const ownNotifications = ` FROM notifications AS n CROSS JOIN tasks AS t ON t.id = n.task_id
	WHERE t.workspace_id = ?1 AND n.user_id = ?2 AND NOT t.deleted `

// Notifications returns a person's newest entries, newest first.
func (w Workspace) Notifications(ctx context.Context, userID int64, limit int) ([]Notification, error) {
	list, err := all(ctx, w.db.read, func(rows *sql.Rows, n *Notification) error {
		return rows.Scan(&n.ID, &n.TaskID, &n.TaskName, &n.Export.ID, &n.Status, &n.Cause, &n.Errors, &n.Unread,
			asTime{&n.CreatedAt}, &n.Warning)
	}, `SELECT n.id, t.id, t.name, ifnull(export_id, 0), n.status, n.cause, n.errors, unread, n.created_at, warning`+
		ownNotifications+`ORDER BY n.id DESC LIMIT ?3`, w.ID, userID, limit)
	if err != nil {
		return nil, err
	}
	kept := list[:0]
	for _, n := range list {
		if n.Export.ID != 0 {
			if n.Export, err = w.Export(ctx, n.Export.ID); errors.Is(err, eval.ErrNotFound) {
				continue // its task has just been deleted
			} else if err != nil {
				return nil, err
			}
		}
		kept = append(kept, n)
	}
	return kept, nil
}

// Bell is what the bell icon in a person's top bar shows while its list is closed.
type Bell struct {
	Unread int
	// Latest is the id of the newest unread entry, or 0.
	Latest int64
	// Expecting says that more entries will come: a task is active, or an export of the person's is preparing.
	Expecting bool
}

// Bell returns the state of a person's bell.
func (w Workspace) Bell(ctx context.Context, userID int64) (Bell, error) {
	return one(ctx, w.db.read, func(rows *sql.Rows, b *Bell) error { return rows.Scan(&b.Unread, &b.Latest, &b.Expecting) }, `
		SELECT count(*), ifnull(max(n.id), 0),
			EXISTS (SELECT 1 FROM tasks WHERE status IN ('queued', 'running') AND +workspace_id = ?1 AND NOT deleted)
			OR EXISTS (SELECT 1 FROM exports AS e CROSS JOIN tasks ON tasks.id = task_id
				WHERE e.status = 'preparing' AND user_id = ?2 AND workspace_id = ?1 AND NOT deleted)`+
		ownNotifications+`AND unread`, w.ID, userID)
}

// MarkRead marks a person's entries as read, from the id first to the id last.
func (w Workspace) MarkRead(ctx context.Context, userID, first, last int64) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE notifications SET unread = 0
		WHERE id IN (SELECT n.id`+ownNotifications+`AND unread AND n.id BETWEEN ?3 AND ?4)`, w.ID, userID, first, last)
	return err
}

// MarkExportRead marks an export's entry as read, if it is that person's.
func (w Workspace) MarkExportRead(ctx context.Context, userID, exportID int64) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE notifications SET unread = 0
		WHERE id IN (SELECT n.id`+ownNotifications+`AND unread AND export_id = ?3)`, w.ID, userID, exportID)
	return err
}

// ForgetNotifications deletes the entries from before a time, and their exports, in every workspace.
func (db *DB) ForgetNotifications(ctx context.Context, before time.Time) error {
	err := db.inSteps(ctx, `DELETE FROM exports WHERE id IN (SELECT id FROM exports WHERE finished_at < ? LIMIT 500)`,
		before.UnixMilli())
	if err != nil {
		return err
	}
	return db.inSteps(ctx, `DELETE FROM notifications WHERE id IN (
		SELECT id FROM notifications WHERE created_at < ? AND export_id IS NULL LIMIT 500)`, before.UnixMilli())
}
