package llm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"assay/eval"
)

// How long an impatient caller waits for a retry or a pause, and for its turn.
const (
	impatientPause = 2 * time.Second
	impatientTurn  = 30 * time.Second
)

var errBusy = errors.New("busy")

// gate admits attempts to one endpoint, within its limits, taking owners in turn.
type gate struct {
	mu     sync.Mutex
	limits eval.Limits
	held   int
	// parked counts the held slots whose replies wait for memory.
	parked int
	// lines has an entry for each owner that waits, the next to be served first.
	lines []*line
	timer *time.Timer

	requests, tokens meter
	// usualOutput is a running mean of the tokens in a reply, which are charged before they are known.
	usualOutput float64
	pace        pace
	crowd       crowd
	holdup      holdup
}

type line struct {
	owner   int64
	tickets []*ticket
}

// ticket is one attempt's passage through the gate.
type ticket struct {
	tokens float64
	// retry puts the ticket at the head of its owner's line.
	retry    bool
	share    *share
	admitted time.Time
	ready    chan struct{}
}

// enter waits for a slot, which the caller then holds. It reports whether it had to wait.
func (g *gate) enter(ctx context.Context, caller *Caller, limits eval.Limits, t *ticket) (waited bool, err error) {
	g.mu.Lock()
	now := time.Now()
	g.limits = limits
	if len(g.lines) == 0 && g.held < g.slots() && g.delay(now) <= 0 {
		g.admit(now, t)
		g.mu.Unlock()
		caller.holding = g
		return false, nil
	}
	var patience <-chan time.Time
	if caller.Impatient {
		if g.pace.resume.Sub(now) > impatientPause {
			g.mu.Unlock()
			return false, errBusy
		}
		patience = time.After(impatientTurn)
	}
	g.join(caller.Owner, t)
	g.dispatch(now)
	g.mu.Unlock()

	select {
	case <-t.ready:
	case <-caller.Stop:
	case <-ctx.Done():
	case <-patience:
		err = errBusy
	}
	if err == nil {
		err = caller.interrupted(ctx)
	}
	if err != nil {
		g.withdraw(t)
		return true, err
	}
	caller.holding = g
	return true, nil
}

func (g *gate) join(owner int64, t *ticket) {
	t.ready = make(chan struct{})
	switch i := slices.IndexFunc(g.lines, func(l *line) bool { return l.owner == owner }); {
	case i < 0:
		g.lines = append(g.lines, &line{owner: owner, tickets: []*ticket{t}})
	case t.retry:
		g.lines[i].tickets = slices.Insert(g.lines[i].tickets, 0, t)
	default:
		g.lines[i].tickets = append(g.lines[i].tickets, t)
	}
}

// withdraw takes back a ticket, which may have been admitted in the meantime.
func (g *gate) withdraw(t *ticket) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !t.admitted.IsZero() {
		g.held--
	}
	g.lines = slices.DeleteFunc(g.lines, func(l *line) bool {
		l.tickets = slices.DeleteFunc(l.tickets, func(other *ticket) bool { return other == t })
		return len(l.tickets) == 0
	})
	g.dispatch(time.Now())
}

// leave frees a slot.
func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.held--
	g.dispatch(time.Now())
}

// dispatch admits as many waiting tickets as the limits allow, and sets the timer if a rate holds up the next.
func (g *gate) dispatch(now time.Time) {
	for {
		i, j, found := g.next()
		if !found {
			return
		}
		if delay := g.delay(now); delay > 0 {
			g.wakeAfter(delay)
			return
		}
		served := g.lines[i]
		t := served.tickets[j]
		g.lines = slices.Delete(g.lines, i, i+1)
		copy(served.tickets[1:], served.tickets[:j])
		if served.tickets = served.tickets[1:]; len(served.tickets) > 0 {
			g.lines = append(g.lines, served)
		}
		g.admit(now, t)
		close(t.ready)
	}
}

func (g *gate) wakeAfter(delay time.Duration) {
	if g.timer != nil {
		g.timer.Stop()
	}
	g.timer = time.AfterFunc(delay, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.dispatch(time.Now())
	})
}

func (g *gate) delay(now time.Time) time.Duration {
	return max(
		g.requests.delay(now, float64(g.limits.RequestsPerMinute)/60),
		g.tokens.delay(now, float64(g.limits.TokensPerMinute)/60),
		g.pace.delay(now),
	)
}

func (g *gate) admit(now time.Time, t *ticket) {
	t.admitted = now
	t.tokens += g.usualOutput
	g.held++
	g.requests.debt++
	g.tokens.debt += t.tokens
	g.pace.started(now)
}

// settle records how an attempt ended: what it was billed, and whether the server said to slow down or is away.
func (g *gate) settle(t *ticket, usage eval.Usage, f *failure, absent bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if usage.Uncounted == 0 {
		g.tokens.debt += float64(usage.Tokens()) - t.tokens
	}
	if usage.OutputTokens > 0 {
		g.usualOutput += (float64(usage.OutputTokens) - g.usualOutput) / 4
	}
	now := time.Now()
	g.crowd.record(t.admitted, now, g.held, f)
	g.holdup.record(now, f, absent)
	if f != nil && f.kind == throttled {
		g.pace.refused(now, t.admitted, f.wait)
	} else {
		g.pace.accepted()
	}
}
