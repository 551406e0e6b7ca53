package store

import (
	"context"
	"database/sql"
)

// HeldReply is what Change.HeldReply stored for a result that has no output yet.
type HeldReply struct {
	Position, Variant, Repeat int
	Reply                     []byte
}

// HeldReplies returns the task's replies that have not become outputs.
func (r *Results) HeldReplies(ctx context.Context) ([]HeldReply, error) {
	return all(ctx, r.db.read, func(rows *sql.Rows, held *HeldReply) error {
		return rows.Scan(&held.Repeat, &held.Position, &held.Variant, &held.Reply)
	}, `SELECT key, (h.id - (value ->> 0)) / ?2, h.id % ?2, reply
		FROM json_each(?1) CROSS JOIN held_replies AS h ON h.id >= value ->> 0 AND h.id < value ->> 1`,
		asJSON{resultRanges(r.task.ID, r.frozen.RepeatCount())}, idsPerRow)
}
