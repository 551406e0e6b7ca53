package store

import (
	"context"
	"database/sql"

	"assay/eval"
)

// sharingOutputs selects task ?1 and every task that re-scores join it to. They hold the same output at each position.
const sharingOutputs = `WITH RECURSIVE
	rescores AS MATERIALIZED (SELECT id, source_id FROM tasks WHERE source_id IS NOT NULL),
	related (id) AS (
		SELECT ?1
		UNION SELECT rescores.id FROM related JOIN rescores ON source_id = related.id
		UNION SELECT source_id FROM related JOIN rescores USING (id))
	SELECT id FROM related`

// WithheldRows returns the positions that a person must not look up: the whole sample of each blind review of these
// outputs in which a row is left for them. Rows that they have scored are among them, since they can still go back.
func (r *Results) WithheldRows(ctx context.Context, userID int64) (map[int]bool, error) {
	withheld := map[int]bool{}
	err := each(ctx, r.db.read, func(rows *sql.Rows) error {
		var positions []int
		err := rows.Scan(asJSON{&positions})
		for _, position := range positions {
			withheld[position] = true
		}
		return err
	}, `SELECT positions FROM queues JOIN tasks ON tasks.id = task_id
		WHERE task_id IN (`+sharingOutputs+`) AND NOT deleted AND json_array_length(positions) > (
			SELECT count(*) FROM (SELECT count(*) AS reviews, max(user_id = ?2) AS mine
				FROM turns WHERE queue_id = queues.id AND done GROUP BY item)
			WHERE mine OR reviews >= reviewers)`, r.task.ID, userID)
	return withheld, err
}

// stillBlind refuses to change a score once its author has finished, and so may have looked up the machine's.
// Their last row stays open, so that the keystroke that ended the review can be undone.
func (r *Results) stillBlind(ctx context.Context, t Turn) error {
	settled, err := one(ctx, r.db.read, value[bool], `SELECT done AND EXISTS (
			SELECT 1 FROM turns AS later WHERE later.queue_id = ?1 AND later.user_id = ?2
			AND (later.served_at, later.item) > (turns.served_at, turns.item))
		FROM turns WHERE queue_id = ?1 AND user_id = ?2 AND item = ?3`, t.Queue.ID, t.UserID, t.Item)
	if err != nil || !settled {
		return err
	}
	withheld, err := r.WithheldRows(ctx, t.UserID)
	if err == nil && !withheld[t.Position()] {
		return eval.Conflict("You have finished this review, so its scores are final. Correct the row in the grid instead.")
	}
	return err
}
