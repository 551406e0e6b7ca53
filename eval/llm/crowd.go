package llm

import "time"

// crowd finds how many calls at once fit on a server whose calls share one context. Such a server fails every call in
// flight when the context is full, so starting them more slowly does not help: there must be fewer of them.
type crowd struct {
	// most is how many calls may be in flight, or 0 if the context has never been full.
	most int
	// narrowed is when most was last lowered, and answered counts the calls that got through since it last changed.
	narrowed time.Time
	answered int
}

// roundsBeforeMore is how many times each allowed call must get through before one more at once is tried.
const roundsBeforeMore = 20

// record takes in the end of an attempt that began at start, while held calls were in flight.
func (c *crowd) record(start, now time.Time, held int, f *failure) {
	switch {
	case f != nil && f.crowded && !start.Before(c.narrowed):
		*c = crowd{most: max(held/2, 1), narrowed: now}
	case f == nil && c.most > 0:
		if c.answered++; c.answered >= roundsBeforeMore*c.most {
			c.most, c.answered = c.most+1, 0
		}
	}
}

// slots returns how many calls may be in flight now.
func (g *gate) slots() int {
	if g.crowd.most > 0 {
		return min(g.crowd.most, g.limits.Slots())
	}
	return g.limits.Slots()
}
