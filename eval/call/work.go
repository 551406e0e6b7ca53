package call

import (
	"context"

	"golang.org/x/sync/errgroup"
)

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

// UntilStopped returns a context for work that costs nothing to do again, such as local scoring. Unlike a call in
// flight, such work gets no time to finish: the context also ends, with the cause ErrStopped, as soon as the Stop of
// its Caller is closed. Call release when the work is over.
func UntilStopped(ctx context.Context) (_ context.Context, release func()) {
	stop := callerOf(ctx).Stop
	if stop == nil {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancelCause(ctx)
	select {
	case <-stop:
		cancel(ErrStopped)
	default:
		go func() {
			select {
			case <-stop:
				cancel(ErrStopped)
			case <-ctx.Done():
			}
		}()
	}
	return ctx, func() { cancel(nil) }
}
