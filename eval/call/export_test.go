package call

import "context"

// Most tests drive this package through a model's client, which imports it, so they are in package call_test.

const (
	SmallReply     = smallReply
	LargeReplyRoom = largeReplyRoom
	MaxSpoolBytes  = maxSpoolBytes
	QuietAfter     = quietAfter
	ManyCalls      = manyCalls
	ImpatientPause = impatientPause
	StuckAfter     = stuckAfter
)

func Take(ctx context.Context, bytes int)     { rowMemoryOf(ctx).take(bytes) }
func GiveBack(ctx context.Context, bytes int) { rowMemoryOf(ctx).giveBack(bytes) }
func ForgetAuthorities()                      { authorities.Store(nil) }

func (m *Memory) Used() int         { return m.used }
func (m *Memory) SetUsed(bytes int) { m.used = bytes }
func (m *Memory) Rows() int         { return len(m.rows) }

func (e *Endpoint) Load() (held, queues int) { return e.limiter.held, len(e.limiter.queues) }

var Mentions = mentions
