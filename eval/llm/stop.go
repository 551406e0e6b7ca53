package llm

import "context"

// UntilStopped returns a context for work that costs nothing to do again, such as local scoring. Unlike a call in
// flight, such work gets no time to finish: the context also ends, with the cause ErrStopped, as soon as the Stop of
// its Caller is closed. Call release when the work is over.
func UntilStopped(ctx context.Context) (_ context.Context, release func()) {
	caller, _ := ctx.Value(callerKey{}).(*Caller)
	if caller == nil || caller.Stop == nil {
		return ctx, func() {}
	}
	stop := caller.Stop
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
