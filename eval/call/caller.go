package call

import (
	"context"
	"errors"
	"time"

	"assay/eval"
)

// ErrStopped means that a call was not made, or not made again, because its Caller's Stop was closed.
var ErrStopped = errors.New("stopped before the call was made")

// Caller says on whose behalf calls are made, and collects what they cost. It belongs to one goroutine.
//
// A call that got a reply keeps its concurrency slot until Release or the Caller's next call. Releasing only once
// the reply is stored means that a crash loses no more paid calls than the concurrency allows.
type Caller struct {
	// Owner is the task. A limiter serves its waiting owners in turn, so a small task does not wait for a big one.
	Owner int64
	// Stop, once closed, lets no attempt start. An attempt in flight goes on until the context ends.
	Stop <-chan struct{}
	// Trace keeps each call's Exchange.
	Trace bool
	// Impatient is for a person who is watching: at most one quick retry, and no long wait.
	Impatient bool

	holding   *limiter
	usage     eval.Usage
	exchanges []Exchange
}

// Exchange is what one call sent and got back, without secrets.
// For an HTTP application, User is the request and Reply is the raw reply.
type Exchange struct {
	System string `json:"system,omitempty"`
	User   string `json:"user"`
	Reply  string `json:"reply"`
	// Latency and Tokens are the call's weight against its endpoint's limits, from which a trial estimates time.
	Latency time.Duration `json:"-"`
	Tokens  int64         `json:"-"`
}

// Embeds reports whether the call embedded a query. Such a call has no prompt, and its reply is a vector.
func (e Exchange) Embeds() bool { return e.User == "" }

type callerKey struct{}

// WithCaller returns a context whose calls are made by caller.
func WithCaller(ctx context.Context, caller *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

type beforeRetryKey struct{}

// BeforeRetry returns a context whose calls tell check what their Caller has been billed, and has not yet taken,
// before they try again after an attempt that was paid for. check may end the call by closing the Caller's Stop.
func BeforeRetry(ctx context.Context, check func(eval.Usage)) context.Context {
	return context.WithValue(ctx, beforeRetryKey{}, check)
}

func (c *Caller) beforeRetry(ctx context.Context, billed eval.Usage) {
	if check, ok := ctx.Value(beforeRetryKey{}).(func(eval.Usage)); ok {
		billed.Add(c.usage)
		check(billed)
	}
}

// Release frees the slot that the last call kept, if any.
func (c *Caller) Release() {
	if c.holding != nil {
		c.holding.leave()
		c.holding = nil
	}
}

// TakeUsage returns everything billed since the last take. A reply that was cut off or rejected counts;
// an attempt that the server refused does not.
func (c *Caller) TakeUsage() eval.Usage {
	usage := c.usage
	c.usage = eval.Usage{}
	return usage
}

// TakeExchanges returns the exchanges since the last take: the last attempt of each call, failed or not.
func (c *Caller) TakeExchanges() []Exchange {
	exchanges := c.exchanges
	c.exchanges = nil
	return exchanges
}

// interrupted returns the reason that no attempt may start, or nil.
func (c *Caller) interrupted(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case <-c.Stop:
		return ErrStopped
	default:
		return nil
	}
}

func (c *Caller) sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
	case <-c.Stop:
	case <-ctx.Done():
	}
	return c.interrupted(ctx)
}

// callerOf returns the context's Caller, or a new one if it has none.
func callerOf(ctx context.Context) *Caller {
	if caller, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return caller
	}
	return &Caller{}
}

// Interrupted returns the reason that the context's Caller may start no attempt, or nil.
func Interrupted(ctx context.Context) error { return callerOf(ctx).interrupted(ctx) }
