package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// Queues lists the task's blind reviews, oldest first.
func (r *Results) Queues(ctx context.Context) ([]eval.Queue, error) {
	return all(ctx, r.db.read, func(rows *sql.Rows, q *eval.Queue) error {
		return rows.Scan(&q.ID, &q.Metric, &q.Reviewers, asTime{&q.CreatedAt}, asJSON{&q.Positions})
	}, `SELECT id, metric, reviewers, created_at, positions FROM queues WHERE task_id = ? ORDER BY id`, r.task.ID)
}
