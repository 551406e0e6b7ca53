package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"
)

// Job is an entry in the queue of background work. There is at most one for each Kind and Subject.
type Job struct {
	Kind string
	// Subject is the id of what the job works on, or 0 if its kind has only one job.
	Subject int64
	// Details describes a subject that is in no table.
	Details json.RawMessage
	// Size is how many outputs the job goes through, where that is known. Small jobs need not wait behind big ones.
	Size int
	// RunAt is when the job is due. Left zero, it is due at once.
	RunAt time.Time
	// Restarts counts the times that the server has started while the job was due.
	Restarts int
	// requests counts the times that the job has been added, which shows whether it was added again while it ran.
	requests int64
}

// AddJobs puts jobs on the queue. One that is there already keeps the earlier of its two times,
// and if it is running it will run once more.
func (db *DB) AddJobs(ctx context.Context, jobs ...Job) error {
	return db.transact(ctx, func(tx *sql.Tx) error {
		for _, job := range jobs {
			if err := addJob(ctx, tx, job); err != nil {
				return err
			}
		}
		return nil
	})
}

// addJob is for the transaction that makes a job necessary, so that a crash cannot keep the one without the other.
func addJob(ctx context.Context, tx *sql.Tx, job Job) error {
	return change(ctx, tx, `INSERT INTO jobs (kind, subject, details, size, run_at) VALUES (?, ?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET details = excluded.details, size = excluded.size,
			run_at = min(run_at, excluded.run_at), requests = requests + 1, restarts = 0`,
		job.Kind, job.Subject, asJSON{job.Details}, job.Size, max(job.RunAt.UnixMilli(), now()))
}

// Jobs lists the queue, earliest first.
func (db *DB) Jobs(ctx context.Context) ([]Job, error) {
	return all(ctx, db.read, func(rows *sql.Rows, j *Job) error {
		return rows.Scan(&j.Kind, &j.Subject, asJSON{&j.Details}, &j.Size, asTime{&j.RunAt}, &j.Restarts, &j.requests)
	}, `SELECT kind, subject, details, size, run_at, restarts, requests FROM jobs ORDER BY run_at, rowid`)
}

// EndJob takes a job that has run off the queue or, unless next is zero, makes it due again then.
// A job that has been added again since it was listed stays as it is.
func (db *DB) EndJob(ctx context.Context, job Job, next time.Time) (err error) {
	const unchanged = ` WHERE kind = ?1 AND subject = ?2 AND requests = ?3`
	if next.IsZero() {
		_, err = db.write.ExecContext(ctx, `DELETE FROM jobs`+unchanged, job.Kind, job.Subject, job.requests)
	} else {
		_, err = db.write.ExecContext(ctx, `UPDATE jobs SET run_at = ?4, restarts = 0`+unchanged,
			job.Kind, job.Subject, job.requests, next.UnixMilli())
	}
	return err
}

// RemoveJob takes a job off the queue, if it is there.
func (db *DB) RemoveJob(ctx context.Context, kind string, subject int64) error {
	_, err := db.write.ExecContext(ctx, `DELETE FROM jobs WHERE kind = ? AND subject = ?`, kind, subject)
	return err
}

// CountRestart adds one to the Restarts of every job that is due. Only the scheduler's owner may call it.
func (db *DB) CountRestart(ctx context.Context) error {
	_, err := db.write.ExecContext(ctx, `UPDATE jobs SET restarts = restarts + 1 WHERE run_at <= ?`, now())
	return err
}
