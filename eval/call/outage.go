package call

import (
	"context"
	"errors"
	"net/http"
)

// seemsDown reports whether an attempt failed as if a server that has answered before had gone: nothing replied,
// or a proxy replied in its place.
func (r *callState) seemsDown(a *Attempt, f *Failure) bool {
	if f == nil || f.kind != unreachable && f.kind != transient {
		return false
	}
	return r.health.successes() > 0 && (a.body.Closer == nil || f.Status >= http.StatusBadGateway)
}

// retryThroughOutage makes a call. A proxy's error or a closed connection may be the fault of this row alone, so
// before the call is given up for one, the probe finds out whether the server is down, and waits for it if so.
func (r *callState) retryThroughOutage(ctx context.Context, call Call) error {
	err := r.retry(ctx, call.Try, retryBudget{strikes: maxStrikes, once: call.Once})
	if f, ok := errors.AsType[*Failure](err); !ok || call.Once || !r.down || f.kind != transient || r.caller.Impatient {
		return err
	}
	exchange, attempts := r.exchange, r.attempts
	probeErr := r.retry(ctx, call.Probe, retryBudget{strikes: probeStrikes, probing: true})
	r.exchange = exchange
	if f, failed := errors.AsType[*Failure](probeErr); probeErr != nil && (!failed || f.kind == fatal) {
		return probeErr
	}
	if r.attempts == attempts+1 {
		// The server is there. It may have come back just after the call's last attempt.
		return r.retry(ctx, call.Try, retryBudget{strikes: 1})
	}
	return r.retry(ctx, call.Try, retryBudget{strikes: maxStrikes})
}

// Outages returns a number that grows whenever the endpoint's server is found to be down.
func (e *Endpoint) Outages() int64 { return e.health.outages.Load() }
