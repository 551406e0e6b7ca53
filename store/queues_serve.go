package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"assay/eval"
)

// TurnHold is how long a row that one person has open goes to the back of the line for everyone else.
// It is no lock: someone with no other row left gets that one too.
const TurnHold = 30 * time.Minute

// NextTurn serves a person their next row and returns its item, or eval.ErrNotFound if none is left for them.
func (r *Results) NextTurn(ctx context.Context, q eval.Queue, userID int64) (item int, err error) {
	ctx = context.WithoutCancel(ctx)
	err = r.db.saver.join(func(tx *sql.Tx) (err error) {
		if item, err = nextItem(ctx, tx, q, userID); err != nil {
			return err
		}
		// A person's rows are ordered by served_at, so it rises even within one millisecond.
		return change(ctx, tx, `INSERT INTO turns (queue_id, item, user_id, served_at)
			SELECT ?1, ?2, ?3, max(?4, ifnull(max(served_at) + 1, 0)) FROM turns WHERE queue_id = ?1 AND user_id = ?3
			ON CONFLICT DO UPDATE SET served_at = excluded.served_at, put_off = 0`, q.ID, item, userID, now())
	})
	return item, err
}

// nextItem chooses among the rows that need a review and lack this person's. In order, it prefers the row that they
// have open, one that nobody else is working on, one that they put off, and one that others have open.
func nextItem(ctx context.Context, tx *sql.Tx, q eval.Queue, userID int64) (int, error) {
	return one(ctx, tx, value[int], `WITH
		served AS (
			SELECT item, sum(done) AS reviews, sum(done OR NOT put_off AND served_at > :stale) AS taken,
				max(user_id = :user AND done) AS mine_done, max(user_id = :user AND NOT put_off) AS mine_open,
				max(iif(user_id = :user, served_at, NULL)) AS mine_at
			FROM turns WHERE queue_id = :queue GROUP BY item),
		wanted AS (
			SELECT item, mine_at, CASE
				WHEN mine_open THEN 1 WHEN mine_at IS NOT NULL THEN 3 WHEN taken < :reviewers THEN 2 ELSE 4 END AS preference
			FROM served WHERE NOT mine_done AND reviews < :reviewers
			-- Rows are first served in order, so the count of those served is the item of the next.
			UNION ALL SELECT count(*), NULL, 2 FROM served HAVING count(*) < :rows)
		SELECT item FROM wanted, queues WHERE queues.id = :queue AND `+stillBlind+`
		ORDER BY preference, mine_at, item LIMIT 1`,
		sql.Named("queue", q.ID), sql.Named("user", userID), sql.Named("stale", now()-TurnHold.Milliseconds()),
		sql.Named("reviewers", q.Reviewers), sql.Named("rows", len(q.Positions)))
}

// PutOff sends a row that a person has not finished to the end of their rows. It reports whether there was one.
func (r *Results) PutOff(ctx context.Context, q eval.Queue, userID int64, item int) (bool, error) {
	err := change(ctx, r.db.write,
		`UPDATE turns SET put_off = 1 WHERE queue_id = ? AND user_id = ? AND item = ? AND NOT done`, q.ID, userID, item)
	if errors.Is(err, eval.ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// ServedItems lists the items that a person has been served, in the order in which they last got each.
func (r *Results) ServedItems(ctx context.Context, q eval.Queue, userID int64) ([]int, error) {
	return all(ctx, r.db.read, value[int],
		`SELECT item FROM turns WHERE queue_id = ? AND user_id = ? ORDER BY served_at, item`, q.ID, userID)
}
