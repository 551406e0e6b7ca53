package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"assay/eval"
)

// TurnHold is how long a row is kept for a person who has opened it and not finished it.
const TurnHold = 30 * time.Minute

// NoOutput stands in a turn's slot for a variant that gave none.
const NoOutput = -1

// Turn is one row of a blind review as one person gets it.
type Turn struct {
	Queue  eval.Queue
	UserID int64
	// Item is the row's index in the queue's positions.
	Item int
	// Slots gives the variant at each place, in the order in which this person sees them, or NoOutput.
	// A variant keeps its slot even if a retry fills another while the row is open.
	Slots []int
}

// Position returns the position of the turn's row.
func (t Turn) Position() int { return t.Queue.Positions[t.Item] }

// NextTurn serves a person the row that they left unfinished, or else the first that needs another reviewer.
// It returns the row's item, or eval.ErrNotFound if there is none for them now.
func (r *Results) NextTurn(ctx context.Context, q eval.Queue, userID int64) (item int, err error) {
	ctx = context.WithoutCancel(ctx)
	err = r.db.saver.join(func(tx *sql.Tx) (err error) {
		if item, err = freeItem(ctx, tx, q, userID); err != nil {
			return err
		}
		return change(ctx, tx, `INSERT INTO turns (queue_id, item, user_id, served_at) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET served_at = ?4`, q.ID, item, userID, now())
	})
	return item, err
}

func freeItem(ctx context.Context, tx *sql.Tx, q eval.Queue, userID int64) (int, error) {
	const othersOn = `SELECT count(*) FROM turns AS other WHERE other.queue_id = ?1 AND other.item = wanted.item
		AND other.user_id != ?2 AND (other.done OR other.served_at > ?3)`
	args := []any{q.ID, userID, now() - TurnHold.Milliseconds(), q.Reviewers}
	item, err := one(ctx, tx, value[int], `SELECT item FROM turns AS wanted
		WHERE queue_id = ?1 AND user_id = ?2 AND done = 0 AND (`+othersOn+`) < ?4 ORDER BY item LIMIT 1`, args...)
	if !errors.Is(err, eval.ErrNotFound) {
		return item, err
	}
	// Rows are served in order, so those with turns are the first of the queue, without gaps.
	item, err = one(ctx, tx, value[int], `SELECT ifnull(
		(SELECT item FROM turns WHERE queue_id = ?1 GROUP BY item
			HAVING NOT max(user_id = ?2) AND sum(done OR served_at > ?3) < ?4 ORDER BY item LIMIT 1),
		(SELECT ifnull(max(item) + 1, 0) FROM turns WHERE queue_id = ?1))`, args...)
	if err == nil && item == len(q.Positions) {
		err = eval.ErrNotFound
	}
	return item, err
}

// Turn returns a row that has been served to a person, or eval.ErrNotFound.
func (r *Results) Turn(ctx context.Context, q eval.Queue, userID int64, item int) (Turn, error) {
	t := Turn{Queue: q, UserID: userID, Item: item}
	secret, err := one(ctx, r.db.read, value[string], `SELECT secret FROM turns JOIN queues ON id = queue_id
		WHERE queue_id = ? AND user_id = ? AND item = ?`, q.ID, userID, item)
	if err != nil {
		return t, err
	}
	answered, err := r.answered(ctx, t.Position())
	seed := sha256.Sum256(fmt.Appendf(nil, "%s %d %d", secret, item, userID))
	t.Slots = rand.New(rand.NewChaCha8(seed)).Perm(len(r.frozen.Variants))
	for slot, variant := range t.Slots {
		if !slices.Contains(answered, variant) {
			t.Slots[slot] = NoOutput
		}
	}
	return t, err
}

// TurnBefore returns the last item before another that has been served to a person, or -1.
func (r *Results) TurnBefore(ctx context.Context, q eval.Queue, userID int64, item int) (int, error) {
	return one(ctx, r.db.read, value[int],
		`SELECT ifnull(max(item), -1) FROM turns WHERE queue_id = ? AND user_id = ? AND item < ?`, q.ID, userID, item)
}

// EditBlind is Edit for the output that a turn shows in a slot, counted from 0. It takes the queue's score, or a note.
func (r *Results) EditBlind(ctx context.Context, t Turn, slot int, e eval.Edit) (eval.Annotation, error) {
	if slot < 0 || slot >= len(t.Slots) || t.Slots[slot] == NoOutput {
		return eval.Annotation{}, eval.ErrNotFound
	}
	if e.Field != eval.FieldScore+t.Queue.Metric && e.Field != eval.FieldNote {
		return eval.Annotation{}, eval.Invalid("field", "This review takes a score for %s, and a note.", t.Queue.Metric)
	}
	if e.Field != eval.FieldNote {
		if err := r.stillBlind(ctx, t); err != nil {
			return eval.Annotation{}, err
		}
	}
	key := eval.Annotation{Position: t.Position(), Variant: t.Slots[slot], UserID: t.UserID, QueueID: t.Queue.ID}
	outputs := slices.DeleteFunc(slices.Clone(t.Slots), func(variant int) bool { return variant == NoOutput })
	return r.edit(ctx, key, e, func(tx *sql.Tx) error {
		return change(context.Background(), tx, `UPDATE turns SET done = ?1 <= (
				SELECT count(*) FROM annotations AS a WHERE task_id = ?2 AND position = ?3 AND counts
				AND a.user_id = ?4 AND a.queue_id = ?5 AND scores != '{}')
			WHERE queue_id = ?5 AND item = ?6 AND user_id = ?4`,
			len(outputs), r.task.ID, key.Position, t.UserID, t.Queue.ID, t.Item)
	})
}
