package call

import (
	"context"
	"time"

	"assay/eval"
)

const (
	// maxSpoolBytes is how much of one reply may wait on disk. The server has to wait with the rest.
	maxSpoolBytes = 2 * eval.MaxReplyBytes
	// quietAfter is the silence after which a stream may be complete, since some servers never close one.
	quietAfter = time.Second
)

// room is an attempt's use of its row's share of memory.
type room struct {
	rowMemory *rowMemory
	// call is the context of the call, which the attempt's time limit does not end.
	call context.Context
	// spool is set once the reply has proved large, and taken is the room that it got.
	spool *spool
	taken int
}

// hold is told how many bytes of the reply are in memory. When that first passes smallReply, it sends the rest of the
// reply to disk and waits for room. Room is asked for only once the server is done, so a slow one holds up nobody.
func (a *Attempt) hold(size int) (err error) {
	if size <= smallReply || a.room.rowMemory == nil || a.room.spool != nil {
		return nil
	}
	s, err := newSpool(a.ctx, a.body.Reader, a.room.rowMemory.memory.dir)
	if err != nil {
		return err
	}
	a.room.spool, a.body.Reader = s, s
	quiet := time.NewTimer(quietAfter)
	defer quiet.Stop()
	for silent := false; !silent && s.receiving(); quiet.Reset(quietAfter) {
		select {
		case piece, ok := <-s.incoming:
			if err := s.store(piece, ok); err != nil {
				return err
			}
		case <-quiet.C:
			silent = true
		}
	}
	return a.awaitRoom(size)
}

// awaitRoom goes on taking in the reply while it waits.
func (a *Attempt) awaitRoom(held int) error {
	s, limiter := a.room.spool, a.call.limiter
	limiter.park(1)
	defer limiter.park(-1)
	var pausedAt time.Time
	for {
		need := eval.MaxReplyBytes
		if s.ended {
			need = min(need, held+s.size)
		}
		incoming := s.incoming
		if !s.receiving() {
			// The server is done, or is kept waiting: this time is not its own.
			if incoming = nil; pausedAt.IsZero() && a.timer.Stop() {
				pausedAt = time.Now()
			}
		}
		later := a.room.rowMemory.take(need)
		if later == nil {
			if a.room.taken = need; !pausedAt.IsZero() && !s.ended {
				s.stalled = time.Since(pausedAt)
				a.timer.Reset(a.timeLimit() - pausedAt.Sub(a.started))
			}
			return nil
		}
		// A row that has just got room may have a call in this limiter's queue.
		limiter.park(0)
		select {
		case <-later:
		case piece, ok := <-incoming:
			if err := s.store(piece, ok); err != nil {
				return err
			}
		case <-a.room.call.Done():
			return a.room.call.Err()
		}
	}
}

// close removes the spool, and gives back the room that the row does not go on using.
func (r *room) close(kept int) {
	if r.spool != nil {
		r.spool.remove()
		r.rowMemory.giveBack(max(r.taken-kept, 0))
	}
}
