package store

import (
	"context"
	"database/sql"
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
