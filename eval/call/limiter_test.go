package call_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
)

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		name   string
		limits eval.Limits
		want   time.Duration
	}{
		{"default concurrency", eval.Limits{}, 30 * time.Second},
		{"concurrency", eval.Limits{Concurrency: 10}, 12 * time.Second},
		{"requests", eval.Limits{Concurrency: 10, RequestsPerMinute: 60}, 2 * time.Minute},
		{"tokens", eval.Limits{Concurrency: 10, TokensPerMinute: 4000}, 3 * time.Minute},
	} {
		t.Run(c.name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Limit(c.limits)
				b.Always(response{Text: "ok", Delay: time.Second, InputTokens: 30, OutputTokens: 70})
				start := time.Now()
				b.Work(1, 20, 120, calltest.Hello)
				if took := time.Since(start); took < c.want*97/100 || took > c.want*103/100 {
					b.Errorf("120 calls took %v, want %v", took, c.want)
				}
			})
		})
	}
}

func TestASmallTaskDoesNotWaitForABigOne(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Text: "ok", Delay: time.Second})
		var big sync.WaitGroup
		big.Go(func() { b.Work(1, 200, 400, calltest.Hello) })
		synctest.Wait()
		start := time.Now()
		if b.Work(2, 4, 20, calltest.Hello); time.Since(start) > 12*time.Second {
			b.Errorf("20 rows took %v with half of 4 slots", time.Since(start))
		}
		big.Wait()
	})
}

func TestLimitsAreLiveAndSharedBySavedModel(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Model.ID = 7
		b.Limit(eval.Limits{Concurrency: 1})
		b.Always(response{Text: "ok"})
		first := &call.Caller{}
		_, _ = b.Client().Chat(call.WithCaller(b.Context(), first), calltest.Hello(0))

		b.Model.Name = "renamed"
		go func() { _, _ = b.Ask(&call.Caller{}, calltest.Hello(0)) }()
		if synctest.Wait(); b.Calls.Load() != 1 {
			b.Fatal("a second call started while the first one's slot was kept")
		}
		first.Release()
		if synctest.Wait(); b.Calls.Load() != 2 {
			b.Fatal("Release did not free the slot")
		}

		_, _ = b.Client().Chat(call.WithCaller(b.Context(), first), calltest.Hello(0))
		b.Limit(eval.Limits{Concurrency: 2})
		for range 3 {
			if _, err := b.Client().Chat(b.Context(), calltest.Hello(0)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestStopEndsWaitsButNotCallsInFlight(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Limit(eval.Limits{Concurrency: 2})
		b.InTurn(response{Text: "kept", Delay: time.Minute},
			response{Status: 429, Header: http.Header{"Retry-After": {"90"}}})
		stop := make(chan struct{})
		errs := make([]error, 3)
		var group sync.WaitGroup
		for i := range errs {
			group.Go(func() { _, errs[i] = b.Ask(&call.Caller{Stop: stop}, calltest.Hello(0)) })
			synctest.Wait()
		}
		close(stop)
		group.Wait()
		if errs[0] != nil || !errors.Is(errs[1], call.ErrStopped) || !errors.Is(errs[2], call.ErrStopped) || b.Calls.Load() != 2 {
			b.Errorf("%d calls, errors %v", b.Calls.Load(), errs)
		}
		if held, queues := b.Pool.Endpoints.Model(b.Model, "", nil).Load(); held != 0 || queues != 0 {
			b.Errorf("the limiter still has %d slots held and %d queues", held, queues)
		}
	})
}

func TestErrorsOfTheContextAndOfAccessComeBackAsTheyAre(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Hang: true})
		ctx, cancel := context.WithTimeout(b.Context(), time.Second)
		defer cancel()
		if _, err := b.Client().Chat(ctx, calltest.Hello(0)); !errors.Is(err, context.DeadlineExceeded) {
			b.Errorf("got %v", err)
		}
		client := b.Pool.Client(b.Model, func() (eval.Access, error) { return eval.Access{}, eval.ErrNotFound })
		if _, err := client.Chat(b.Context(), calltest.Hello(0)); !errors.Is(err, eval.ErrNotFound) {
			b.Errorf("got %v", err)
		}
	})
}
