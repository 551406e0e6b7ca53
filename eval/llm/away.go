package llm

import (
	"context"
	"errors"
	"net/http"
)

// seemsAbsent reports whether an attempt failed as if a server that has answered before had gone: nothing replied,
// or a proxy replied in its place.
func (r *run) seemsAbsent(a *Attempt, f *failure) bool {
	if f == nil || f.kind != unreachable && f.kind != passing {
		return false
	}
	return r.health.successes() > 0 && (a.body.Closer == nil || f.status >= http.StatusBadGateway)
}

// persistThroughOutage makes a call. A proxy's error or a closed connection may be the fault of this row alone, so
// before the call is given up for one, the probe finds out whether the server is away, and waits for it if so.
func (r *run) persistThroughOutage(ctx context.Context, call Call) error {
	err := r.persist(ctx, call.Try, budget{strikes: maxStrikes})
	if f, ok := errors.AsType[*failure](err); !ok || !r.absent || f.kind != passing || r.caller.Impatient {
		return err
	}
	exchange, attempts := r.exchange, r.attempts
	probeErr := r.persist(ctx, call.Probe, budget{strikes: probeStrikes, probing: true})
	r.exchange = exchange
	if f, failed := errors.AsType[*failure](probeErr); probeErr != nil && (!failed || f.kind == fatal) {
		return probeErr
	}
	if r.attempts == attempts+1 {
		// The server is there. It may have come back just after the call's last attempt.
		return r.persist(ctx, call.Try, budget{strikes: 1})
	}
	return r.persist(ctx, call.Try, budget{strikes: maxStrikes})
}

// Outages returns a number that grows whenever the model's server is found to be away.
func (c *Client) Outages() int64 { return c.endpoint.health.absences.Load() }
