package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
)

// A blind score must be given before its author can see the machine's. So whatever shows a task's scores to a person
// first calls one of these: WithheldRows or Reveal for the scores of rows, and SealBlindScores for the report.

// blindReviewsOfUser picks the reviews of :workspace to which the person :user is still blind.
const blindReviewsOfUser = ` FROM queues JOIN tasks ON tasks.id = task_id
	WHERE workspace_id = :workspace AND NOT deleted AND ` + stillBlind

// WithheldRows returns the positions that a person must not be shown: those with a part of the sample of a review
// that has rows left for them. Rows that they have scored are among them, since they can still go back.
// Their part in the workspace's other reviews ends, since they are about to see those samples.
//
// A viewer can never finish a review, so nothing is withheld from one. That they saw the sample is recorded,
// in case they are given another role while the review is open.
func (r *Results) WithheldRows(ctx context.Context, userID int64) (map[int]bool, error) {
	viewer, err := one(ctx, r.db.read, value[bool],
		`SELECT count(*) FROM members WHERE user_id = ? AND workspace_id = ? AND role = ?`, userID, r.task.WorkspaceID, Viewer)
	if err != nil {
		return nil, err
	}
	if viewer {
		return nil, r.Reveal(ctx, userID)
	}
	err = r.insertSelected(ctx, userID, `INSERT INTO unblinded (queue_id, user_id)`,
		`SELECT queues.id, :user`+blindReviewsOfUser+` AND `+rowsLeft+` = 0`)
	if err != nil {
		return nil, err
	}
	samples, err := r.unseenSamples(ctx, userID)
	withheld := map[int]bool{}
	for _, positions := range samples {
		for _, position := range positions {
			withheld[position] = true
		}
	}
	return withheld, err
}

// Reveal ends a person's part in each review whose sample this task shows, so that they may see every row.
// They keep the blind scores that they have given, and can neither change one nor be served another row.
func (r *Results) Reveal(ctx context.Context, userID int64) error {
	samples, err := r.unseenSamples(ctx, userID)
	if err != nil {
		return err
	}
	for queueID := range samples {
		_, err := r.db.write.ExecContext(ctx,
			`INSERT OR IGNORE INTO unblinded (queue_id, user_id) SELECT id, ? FROM queues WHERE id = ?`, userID, queueID)
		if err != nil {
			return err
		}
	}
	return nil
}

// SealBlindScores makes final the blind scores that a person has given so far, in each review whose sample this task
// shows. They can go on reviewing: a report sets people's scores beside the machine's, but shows no row.
func (r *Results) SealBlindScores(ctx context.Context, userID int64) error {
	samples, err := r.samplesShown(ctx, userID, ` AND `+hasUnsealed)
	if err != nil {
		return err
	}
	for queueID := range samples {
		_, err := r.db.write.ExecContext(ctx, `INSERT OR REPLACE INTO sealed_scores (queue_id, user_id, last_annotation_id)
			SELECT queues.id, ?2, max(a.id) FROM queues CROSS JOIN annotations AS a
			WHERE queues.id = ?1 AND a.task_id = queues.task_id AND a.queue_id = ?1 AND a.user_id = ?2
			GROUP BY queues.id`, queueID, userID)
		if err != nil {
			return err
		}
	}
	return nil
}

// hasUnsealed holds for a review in which the person :user has given a score or a note that is not final yet.
const hasUnsealed = `EXISTS (SELECT 1 FROM turns WHERE queue_id = queues.id AND user_id = :user)
	AND EXISTS (SELECT 1 FROM annotations AS a
		WHERE a.task_id = queues.task_id AND a.queue_id = queues.id AND a.user_id = :user AND a.id > ` + lastSealed + `)`

// insertSelected inserts what a query selects. That is seldom anything, and a page should not wait for the writer
// to learn so.
func (r *Results) insertSelected(ctx context.Context, userID int64, insert, query string) error {
	args := []any{sql.Named("workspace", r.task.WorkspaceID), sql.Named("user", userID)}
	found, err := one(ctx, r.db.read, value[bool], `SELECT EXISTS (`+query+`)`, args...)
	if err == nil && found {
		_, err = r.db.write.ExecContext(ctx, insert+" "+query, args...)
	}
	return err
}

// unseenSamples returns, by review, the rows of this task that show a sample to which a person is still blind.
func (r *Results) unseenSamples(ctx context.Context, userID int64) (map[int64][]int, error) {
	return r.samplesShown(ctx, userID, "")
}

// samplesShown is unseenSamples for the reviews that meet a further SQL condition.
func (r *Results) samplesShown(ctx context.Context, userID int64, condition string) (map[int64][]int, error) {
	reviews, err := all(ctx, r.db.read, func(rows *sql.Rows, q *sampleSource) error {
		return rows.Scan(&q.queueID, &q.taskID, &q.revision)
	}, `SELECT queues.id, task_id, results_revision`+blindReviewsOfUser+condition,
		sql.Named("workspace", r.task.WorkspaceID), sql.Named("user", userID))
	if err != nil {
		return nil, err
	}
	samples := map[int64][]int{}
	for _, source := range reviews {
		positions, err := r.rowsShowing(ctx, source)
		// A review that has just been deleted has no sample.
		if err != nil && !errors.Is(err, eval.ErrNotFound) {
			return nil, err
		}
		if len(positions) > 0 {
			samples[source.queueID] = positions
		}
	}
	return samples, nil
}
