package call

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

// limiter admits attempts to one endpoint, within its limits, taking owners in turn.
type limiter struct {
	mu     sync.Mutex
	limits eval.Limits
	held   int
	// parked counts the held slots whose replies wait for memory.
	parked int
	// queues has an entry for each owner that waits, the next to be served first.
	queues []*queue
	timer  *time.Timer

	requests, tokens rateMeter
	// usualOutput is a running mean of the tokens in a reply, which are charged before they are known.
	usualOutput  float64
	pace         pace
	contextLimit contextLimit
	lastDelay    lastDelay
}

// queue holds one owner's waiting attempts.
type queue struct {
	owner   int64
	tickets []*ticket
}

// ticket is one attempt's passage through the limiter.
type ticket struct {
	tokens float64
	// retry puts the ticket at the head of its owner's queue.
	retry     bool
	rowMemory *rowMemory
	admitted  time.Time
	ready     chan struct{}
}

// enter waits for a slot, which the caller then holds. It reports whether it had to wait.
func (l *limiter) enter(ctx context.Context, caller *Caller, limits eval.Limits, t *ticket) (waited bool, err error) {
	l.mu.Lock()
	now := time.Now()
	l.limits = limits
	if len(l.queues) == 0 && l.held < l.slots() && l.delay(now) <= 0 {
		l.admit(now, t)
		l.mu.Unlock()
		caller.holding = l
		return false, nil
	}
	var patience <-chan time.Time
	if caller.Impatient {
		if l.pace.resume.Sub(now) > impatientPause {
			l.mu.Unlock()
			return false, errBusy
		}
		patience = time.After(impatientTurn)
	}
	l.join(caller.Owner, t)
	l.dispatch(now)
	l.mu.Unlock()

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
		l.withdraw(t)
		return true, err
	}
	caller.holding = l
	return true, nil
}

func (l *limiter) join(owner int64, t *ticket) {
	t.ready = make(chan struct{})
	switch i := slices.IndexFunc(l.queues, func(q *queue) bool { return q.owner == owner }); {
	case i < 0:
		l.queues = append(l.queues, &queue{owner: owner, tickets: []*ticket{t}})
	case t.retry:
		l.queues[i].tickets = slices.Insert(l.queues[i].tickets, 0, t)
	default:
		l.queues[i].tickets = append(l.queues[i].tickets, t)
	}
}

// withdraw takes back a ticket, which may have been admitted in the meantime.
func (l *limiter) withdraw(t *ticket) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !t.admitted.IsZero() {
		l.held--
	}
	l.queues = slices.DeleteFunc(l.queues, func(q *queue) bool {
		q.tickets = slices.DeleteFunc(q.tickets, func(other *ticket) bool { return other == t })
		return len(q.tickets) == 0
	})
	l.dispatch(time.Now())
}

// leave frees a slot.
func (l *limiter) leave() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held--
	l.dispatch(time.Now())
}

// dispatch admits as many waiting tickets as the limits allow, and sets the timer if a rate holds up the next.
func (l *limiter) dispatch(now time.Time) {
	for {
		i, j, found := l.next()
		if !found {
			return
		}
		if delay := l.delay(now); delay > 0 {
			l.wakeAfter(delay)
			return
		}
		served := l.queues[i]
		t := served.tickets[j]
		l.queues = slices.Delete(l.queues, i, i+1)
		copy(served.tickets[1:], served.tickets[:j])
		if served.tickets = served.tickets[1:]; len(served.tickets) > 0 {
			l.queues = append(l.queues, served)
		}
		l.admit(now, t)
		close(t.ready)
	}
}

func (l *limiter) wakeAfter(delay time.Duration) {
	if l.timer != nil {
		l.timer.Stop()
	}
	l.timer = time.AfterFunc(delay, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.dispatch(time.Now())
	})
}

func (l *limiter) delay(now time.Time) time.Duration {
	return max(
		l.requests.delay(now, float64(l.limits.RequestsPerMinute)/60),
		l.tokens.delay(now, float64(l.limits.TokensPerMinute)/60),
		l.pace.delay(now),
	)
}

func (l *limiter) admit(now time.Time, t *ticket) {
	t.admitted = now
	t.tokens += l.usualOutput
	l.held++
	l.requests.debt++
	l.tokens.debt += t.tokens
	l.pace.started(now)
}

// settle records how an attempt ended: what it was billed, and whether the server said to slow down or is down.
func (l *limiter) settle(t *ticket, usage eval.Usage, f *Failure, down bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if usage.Uncounted == 0 {
		l.tokens.debt += float64(usage.Tokens()) - t.tokens
	}
	if usage.OutputTokens > 0 {
		l.usualOutput += (float64(usage.OutputTokens) - l.usualOutput) / 4
	}
	now := time.Now()
	l.contextLimit.record(t.admitted, now, l.held, f)
	l.lastDelay.record(now, f, down)
	if f != nil && f.kind == throttled {
		l.pace.refused(now, t.admitted, f.wait)
	} else {
		l.pace.accepted()
	}
}

// next finds the ticket that has a slot to take, by its queue and its place in that queue.
//
// A row that holds memory may need this endpoint for its judge, while every slot is held by a reply that waits for
// that memory. Such a row borrows one of their slots, which the server is not working on.
func (l *limiter) next() (queue, place int, found bool) {
	if l.held < l.slots() {
		return 0, 0, len(l.queues) > 0
	}
	if l.held-l.parked < l.slots() {
		for i, q := range l.queues {
			if j := slices.IndexFunc(q.tickets, func(t *ticket) bool { return t.rowMemory.holdsRoom() }); j >= 0 {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}

// park changes the count of slots that can be borrowed, and admits whoever can take one.
func (l *limiter) park(change int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.parked += change
	l.dispatch(time.Now())
}
