package call

import (
	"cmp"
	"context"
	"math"
	"net/http"
	"slices"
	"sync"
	"time"

	"assay/eval/text"
)

// WaitReason says why calls to an endpoint are held up.
type WaitReason string

// The reasons to wait.
const (
	WaitRateLimit WaitReason = "rate_limit" // the server refuses calls for their rate
	WaitBusy      WaitReason = "busy"       // the server is overloaded, or still loading
	WaitAway      WaitReason = "away"       // the server has answered before, and has stopped
	WaitOwnLimit  WaitReason = "own_limit"  // the limit of requests or tokens a minute that is set in Assay
)

// Wait tells a person that the calls to one model or service are held up.
type Wait struct {
	Reason WaitReason `json:"reason"`
	// Seconds is what is left of a pause that the server asked for, or 0.
	Seconds int         `json:"seconds,omitempty"`
	Message text.Public `json:"message"`
}

// Waits follows the endpoints that a task or a trial calls, to say which of them hold it up. It is safe for
// concurrent use, and its zero value is ready.
type Waits struct {
	// subjects has the Subject of each endpoint, by its *limiter.
	subjects sync.Map
}

type waitsKey struct{}

// WithWaits returns a context whose calls are followed by waits.
func WithWaits(ctx context.Context, waits *Waits) context.Context {
	return context.WithValue(ctx, waitsKey{}, waits)
}

// follow adds the endpoint to the context's Waits, if it has any.
func (e *Endpoint) follow(ctx context.Context) {
	if waits, ok := ctx.Value(waitsKey{}).(*Waits); ok {
		if _, known := waits.subjects.Load(e.limiter); !known {
			waits.subjects.Store(e.limiter, e.subject)
		}
	}
}

// Current returns a Wait for each endpoint that holds calls up at this moment.
func (w *Waits) Current() (waits []Wait) {
	for key, subject := range w.subjects.Range {
		if wait := key.(*limiter).wait(); wait.Reason != "" {
			wait.Message.Message = wait.describe(subject.(text.Message))
			waits = append(waits, wait)
		}
	}
	slices.SortFunc(waits, func(a, b Wait) int { return cmp.Compare(a.Message.String(), b.Message.String()) })
	return waits
}

func (w Wait) describe(subject text.Message) text.Message {
	pause := time.Duration(w.Seconds) * time.Second
	switch {
	case w.Reason == WaitAway:
		return text.New("%s has stopped answering, so Assay waits for it for up to %.0f minutes.", subject, stuckAfter.Minutes())
	case w.Reason == WaitOwnLimit:
		return text.New("%s is at the limit of requests or tokens a minute that is set for it.", subject)
	case w.Reason == WaitBusy && pause > 0:
		return text.New("%s is overloaded or still loading, so its calls go on in %s.", subject, pause)
	case w.Reason == WaitBusy:
		return text.New("%s is overloaded or still loading, so its calls are slowed.", subject)
	case pause > 0:
		return text.New("%s is over its rate limit, so its calls go on in %s.", subject, pause)
	}
	return text.New("%s is over its rate limit, so its calls are slowed.", subject)
}

const (
	// delayShownFor outlasts the gap between two attempts of a waiting call, so that a Wait does not flicker.
	delayShownFor = 10 * time.Second
	// outageShownAfter keeps a single failed attempt from being shown as an outage.
	outageShownAfter = time.Second
)

// lastDelay is the latest reason that a server gave to wait, and when it is shown.
type lastDelay struct {
	reason      WaitReason
	from, until time.Time
}

// record takes in how an attempt ended.
func (h *lastDelay) record(now time.Time, f *Failure, down bool) {
	switch {
	case f == nil || f.kind != throttled && !down:
		if h.reason == WaitAway {
			*h = lastDelay{}
		}
		return
	case down:
		if h.reason != WaitAway {
			h.reason, h.from = WaitAway, now.Add(outageShownAfter)
		}
	case f.Status >= http.StatusInternalServerError:
		h.reason = WaitBusy
	default:
		h.reason = WaitRateLimit
	}
	h.until = now.Add(f.wait + delayShownFor)
}

// wait returns what holds the limiter's calls up, with no message. Its reason is empty if nothing does.
func (l *limiter) wait() Wait {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	// With a slot free, only a rate can keep a ticket waiting.
	paced := len(l.queues) > 0 && l.held < l.slots()
	pause := max(l.pace.resume.Sub(now), 0)
	switch {
	case pause > 0 || now.Before(l.lastDelay.until) && !now.Before(l.lastDelay.from) || paced && l.pace.rate(now) != 0:
		return Wait{Reason: cmp.Or(l.lastDelay.reason, WaitRateLimit), Seconds: int(math.Ceil(pause.Seconds()))}
	case paced:
		return Wait{Reason: WaitOwnLimit}
	}
	return Wait{}
}
