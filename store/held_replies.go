package store

import (
	"context"
	"database/sql"
)

// HeldReply is what Change.HeldReply stored for a result that has no output yet.
type HeldReply struct {
	Position, Variant int
	Reply             []byte
}

// HeldReplies returns the task's replies that have not become outputs.
func (r *Results) HeldReplies(ctx context.Context) ([]HeldReply, error) {
	return all(ctx, r.db.read, func(rows *sql.Rows, held *HeldReply) error {
		return rows.Scan(&held.Position, &held.Variant, &held.Reply)
	}, `SELECT (id - ?1) / ?3, (id - ?1) % ?3, reply FROM held_replies WHERE id >= ?1 AND id < ?1 + ?2`,
		r.resultID(0, 0), idsPerTask, idsPerRow)
}
