package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// ExportStatus says how far an export has come.
type ExportStatus string

// An export's statuses.
const (
	ExportPreparing ExportStatus = "preparing"
	ExportReady     ExportStatus = "ready"
	ExportFailed    ExportStatus = "failed"
)

// ExportJob is the kind of job that writes an export. Its subject is the export.
const ExportJob = "export"

// Export is a file of a task's results that someone asked for.
type Export struct {
	ID, WorkspaceID, TaskID int64
	TaskName                string
	// Outputs is the task's size: rows x variants.
	Outputs int
	Format  eval.Format
	// Language is the tag of the file's language, or "" for English.
	Language string
	Status   ExportStatus
	// Cause says in plain words why the export failed.
	Cause text.Message
	// Size is in bytes. Partial says that the task still had work left when the file was written.
	Size       int64
	Partial    bool
	FinishedAt time.Time
	// Outdated says that the task has changed since its file was written.
	Outdated bool
	// followed is the task's FollowedDigest when a file of it was last asked for.
	followed int64
}

const selectExports = `
	SELECT e.id, t.workspace_id, t.id, t.name, t.total, format, e.language, e.status, e.cause, size, partial, e.finished_at,
		e.status = 'ready' AND e.revision != t.revision, t.followed_digest
	FROM exports AS e JOIN tasks AS t ON t.id = task_id
	WHERE NOT deleted `

func scanExport(rows *sql.Rows, e *Export) error {
	return rows.Scan(&e.ID, &e.WorkspaceID, &e.TaskID, &e.TaskName, &e.Outputs, &e.Format, &e.Language, &e.Status, &e.Cause,
		&e.Size, &e.Partial, asTime{&e.FinishedAt}, &e.Outdated, &e.followed)
}

// Export returns an export of a task that has not been deleted.
func (w Workspace) Export(ctx context.Context, id int64) (Export, error) {
	e, err := one(ctx, w.db.read, scanExport, selectExports+`AND workspace_id = ? AND e.id = ?`, w.ID, id)
	if err != nil || e.Status != ExportReady || e.Outdated {
		return e, err
	}
	followed, err := w.followedDigest(ctx, e.TaskID)
	e.Outdated = followed != e.followed
	return e, err
}

func (w Workspace) followedDigest(ctx context.Context, taskID int64) (int64, error) {
	results, err := w.TaskResults(ctx, taskID)
	if err != nil {
		return 0, err
	}
	return results.FollowedDigest(ctx)
}

// Export is Workspace.Export for a job, which belongs to no workspace.
func (db *DB) Export(ctx context.Context, id int64) (Export, error) {
	return one(ctx, db.read, scanExport, selectExports+`AND e.id = ?`, id)
}

// RequestExport returns the id of a person's export of a task, and moves it to the top of their bell.
// It queues the export, unless it is ready, up to date and in the language of ctx, and usable says that its file is
// still there.
func (w Workspace) RequestExport(
	ctx context.Context, task eval.Task, userID int64, format eval.Format, usable func(Export) bool,
) (id int64, err error) {
	language := text.LanguageOf(ctx).Stored()
	followed, err := w.followedDigest(ctx, task.ID)
	if err != nil {
		return 0, err
	}
	err = w.db.transact(ctx, func(tx *sql.Tx) error {
		// An annotation in another task cannot know which tasks show it, so their revisions are raised here.
		_, err := tx.ExecContext(ctx, `UPDATE tasks SET revision = revision + 1, followed_digest = ?1
			WHERE id = ?2 AND followed_digest != ?1`, followed, task.ID)
		if err != nil {
			return err
		}
		current, err := one(ctx, tx, scanExport, selectExports+`AND workspace_id = ? AND task_id = ? AND user_id = ?
			AND format = ? AND e.status = 'ready' AND e.revision = t.revision`, w.ID, task.ID, userID, format)
		if err != nil && !errors.Is(err, eval.ErrNotFound) {
			return err
		}
		if err == nil && current.Language == language && usable(current) {
			id = current.ID
			return notifyOfExport(ctx, tx, id)
		}
		id, err = one(ctx, tx, value[int64], `
			INSERT INTO exports (task_id, user_id, format, language, status, revision)
			SELECT id, ?, ?, ?, 'preparing', revision FROM tasks WHERE workspace_id = ? AND id = ? AND NOT deleted
			ON CONFLICT DO UPDATE SET status = 'preparing', revision = excluded.revision, language = excluded.language,
				cause = '', size = 0, partial = 0, finished_at = NULL
			RETURNING id`, userID, format, language, w.ID, task.ID)
		if err == nil {
			err = addJob(ctx, tx, Job{Kind: ExportJob, Subject: id, Size: task.Progress.Total})
		}
		if err != nil {
			return err
		}
		return notifyOfExport(ctx, tx, id)
	})
	return id, err
}

// EndExport stores the Status, Cause, Size and Partial of an export that was written from that revision of its task.
// It returns eval.ErrNotFound, and leaves the export preparing, if a later revision or another language has been
// asked for since.
func (w Workspace) EndExport(ctx context.Context, e Export, revision int64) error {
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		err := change(ctx, tx, `UPDATE exports SET status = ?1, cause = ?2, size = ?3, partial = ?4, finished_at = ?5,
			revision = max(revision, ?7)
			WHERE id = ?6 AND status = 'preparing' AND language = ?9 AND (revision <= ?7 OR ?1 = 'failed')
			AND task_id IN (SELECT id FROM tasks WHERE workspace_id = ?8 AND NOT deleted)`,
			e.Status, e.Cause, e.Size, e.Partial, now(), e.ID, revision, w.ID, e.Language)
		if err != nil {
			return err
		}
		return notifyOfExport(ctx, tx, e.ID)
	})
}

// LiveExports lists, for every workspace and oldest first, the exports that are preparing or became ready after a time.
func (db *DB) LiveExports(ctx context.Context, since time.Time) ([]Export, error) {
	return all(ctx, db.read, scanExport, selectExports+`
		AND (e.status = 'preparing' OR e.status = 'ready' AND e.finished_at > ?) ORDER BY e.id`, since.UnixMilli())
}
