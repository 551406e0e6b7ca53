package llm

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// callerOf returns the context's Caller, or a new one if it has none.
func callerOf(ctx context.Context) *Caller {
	if caller, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return caller
	}
	return &Caller{}
}

// Parallel runs work in n goroutines, on behalf of the context's Caller, which is billed for them all.
// It waits for each to end, and returns the first error.
func Parallel(ctx context.Context, n int, work func(context.Context) error) error {
	parent := callerOf(ctx)
	parent.Release()
	callers := make([]Caller, n)
	var group errgroup.Group
	for i := range callers {
		callers[i] = Caller{Owner: parent.Owner, Stop: parent.Stop, Impatient: parent.Impatient}
		group.Go(func() error {
			defer callers[i].Release()
			return work(WithCaller(ctx, &callers[i]))
		})
	}
	err := group.Wait()
	for i := range callers {
		parent.usage.Add(callers[i].usage)
	}
	return err
}

// Await sends on turn, unless the context ends or its Caller is stopped first. It holds no slot while it waits.
func Await(ctx context.Context, turn chan<- struct{}) error {
	caller := callerOf(ctx)
	caller.Release()
	select {
	case turn <- struct{}{}:
		return nil
	case <-caller.Stop:
	case <-ctx.Done():
	}
	return caller.interrupted(ctx)
}
