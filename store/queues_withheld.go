package store

import (
	"context"
	"database/sql"
	"errors"

	"assay/eval"
)

// blindTo picks the reviews of :workspace to which the person :user is still blind.
const blindTo = ` FROM queues JOIN tasks ON tasks.id = task_id
	WHERE workspace_id = :workspace AND NOT deleted AND ` + stillBlind

// Unblind ends a person's part in each of the workspace's blind reviews in which no row is left for them.
// Call it before showing them any scores: they can then neither change a blind score nor be served another row.
func (w Workspace) Unblind(ctx context.Context, userID int64) error {
	const finished = `SELECT queues.id, :user` + blindTo + ` AND ` + rowsLeft + ` = 0`
	args := []any{sql.Named("workspace", w.ID), sql.Named("user", userID)}
	// There is seldom any, and a page should not wait for the writer to learn that.
	found, err := one(ctx, w.db.read, value[bool], `SELECT EXISTS (`+finished+`)`, args...)
	if err == nil && found {
		_, err = w.db.write.ExecContext(ctx, `INSERT INTO unblinded (queue_id, user_id) `+finished, args...)
	}
	return err
}

// WithheldRows returns the positions that a person must not look up: those that show a part of the sample of a
// review to which they are still blind. Rows that they have scored are among them, since they can still go back.
func (r *Results) WithheldRows(ctx context.Context, userID int64) (map[int]bool, error) {
	reviews, err := all(ctx, r.db.read, func(rows *sql.Rows, q *sampleSource) error {
		return rows.Scan(&q.queueID, &q.taskID, &q.revision)
	}, `SELECT queues.id, task_id, results_revision`+blindTo,
		sql.Named("workspace", r.task.WorkspaceID), sql.Named("user", userID))
	if err != nil {
		return nil, err
	}
	withheld := map[int]bool{}
	for _, source := range reviews {
		positions, err := r.rowsShowing(ctx, source)
		// A review that has just been deleted withholds nothing.
		if err != nil && !errors.Is(err, eval.ErrNotFound) {
			return nil, err
		}
		for _, position := range positions {
			withheld[position] = true
		}
	}
	return withheld, nil
}
