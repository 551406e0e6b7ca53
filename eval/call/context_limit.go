package call

import "time"

// contextLimit finds how many calls at once fit on a server whose calls share one context. Such a server fails every
// call in flight when the context is full, so starting them more slowly does not help: there must be fewer of them.
type contextLimit struct {
	// most is how many calls may be in flight, or 0 if the context has never been full.
	most int
	// lowered is when most was last lowered, and answered counts the calls that got through since it last changed.
	lowered  time.Time
	answered int
}

// roundsBeforeMore is how many times each allowed call must get through before one more at once is tried.
const roundsBeforeMore = 20

// record takes in the end of an attempt that began at start, while held calls were in flight.
func (c *contextLimit) record(start, now time.Time, held int, f *Failure) {
	switch {
	case f != nil && f.contextFull && !start.Before(c.lowered):
		*c = contextLimit{most: max(held/2, 1), lowered: now}
	case f == nil && c.most > 0:
		if c.answered++; c.answered >= roundsBeforeMore*c.most {
			c.most, c.answered = c.most+1, 0
		}
	}
}

// slots returns how many calls may be in flight now.
func (l *limiter) slots() int {
	if l.contextLimit.most > 0 {
		return min(l.contextLimit.most, l.limits.Slots())
	}
	return l.limits.Slots()
}
