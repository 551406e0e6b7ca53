package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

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

// EditBlind is Edit for the output that a turn shows in a slot, counted from 0. It takes the queue's score, or a note.
// It refuses to change what is final.
func (r *Results) EditBlind(ctx context.Context, t Turn, slot int, e eval.Edit) (eval.Annotation, error) {
	if slot < 0 || slot >= len(t.Slots) || t.Slots[slot] == NoOutput {
		return eval.Annotation{}, eval.ErrNotFound
	}
	if e.Field != eval.FieldScore+t.Queue.Metric && e.Field != eval.FieldNote {
		return eval.Annotation{}, eval.Invalid("field", "This review takes a score for %s, and a note.", t.Queue.Metric)
	}
	key := eval.Annotation{Position: t.Position(), Variant: t.Slots[slot], UserID: t.UserID, QueueID: t.Queue.ID}
	outputs := slices.DeleteFunc(slices.Clone(t.Slots), func(variant int) bool { return variant == NoOutput })
	return r.edit(ctx, key, e, func(tx *sql.Tx, before eval.Annotation) error {
		ctx := context.WithoutCancel(ctx)
		if final, err := isFinal(ctx, tx, t, before); err != nil || final {
			return cmp.Or(err, error(errFinal))
		}
		return change(ctx, tx, `UPDATE turns SET edited_at = ?7, done = ?1 <= (
				SELECT count(*) FROM annotations AS a WHERE task_id = ?2 AND position = ?3 AND counts
				AND a.user_id = ?4 AND a.queue_id = ?5 AND scores != '{}')
			WHERE queue_id = ?5 AND item = ?6 AND user_id = ?4`,
			len(outputs), r.task.ID, key.Position, t.UserID, t.Queue.ID, t.Item, now())
	})
}

var errFinal = eval.Conflict(text.New("This output's score and note are final, because the review has ended for you " +
	"or you have opened the report since. Discard this change."))

// IsFinal reports whether a person's annotation of one of a turn's outputs, which may be empty, is beyond changing.
func (r *Results) IsFinal(ctx context.Context, t Turn, own eval.Annotation) (bool, error) {
	return isFinal(ctx, r.db.read, t, own)
}

// isFinal holds for someone who is no longer blind, for a sealed score, and for the rows that a person has finished,
// once none is left for them. The row that they edited last is spared, so that the keystroke that ended the review
// can be undone.
func isFinal(ctx context.Context, q querier, t Turn, own eval.Annotation) (bool, error) {
	return one(ctx, q, value[bool], `SELECT CASE
		WHEN NOT (`+stillBlind+`) OR :scored AND :annotation <= `+lastSealed+` THEN 1
		WHEN NOT own.done OR NOT EXISTS (SELECT 1 FROM turns AS later WHERE later.queue_id = :queue AND later.user_id = :user
			AND (later.edited_at, later.served_at) > (own.edited_at, own.served_at)) THEN 0
		ELSE `+rowsLeft+` = 0 END
		FROM queues JOIN turns AS own ON own.queue_id = queues.id
		WHERE queues.id = :queue AND own.user_id = :user AND own.item = :item`,
		sql.Named("queue", t.Queue.ID), sql.Named("user", t.UserID), sql.Named("item", t.Item),
		sql.Named("annotation", own.ID), sql.Named("scored", len(own.Scores) > 0))
}
