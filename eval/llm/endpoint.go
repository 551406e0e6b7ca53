package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"assay/eval"
)

// Endpoint is a model or an HTTP application as a place to call: its gate, its retries and its secrets.
type Endpoint struct {
	*server
	gate   *gate
	http   *http.Client
	access eval.AccessFunc
	// subject starts each message, as in `The model "small"`.
	subject string
	isModel bool
	azure   bool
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
}

// Do makes a call, with as many attempts as it deserves. It returns what the attempts were billed.
func (e *Endpoint) Do(ctx context.Context, call Call) (eval.Usage, error) {
	caller, ok := ctx.Value(callerKey{}).(*Caller)
	if !ok {
		caller = &Caller{}
		defer caller.Release()
	}
	r := &run{Endpoint: e, caller: caller, size: call.Size}
	e.follow(ctx)
	err := r.persistThroughOutage(ctx, call)
	if caller.Trace && r.exchange != (Exchange{}) {
		caller.exchanges = append(caller.exchanges, r.exchange)
	}
	if f, ok := errors.AsType[*failure](err); ok {
		if call.RowInURL && f.status == http.StatusNotFound {
			f.suspectAfter = manyCalls
		}
		err = r.conclude(ctx, f, call.Probe)
	}
	caller.usage.Add(r.usage)
	return r.usage, err
}

// run is the state of one Call.
type run struct {
	*Endpoint
	caller   *Caller
	size     int
	attempts int
	usage    eval.Usage
	exchange Exchange
	// failingAt is the endpoint's count of successes when this call last joined the failing ones, plus one.
	failingAt int64
	// absent says that the latest attempt failed as if the server were away.
	absent bool
}

// attempt waits at the gate and makes one attempt. The caller keeps the slot if the server took the call.
func (r *run) attempt(ctx context.Context, try func(*Attempt) error) error {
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
	t := &ticket{tokens: float64(r.size) / 4, retry: r.attempts > 0, share: shareOf(ctx)}
	waited, err := r.gate.enter(ctx, r.caller, access.Limits, t)
	if errors.Is(err, errBusy) {
		return fmt.Errorf("%s is at its limit with other calls. Try again in a moment.", r.subject)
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
	if r.absent = ctx.Err() == nil && r.seemsAbsent(a, f); r.absent {
		r.health.absences.Add(1)
	}
	r.gate.settle(t, usage, f, r.absent)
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

// conclude turns the failure that ended a call into the row's error or a Halt.
func (r *run) conclude(ctx context.Context, f *failure, probe func(*Attempt) error) error {
	err := f.explain(r.subject, r.attempts)
	switch {
	case f.kind == fatal:
		return eval.Halt{Cause: err}
	case f.suspectAfter == 0 || r.health.failing(&r.failingAt) < f.suspectAfter || r.caller.Impatient:
		return err
	}
	probeErr := r.persist(ctx, probe, budget{strikes: probeStrikes})
	second, failed := errors.AsType[*failure](probeErr)
	switch {
	case failed && (second.kind == fatal || second.suspectAfter > 0):
		return eval.Halt{Cause: err}
	case failed || probeErr == nil:
		return err
	}
	return probeErr
}
