package store

import (
	"context"
	cryptorand "crypto/rand"
	"database/sql"
	"math/rand/v2"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// The limits on a blind review.
const (
	MaxQueueRows = 5000
	MaxReviewers = 10
)

const selectQueues = `SELECT id, metric, reviewers, created_at, positions, closed_at IS NOT NULL
	FROM queues WHERE task_id = ? `

func scanQueue(rows *sql.Rows, q *eval.Queue) error {
	return rows.Scan(&q.ID, &q.Metric, &q.Reviewers, asTime{&q.CreatedAt}, asJSON{&q.Positions}, &q.Closed)
}

// ownQueues lists the task's blind reviews, oldest first.
func (r *Results) ownQueues(ctx context.Context) ([]eval.Queue, error) {
	return all(ctx, r.db.read, scanQueue, selectQueues+`ORDER BY id`, r.task.ID)
}

// Queue returns one of the task's blind reviews.
func (r *Results) Queue(ctx context.Context, id int64) (eval.Queue, error) {
	return one(ctx, r.db.read, scanQueue, selectQueues+`AND id = ?`, r.task.ID, id)
}

// CreateQueue starts a blind review of a random sample of the rows that have an output.
func (r *Results) CreateQueue(ctx context.Context, metric string, rows, reviewers int) (eval.Queue, error) {
	if !r.task.Progress.Finished() {
		return eval.Queue{}, eval.Conflict(text.New("A blind review samples the whole task. Let the task finish first."))
	}
	var problems eval.Problems
	index := r.frozen.MetricIndex(metric)
	if index < 0 {
		problems.Add("metric", "Choose one of the task's metrics.")
	}
	positions, err := r.reviewableRows(ctx, max(index, 0))
	if err != nil {
		return eval.Queue{}, err
	}
	if most := min(len(positions), MaxQueueRows); most == 0 {
		problems.Add("rows", "No row of this task has an output to review.")
	} else if rows < 1 || rows > most {
		problems.Add("rows", "Enter a number of rows from 1 to %d.", most)
	}
	if reviewers < 1 || reviewers > MaxReviewers {
		problems.Add("reviewers", "Enter a number of reviewers from 1 to %d.", MaxReviewers)
	}
	if problems != nil {
		return eval.Queue{}, problems
	}
	// Withholding the sample needs the keys. Made now, they keep no reviewer's page waiting.
	if _, err := r.RowKeys(ctx); err != nil {
		return eval.Queue{}, err
	}
	rand.Shuffle(len(positions), func(i, j int) { positions[i], positions[j] = positions[j], positions[i] })
	id, err := one(ctx, r.db.write, value[int64], `
		INSERT INTO queues (task_id, metric, reviewers, created_at, secret, positions)
		SELECT id, ?, ?, ?, ?, ? FROM tasks WHERE id = ? AND NOT deleted RETURNING id`,
		metric, reviewers, now(), cryptorand.Text(), asJSON{positions[:rows]}, r.task.ID)
	if err == nil {
		err = r.db.In(r.task.WorkspaceID).recordSamples(ctx, r.task.ID)
	}
	if err != nil {
		return eval.Queue{}, err
	}
	return r.Queue(ctx, id)
}

func (r *Results) reviewableRows(ctx context.Context, metric int) ([]int, error) {
	measures, err := r.Measures(ctx)
	if err != nil {
		return nil, err
	}
	var positions []int
	for position := range r.frozen.Rows {
		if slices.ContainsFunc(measures, func(own []eval.Measure) bool { return own[position].Reviewable(metric) }) {
			positions = append(positions, position)
		}
	}
	return positions, nil
}

// CloseQueue ends a blind review for good, and keeps its scores. Closing it again changes nothing.
func (r *Results) CloseQueue(ctx context.Context, id int64) error {
	return change(ctx, r.db.write,
		`UPDATE queues SET closed_at = ifnull(closed_at, ?) WHERE task_id = ? AND id = ?`, now(), r.task.ID, id)
}

// DeleteQueue removes a blind review in which nobody has scored anything.
func (r *Results) DeleteQueue(ctx context.Context, id int64) error {
	return r.db.transact(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, `DELETE FROM queues WHERE task_id = ? AND id = ?`, r.task.ID, id); err != nil {
			return err
		}
		used, err := r.queueUsed(ctx, tx, id)
		if err == nil && used {
			return eval.Conflict(text.New("People have scored rows in this review, so it cannot be deleted. Close it instead."))
		}
		return err
	})
}

// queueUsed reports whether a blind review holds anyone's score or note.
func (r *Results) queueUsed(ctx context.Context, q querier, id int64) (bool, error) {
	return one(ctx, q, value[bool],
		`SELECT EXISTS (SELECT 1 FROM annotations WHERE task_id = ? AND queue_id = ? AND counts)`, r.task.ID, id)
}
