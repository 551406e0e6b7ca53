package store

import (
	"context"
	cryptorand "crypto/rand"
	"database/sql"
	"math/rand/v2"
	"slices"

	"assay/eval"
)

// The limits on a blind review.
const (
	MaxQueueRows = 5000
	MaxReviewers = 10
)

const selectQueues = `SELECT id, metric, reviewers, created_at, positions FROM queues WHERE task_id = ? `

func scanQueue(rows *sql.Rows, q *eval.Queue) error {
	return rows.Scan(&q.ID, &q.Metric, &q.Reviewers, asTime{&q.CreatedAt}, asJSON{&q.Positions})
}

// Queues lists the task's blind reviews, oldest first.
func (r *Results) Queues(ctx context.Context) ([]eval.Queue, error) {
	return all(ctx, r.db.read, scanQueue, selectQueues+`ORDER BY id`, r.task.ID)
}

// Queue returns one of the task's blind reviews.
func (r *Results) Queue(ctx context.Context, id int64) (eval.Queue, error) {
	return one(ctx, r.db.read, scanQueue, selectQueues+`AND id = ?`, r.task.ID, id)
}

// CreateQueue starts a blind review of a random sample of the rows that have an output.
func (r *Results) CreateQueue(ctx context.Context, metric string, rows, reviewers int) (eval.Queue, error) {
	if !r.task.Progress.Finished() {
		return eval.Queue{}, eval.Conflict("A blind review samples the whole task. Let the task finish first.")
	}
	positions, err := r.answeredRows(ctx)
	if err != nil {
		return eval.Queue{}, err
	}
	var problems eval.Problems
	if r.frozen.MetricIndex(metric) < 0 {
		problems.Add("metric", "Choose one of the task's metrics.")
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
	rand.Shuffle(len(positions), func(i, j int) { positions[i], positions[j] = positions[j], positions[i] })
	id, err := one(ctx, r.db.write, value[int64], `
		INSERT INTO queues (task_id, metric, reviewers, created_at, secret, positions)
		SELECT id, ?, ?, ?, ?, ? FROM tasks WHERE id = ? AND NOT deleted RETURNING id`,
		metric, reviewers, now(), cryptorand.Text(), asJSON{positions[:rows]}, r.task.ID)
	if err != nil {
		return eval.Queue{}, err
	}
	return r.Queue(ctx, id)
}

func (r *Results) answeredRows(ctx context.Context) ([]int, error) {
	measures, err := r.Measures(ctx)
	if err != nil {
		return nil, err
	}
	var positions []int
	for position := range r.frozen.Rows {
		if slices.ContainsFunc(measures, func(own []eval.Measure) bool { return own[position].Is(eval.Answered) }) {
			positions = append(positions, position)
		}
	}
	return positions, nil
}

// DeleteQueue removes a blind review in which nobody has scored anything.
func (r *Results) DeleteQueue(ctx context.Context, id int64) error {
	return r.db.transact(ctx, func(tx *sql.Tx) error {
		if err := change(ctx, tx, `DELETE FROM queues WHERE task_id = ? AND id = ?`, r.task.ID, id); err != nil {
			return err
		}
		used, err := one(ctx, tx, value[bool],
			`SELECT EXISTS (SELECT 1 FROM annotations WHERE task_id = ? AND queue_id = ? AND counts)`, r.task.ID, id)
		if err == nil && used {
			return eval.Conflict("People have scored rows in this review, so it stays.")
		}
		return err
	})
}

// QueueProgress is how far a blind review has come. A review is one person's scores for all of one row's outputs.
type QueueProgress struct {
	// Done counts the reviews given, up to as many on each row as it needs, and Total those needed.
	Done, Total int
	// Mine counts one person's reviews, and Left the rows that still need one and lack theirs.
	Mine, Left int
}

// QueueProgress counts a blind review's work, as one person sees it.
func (r *Results) QueueProgress(ctx context.Context, q eval.Queue, userID int64) (QueueProgress, error) {
	return one(ctx, r.db.read, func(rows *sql.Rows, p *QueueProgress) error {
		var closed int
		err := rows.Scan(&p.Done, &p.Mine, &closed)
		p.Total, p.Left = len(q.Positions)*q.Reviewers, len(q.Positions)-closed
		return err
	}, `SELECT ifnull(sum(min(reviews, ?3)), 0), ifnull(sum(mine), 0), ifnull(sum(mine OR reviews >= ?3), 0)
		FROM (SELECT count(*) AS reviews, max(user_id = ?2) AS mine FROM turns WHERE queue_id = ?1 AND done GROUP BY item)`,
		q.ID, userID, q.Reviewers)
}
