package store

import (
	"context"
	"database/sql"
	"strings"
	"time"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/text"
)

// How many days a read-only link lasts unless another time is asked for, and at most.
const (
	DefaultLinkDays = 7
	MaxLinkDays     = 365
)

// maxReportLinks is how many open links one report can have.
const maxReportLinks = 100

// LinkTerms is what an analyst chooses for a read-only link.
type LinkTerms struct {
	// Note reminds the analysts whom the link is for. Its readers do not see it.
	Note  string     `json:"note"`
	Days  int        `json:"days"`
	Shown eval.Shown `json:"shows"`
}

func (t LinkTerms) check() error {
	var problems eval.Problems
	if t.Days < 1 || t.Days > MaxLinkDays {
		problems.Add("days", "A link lasts from 1 to %d days.", MaxLinkDays)
	}
	if utf8.RuneCountInString(t.Note) > eval.MaxNameLength {
		problems.Add("note", "Shorten this to %d characters.", eval.MaxNameLength)
	}
	return problems.Err()
}

// ReportLink lets anyone who has its code read one task's report.
type ReportLink struct {
	ID, WorkspaceID, TaskID int64
	Note, Issuer            string
	Shown                   eval.Shown
	CreatedAt, ExpiresAt    time.Time
}

// reportLinkIsValid holds while a link has not expired, and its issuer could still issue it. It takes the present time.
const reportLinkIsValid = `(report_links.expires_at > ? AND EXISTS (
	SELECT 1 FROM members AS own JOIN users AS issuer ON issuer.id = own.user_id WHERE issuer.id = issuer_id
		AND own.workspace_id = report_links.workspace_id AND own.role IN ('analyst', 'admin') AND NOT issuer.disabled))`

const selectReportLinks = `SELECT report_links.id, report_links.workspace_id, task_id, note, users.name, shown,
		report_links.created_at, expires_at
	FROM report_links JOIN users ON users.id = issuer_id JOIN tasks ON tasks.id = task_id
	WHERE NOT tasks.deleted AND ` + reportLinkIsValid

func scanReportLink(rows *sql.Rows, l *ReportLink) error {
	return rows.Scan(&l.ID, &l.WorkspaceID, &l.TaskID, &l.Note, &l.Issuer, asJSON{&l.Shown}, asTime{&l.CreatedAt}, asTime{&l.ExpiresAt})
}

// CreateReportLink returns a new link and its code, which cannot be read again.
func (r *Results) CreateReportLink(ctx context.Context, issuerID int64, terms LinkTerms) (link ReportLink, code string, err error) {
	terms.Note = strings.TrimSpace(terms.Note)
	if err := terms.check(); err != nil {
		return link, "", err
	}
	code, hash := newCredential("")
	err = r.db.transact(ctx, func(tx *sql.Tx) error {
		if err := deleteInvalidLinks(ctx, tx); err != nil {
			return err
		}
		open, err := one(ctx, tx, value[int], `SELECT count(*) FROM report_links WHERE task_id = ?`, r.task.ID)
		if err != nil {
			return err
		} else if open >= maxReportLinks {
			return eval.Conflict(text.New("A report can have %d links at a time. Revoke one first.", maxReportLinks))
		}
		made := now()
		err = change(ctx, tx, `INSERT INTO report_links (hash, workspace_id, task_id, issuer_id, note, shown, created_at, expires_at)
			SELECT ?, workspace_id, id, ?, ?, ?, ?, ? FROM tasks WHERE id = ? AND NOT deleted`,
			hash, issuerID, terms.Note, asJSON{terms.Shown}, made, made+int64(terms.Days)*(24*time.Hour).Milliseconds(), r.task.ID)
		if err == nil {
			link, err = one(ctx, tx, scanReportLink, selectReportLinks+` AND hash = ?`, made, hash)
		}
		return err
	})
	return link, code, err
}

// ReportLinks lists the task's open links, newest first.
func (r *Results) ReportLinks(ctx context.Context) ([]ReportLink, error) {
	return all(ctx, r.db.read, scanReportLink, selectReportLinks+` AND task_id = ? ORDER BY report_links.id DESC`, now(), r.task.ID)
}

// RevokeReportLink voids one of the task's links.
func (r *Results) RevokeReportLink(ctx context.Context, id int64) error {
	return change(ctx, r.db.write, `DELETE FROM report_links WHERE task_id = ? AND id = ?`, r.task.ID, id)
}

// ReportLink returns the open link that has that code.
func (db *DB) ReportLink(ctx context.Context, code string) (ReportLink, error) {
	return one(ctx, db.read, scanReportLink, selectReportLinks+` AND hash = ?`, now(), digest(code))
}

// UnderBlindReview reports whether the task shows the sample of any blind review that has rows left for someone.
func (r *Results) UnderBlindReview(ctx context.Context) (bool, error) {
	// No person has the id 0, so every row that lacks a review is left for them.
	samples, err := r.samplesShown(ctx, 0, ` AND `+rowsLeft+` > 0`)
	return len(samples) > 0, err
}

// SealFinishedReviews makes final every score in the finished blind reviews whose sample the task shows. A reviewer
// can otherwise still change their last row, and an unknown reader could be any of them.
func (r *Results) SealFinishedReviews(ctx context.Context) error {
	samples, err := r.samplesShown(ctx, 0, ` AND `+rowsLeft+` = 0 AND EXISTS (SELECT 1 FROM turns AS own
		WHERE own.queue_id = queues.id AND own.user_id NOT IN (SELECT user_id FROM unblinded WHERE queue_id = queues.id))`)
	for queueID := range samples {
		if err == nil {
			_, err = r.db.write.ExecContext(ctx,
				`INSERT OR IGNORE INTO unblinded (queue_id, user_id) SELECT queue_id, user_id FROM turns WHERE queue_id = ?`, queueID)
		}
	}
	return err
}
