package llm

import (
	"slices"
	"time"
)

// next finds the ticket that has a slot to take, by its line and its place in that line.
//
// A row that holds memory may need this endpoint for its judge, while every slot is held by a reply that waits for
// that memory. Such a row borrows one of their slots, which the server is not working on.
func (g *gate) next() (line, place int, found bool) {
	if g.held < g.slots() {
		return 0, 0, len(g.lines) > 0
	}
	if g.held-g.parked < g.slots() {
		for i, l := range g.lines {
			if j := slices.IndexFunc(l.tickets, func(t *ticket) bool { return t.share.holdsRoom() }); j >= 0 {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// park changes the count of slots that can be borrowed, and admits whoever can take one.
func (g *gate) park(change int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.parked += change
	g.dispatch(time.Now())
}
