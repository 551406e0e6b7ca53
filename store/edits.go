package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/text"
)

// RecordKind is a kind of record that several people can edit.
type RecordKind string

// The kinds of editable records. The ID of guidelines or a schedule is the task's, and that of a role is the member's.
const (
	DraftRecord         RecordKind = "draft"
	DocumentRecord      RecordKind = "document"
	ModelRecord         RecordKind = "model"
	ApplicationRecord   RecordKind = "application"
	KnowledgeBaseRecord RecordKind = "knowledge base"
	GuidelinesRecord    RecordKind = "guidelines"
	WorkspaceRecord     RecordKind = "workspace"
	RoleRecord          RecordKind = "role"
	ScheduleRecord      RecordKind = "schedule"
	WebhookRecord       RecordKind = "webhook"
)

// ErrStale refuses a save that would overwrite a change which its author has not seen.
var ErrStale = eval.Conflict(text.New("Someone else has just saved a change to this, so nothing was done. " +
	"Look at it as it is now, then try again."))

// Edit says who is saving a record, and what they had seen of it. The zero Edit overwrites any revision.
type Edit struct {
	UserID int64
	// Seen is the revision that the author started from.
	Seen *int64
	// Form is a random name that a form gets when it is opened. Its own earlier save never makes it stale.
	Form string
}

// LastSave is the latest save of a record. It is zero for a record that has never been edited.
type LastSave struct {
	Revision int64
	// By is the person's name, if it is known.
	By   string
	At   time.Time
	form string
}

// Missed reports whether the edit's author has not seen a save.
func (e Edit) Missed(last LastSave) bool {
	return e.Seen != nil && *e.Seen != last.Revision && (e.Form == "" || e.Form != last.form)
}

// Editing returns the workspace in which saving an existing record fails with ErrStale if the edit has missed a save.
func (w Workspace) Editing(edit Edit) Workspace {
	w.edit = edit
	return w
}

// LastSave returns a record's latest save. Call it before reading the record itself: a save that comes between
// the two is then taken as unseen, and never as seen.
func (w Workspace) LastSave(ctx context.Context, kind RecordKind, id int64) (LastSave, error) {
	return w.lastSave(ctx, w.db.read, kind, id)
}

// Revisions returns, by ID, the revision of each record of a kind that has been edited.
func (w Workspace) Revisions(ctx context.Context, kind RecordKind) (map[int64]int64, error) {
	revisions := map[int64]int64{}
	return revisions, each(ctx, w.db.read, func(rows *sql.Rows) error {
		var id, revision int64
		err := rows.Scan(&id, &revision)
		revisions[id] = revision
		return err
	}, `SELECT record_id, revision FROM edits WHERE workspace_id = ? AND kind = ?`, w.ID, kind)
}

func (w Workspace) lastSave(ctx context.Context, q querier, kind RecordKind, id int64) (LastSave, error) {
	last, err := one(ctx, q, func(rows *sql.Rows, l *LastSave) error {
		return rows.Scan(&l.Revision, &l.By, asTime{&l.At}, &l.form)
	}, `SELECT revision, ifnull(name, ''), saved_at, form FROM edits LEFT JOIN users ON users.id = user_id
		WHERE workspace_id = ? AND kind = ? AND record_id = ?`, w.ID, kind, id)
	if errors.Is(err, eval.ErrNotFound) {
		return LastSave{}, nil
	}
	return last, err
}

// recordEdit counts a save of a record, or refuses it with ErrStale.
// Every transaction that stores a person's change to an existing record calls it.
func (w Workspace) recordEdit(ctx context.Context, tx *sql.Tx, kind RecordKind, id int64) error {
	last, err := w.lastSave(ctx, tx, kind, id)
	if err != nil {
		return err
	}
	if w.edit.Missed(last) {
		return ErrStale
	}
	return change(ctx, tx, `INSERT OR REPLACE INTO edits (workspace_id, kind, record_id, revision, form, user_id, saved_at)
		SELECT id, ?, ?, ?, ?, nullif(?, 0), ? FROM workspaces WHERE id = ?`,
		kind, id, last.Revision+1, w.edit.Form, w.edit.UserID, now(), w.ID)
}
