package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// WritingJob is the kind of job that writes questions. Its subject is an eval.Writing.
const WritingJob = "writing"

const selectWritings = `SELECT id, workspace_id, coalesce(base_id, 0), version_id, request, writer, status, cause, usage, set_id, created_at,
	(SELECT count(*) FROM written_questions WHERE writing_id = id AND state NOT IN ('unchecked', 'rejected')),
	(SELECT count(*) FROM written_questions WHERE writing_id = id AND state = 'rejected'),
	status = 'suspended' AND cause = '' AND EXISTS (SELECT 1 FROM jobs WHERE kind = '` + WritingJob + `' AND subject = writings.id)
	FROM writings `

func scanWriting(rows *sql.Rows, w *eval.Writing) error {
	return rows.Scan(&w.ID, &w.WorkspaceID, &w.BaseID, &w.Version, asJSON{&w.WritingRequest}, asJSON{&w.Writer}, &w.Status,
		&w.Cause.Message, asJSON{&w.Usage}, &w.SetID, asTime{&w.CreatedAt}, &w.Written, &w.Rejected, &w.Stopping)
}

// Writing returns a writing of any workspace, for its job.
func (db *DB) Writing(ctx context.Context, id int64) (eval.Writing, error) {
	return one(ctx, db.read, scanWriting, selectWritings+`WHERE id = ?`, id)
}

// Writing returns a writing.
func (w Workspace) Writing(ctx context.Context, id int64) (eval.Writing, error) {
	return one(ctx, w.db.read, scanWriting, selectWritings+`WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// Writings lists a knowledge base's writings, newest first. A baseID of 0 lists those of folders.
func (w Workspace) Writings(ctx context.Context, baseID int64) ([]eval.Writing, error) {
	return all(ctx, w.db.read, scanWriting, selectWritings+`WHERE workspace_id = ? AND base_id IS nullif(?, 0) ORDER BY id DESC`, w.ID, baseID)
}

// StartWriting queues a writing: a new one if its ID is 0, or else that one again, with its request and model.
func (w Workspace) StartWriting(ctx context.Context, writing eval.Writing) (id int64, err error) {
	err = w.db.transact(ctx, func(tx *sql.Tx) error {
		id, err = one(ctx, tx, value[int64], `INSERT INTO writings
			(id, workspace_id, base_id, version_id, request, writer, status, created_at)
			VALUES (nullif(?, 0), ?, nullif(?, 0), ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET request = excluded.request, writer = excluded.writer, status = excluded.status, cause = ''
			WHERE workspace_id = excluded.workspace_id RETURNING id`,
			writing.ID, w.ID, writing.BaseID, writing.Version, asJSON{writing.WritingRequest}, asJSON{writing.Writer}, eval.Running, now())
		if err != nil {
			return err
		}
		return addJob(ctx, tx, Job{Kind: WritingJob, Subject: id})
	})
	return id, err
}

// SuspendWriting suspends a writing, if it is still running.
func (w Workspace) SuspendWriting(ctx context.Context, id int64) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE writings SET status = ? WHERE workspace_id = ? AND id = ? AND status = ?`,
		eval.Suspended, w.ID, id, eval.Running)
	return err
}

// EndWriting gives a writing the status that a run has earned, unless it has since been stopped or given another cap.
func (w Workspace) EndWriting(ctx context.Context, ran eval.Writing, status eval.Status, cause text.Message) error {
	_, err := w.db.write.ExecContext(ctx, `UPDATE writings SET status = ?, cause = ? WHERE workspace_id = ? AND id = ? AND status = ?
		AND coalesce(request -> 'cap', '{}') = json(?)`, status, cause, w.ID, ran.ID, eval.Running, asJSON{ran.Cap})
	return err
}

// DeleteWriting deletes a writing with its copies of passages. Its set stays.
func (w Workspace) DeleteWriting(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM writings WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// WrittenQuestions returns all of a writing's tries, in order.
func (w Workspace) WrittenQuestions(ctx context.Context, id int64) ([]eval.WrittenQuestion, error) {
	return all(ctx, w.db.read, func(rows *sql.Rows, q *eval.WrittenQuestion) error {
		return rows.Scan(asJSON{q}, &q.Rejection.Message)
	},
		`SELECT details, rejection FROM written_questions JOIN writings ON id = writing_id WHERE workspace_id = ? AND id = ? ORDER BY number`, w.ID, id)
}

// WritingChange is stored all or nothing, so that a reply is never kept without its cost.
type WritingChange struct {
	Questions []eval.WrittenQuestion
	Spent     eval.Usage
	// SetID, unless it is 0, becomes the writing's set.
	SetID int64
}

// SaveWriting stores a change. It is not cut short, since the change may have been paid for.
func (w Workspace) SaveWriting(id int64, c WritingChange) error {
	ctx := context.Background()
	return w.db.transact(ctx, func(tx *sql.Tx) error {
		usage, err := one(ctx, tx, func(rows *sql.Rows, u *eval.Usage) error { return rows.Scan(asJSON{u}) },
			`SELECT usage FROM writings WHERE workspace_id = ? AND id = ?`, w.ID, id)
		if err != nil {
			return err
		}
		for _, q := range c.Questions {
			err := change(ctx, tx, `INSERT OR REPLACE INTO written_questions (writing_id, number, state, rejection, details)
				VALUES (?, ?, ?, ?, ?)`, id, q.Number, q.State, q.Rejection.Message, asJSON{q})
			if err != nil {
				return err
			}
		}
		usage.Add(c.Spent)
		return change(ctx, tx, `UPDATE writings SET usage = ?, set_id = coalesce(nullif(?, 0), set_id) WHERE id = ?`, asJSON{usage}, c.SetID, id)
	})
}

// EachExtent gives the document and the size in bytes of each passage, in the order of their positions.
func (x *Index) EachExtent(ctx context.Context, visit func(document string, size int)) error {
	return each(ctx, x.w.db.read, func(rows *sql.Rows) error {
		var document string
		var size int
		err := rows.Scan(&document, &size)
		visit(document, size)
		return err
	}, `SELECT document, octet_length(text) FROM passages WHERE id >= ?1 AND id < ?1 + ?2 ORDER BY id`, x.version*idsPerVersion, x.passages)
}
