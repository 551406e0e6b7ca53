package call

import (
	"context"
	"errors"
	"net/http"

	"assay/eval"
	"assay/eval/text"
)

// Endpoint is a model or an HTTP application as a place to call: its limiter, its retries and its secrets.
type Endpoint struct {
	health  *health
	limiter *limiter
	http    *http.Client
	access  eval.AccessFunc
	subject text.Message
	isModel bool
	// keyHeader is the header that carries the key, or "" for a bearer token.
	keyHeader string
	// prices is nil where the cost is unknown.
	prices *prices
}

// Call is one piece of work for an Endpoint.
type Call struct {
	// Size is the request's length in bytes, from which its tokens are estimated.
	Size int
	// Try makes one attempt. It may run many times.
	Try func(*Attempt) error
	// Probe makes an attempt that should work if the endpoint does. It runs only after several calls in a row
	// have failed, to tell a broken endpoint from a stretch of bad rows.
	Probe func(*Attempt) error
	// RowInURL says that the URL varies with the row, so that "not found" may be about this row alone.
	RowInURL bool
	// Untraced keeps the call out of its Caller's exchanges.
	Untraced bool
	// Once is for a request that the server must not act on twice. It is sent again only if it was turned away for a
	// rate limit. Where any other call would have been tried again, the error is Unconfirmed.
	Once bool
}

// Subject returns the name of the endpoint as the subject of a sentence, as in `The model "small"`.
func (e *Endpoint) Subject() text.Message { return e.subject }

// Do makes a call, with as many attempts as it deserves. It returns what the attempts were billed.
func (e *Endpoint) Do(ctx context.Context, call Call) (eval.Usage, error) {
	caller, ok := ctx.Value(callerKey{}).(*Caller)
	if !ok {
		caller = &Caller{}
		defer caller.Release()
	}
	r := &callState{Endpoint: e, caller: caller, size: call.Size}
	e.follow(ctx)
	err := r.retryThroughOutage(ctx, call)
	if caller.Trace && !call.Untraced && r.exchange != (Exchange{}) {
		caller.exchanges = append(caller.exchanges, r.exchange)
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		if call.RowInURL && f.Status == http.StatusNotFound {
			f.suspectAfter = manyCalls
		}
		if r.unconfirmed {
			err = Unconfirmed{f.explain(r.subject, r.attempts).Err()}
		} else {
			err = r.rowErrorOrHalt(ctx, f, call.Probe)
		}
	}
	caller.usage.Add(r.usage)
	return r.usage, err
}

// callState is what the attempts of one Call share.
type callState struct {
	*Endpoint
	caller   *Caller
	size     int
	attempts int
	usage    eval.Usage
	exchange Exchange
	// failingAt lets health.failing count this call only once between two successes.
	failingAt int64
	// down says that the latest attempt failed as if the server were down.
	down bool
	// unconfirmed says that a call which is made once has ended where another would have been tried again.
	unconfirmed bool
}

// attempt waits at the limiter and makes one attempt. The caller keeps the slot if the server took the call.
func (r *callState) attempt(ctx context.Context, try func(*Attempt) error) error {
	r.caller.Release()
	if r.usage.Calls > 0 {
		r.caller.beforeRetry(ctx, r.usage)
	}
	if err := r.caller.interrupted(ctx); err != nil {
		return err
	}
	access, err := r.access()
	if err != nil {
		return err
	}
	t := &ticket{tokens: float64(r.size) / eval.BytesPerToken, retry: r.attempts > 0, rowMemory: rowMemoryOf(ctx)}
	waited, err := r.limiter.enter(ctx, r.caller, access.Limits, t)
	if errors.Is(err, errBusy) {
		return text.Errorf("%s is at its limit with other calls. Try again in a moment.", r.subject)
	}
	if err == nil && waited {
		access, err = r.access()
	}
	if err != nil {
		r.caller.Release()
		return err
	}

	r.attempts++
	a := newAttempt(ctx, r, access)
	f := a.finish(try(a))
	usage := a.usage()
	r.usage.Add(usage)
	if r.down = ctx.Err() == nil && r.seemsDown(a, f); r.down {
		r.health.outages.Add(1)
	}
	r.limiter.settle(t, usage, f, r.down)
	if usage.Calls == 0 {
		r.caller.Release()
	}
	switch {
	case f == nil:
		r.health.succeeded()
		return nil
	case ctx.Err() != nil:
		r.caller.Release()
		return ctx.Err()
	}
	return f
}

// rowErrorOrHalt turns the failure that ended a call into the row's error, or into a Halt if the endpoint is broken.
// After enough failed calls in a row, the probe decides which.
func (r *callState) rowErrorOrHalt(ctx context.Context, f *Failure, probe func(*Attempt) error) error {
	err := f.explain(r.subject, r.attempts).Err()
	switch {
	case f.kind == fatal:
		return eval.Halt{Cause: err}
	case f.suspectAfter == 0 || r.health.failing(&r.failingAt) < f.suspectAfter || r.caller.Impatient:
		return err
	}
	probeErr := r.retry(ctx, probe, retryBudget{strikes: probeStrikes})
	second, failed := errors.AsType[*Failure](probeErr)
	switch {
	case failed && (second.kind == fatal || second.suspectAfter > 0):
		return eval.Halt{Cause: err}
	case failed || probeErr == nil:
		return err
	}
	return probeErr
}
