package call

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxStrikes is how many transient failures end a call. Where 30% of attempts fail, one call in 20 million ends so.
	maxStrikes   = 14
	probeStrikes = 6
	// costlyStrikes is what a time-out or an endless reply counts for: such an attempt is made three times.
	costlyStrikes = 6
	// maxRefusals ends a call that is always told to slow down while others get through.
	maxRefusals = 200
	// maxAdjustments bounds the attempts that a call spends on learning what the server accepts.
	maxAdjustments = 12

	// downAfter is how long a server that has never answered may be unreachable before the task halts.
	downAfter = 5 * time.Second
	// stuckAfter is how long no call may get past a rate limit, or a server that has answered may be down.
	stuckAfter = 3 * time.Minute
	// longestWait is the longest wait that a server may ask for without halting the task.
	longestWait = 10 * time.Minute
)

// retry makes attempts until one succeeds or a failure ends the call.
func (r *callState) retry(ctx context.Context, try func(*Attempt) error, b retryBudget) error {
	for {
		began, successes := time.Now(), r.health.successes()
		err := r.attempt(ctx, try)
		f, ok := errors.AsType[*Failure](err)
		if !ok {
			return err
		}
		if f.kind == transient || f.kind == costly {
			r.health.failing(&r.failingAt)
		}
		if b.since.IsZero() {
			b.since, b.kind, b.successes = began, f.kind, successes
		}
		b.watch(f, r.health.successes())
		wait, again := b.spend(f, r.down && (f.kind == unreachable || b.probing))
		if r.caller.Impatient && f.kind != resend {
			again = again && b.retries <= 1 && wait <= impatientPause && time.Since(began) < impatientPause
			if f.kind == unreachable && !again {
				f.kind = fatal
			}
		}
		if again && b.once && !r.turnedAway(f) {
			again, r.unconfirmed = false, true
		}
		if !again {
			return f
		}
		r.caller.Release()
		if err := r.caller.sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// retryBudget decides whether a call is tried again, and when.
type retryBudget struct {
	// strikes is how many more transient failures the call may have. The others count up.
	strikes, retries, refusals, adjustments int
	// probing says that the request is one that should work, so that no failure is a row's fault.
	probing bool
	// once is that of the Call.
	once bool
	// since is when failures of this kind began, with no call to the endpoint succeeding after it.
	since     time.Time
	kind      kind
	successes int64
}

// watch restarts the clock when the kind of failure changes, or another call succeeds.
func (b *retryBudget) watch(f *Failure, successes int64) {
	if f.kind != b.kind || successes != b.successes {
		b.since, b.kind, b.successes = time.Now(), f.kind, successes
	}
}

// spend charges a failure to the budget. It makes the failure fatal if it has lasted too long for every call.
// A server that is down is waited for like one that is over its rate limit.
func (b *retryBudget) spend(f *Failure, down bool) (wait time.Duration, again bool) {
	lasted := time.Since(b.since)
	switch {
	case f.kind == resend:
		b.adjustments++
		return 0, b.adjustments <= maxAdjustments
	case f.kind == throttled, down:
		if lasted >= stuckAfter && b.refusals >= fewCalls {
			f.kind = fatal
			return 0, false
		}
		b.retries++
		b.refusals++
		return max(f.wait, backoff(b.refusals+2, 4*time.Second)), b.refusals < maxRefusals
	case f.kind == unreachable, f.kind == transient:
		b.strikes--
	case f.kind == costly:
		b.strikes -= costlyStrikes
	default:
		return 0, false
	}
	if f.kind == unreachable && (lasted >= downAfter && b.retries > 0 || b.strikes <= 0) {
		f.kind = fatal
		return 0, false
	}
	b.retries++
	return max(f.wait, backoff(b.retries, 2*time.Second)), b.strikes > 0
}

// backoff doubles from 25 ms up to longest, less a random part that keeps calls from returning together.
func backoff(retry int, longest time.Duration) time.Duration {
	wait := min(25*time.Millisecond<<min(retry-1, 16), longest)
	return wait - rand.N(wait/2)
}

// health counts an endpoint's successes, and the calls that have failed since the last one.
type health struct {
	mu     sync.Mutex
	total  int64
	failed int
	// outages counts the attempts that found the server down.
	outages atomic.Int64
}

func (h *health) succeeded() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.total++
	h.failed = 0
}

func (h *health) successes() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.total
}

// failing counts a call among the failing ones, once, and returns their number. mark is the call's own record.
func (h *health) failing(mark *int64) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	if *mark != h.total+1 {
		*mark = h.total + 1
		h.failed++
	}
	return h.failed
}
