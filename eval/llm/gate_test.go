package llm

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"assay/eval"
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
			inBubble(t, func(b *bubble) {
				b.limit(c.limits)
				b.always(response{Text: "ok", Delay: time.Second, InputTokens: 30, OutputTokens: 70})
				start := time.Now()
				b.work(1, 20, 120, hello)
				if took := time.Since(start); took < c.want*97/100 || took > c.want*103/100 {
					b.Errorf("120 calls took %v, want %v", took, c.want)
				}
			})
		})
	}
}

func TestASmallTaskDoesNotWaitForABigOne(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.always(response{Text: "ok", Delay: time.Second})
		var big sync.WaitGroup
		big.Go(func() { b.work(1, 200, 400, hello) })
		synctest.Wait()
		start := time.Now()
		if b.work(2, 4, 20, hello); time.Since(start) > 12*time.Second {
			b.Errorf("20 rows took %v with half of 4 slots", time.Since(start))
		}
		big.Wait()
	})
}

func TestLimitsAreLiveAndSharedBySavedModel(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.model.ID = 7
		b.limit(eval.Limits{Concurrency: 1})
		b.always(response{Text: "ok"})
		first := &Caller{}
		_, _ = b.client().Chat(WithCaller(b.Context(), first), hello(0))

		b.model.Name = "renamed"
		go func() { _, _ = b.ask(&Caller{}, hello(0)) }()
		if synctest.Wait(); b.calls.Load() != 1 {
			b.Fatal("a second call started while the first one's slot was kept")
		}
		first.Release()
		if synctest.Wait(); b.calls.Load() != 2 {
			b.Fatal("Release did not free the slot")
		}

		_, _ = b.client().Chat(WithCaller(b.Context(), first), hello(0))
		b.limit(eval.Limits{Concurrency: 2})
		for range 3 {
			if _, err := b.client().Chat(b.Context(), hello(0)); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func TestStopEndsWaitsButNotCallsInFlight(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.limit(eval.Limits{Concurrency: 2})
		b.inTurn(response{Text: "kept", Delay: time.Minute},
			response{Status: 429, Header: http.Header{"Retry-After": {"90"}}})
		stop := make(chan struct{})
		errs := make([]error, 3)
		var group sync.WaitGroup
		for i := range errs {
			group.Go(func() { _, errs[i] = b.ask(&Caller{Stop: stop}, hello(0)) })
			synctest.Wait()
		}
		close(stop)
		group.Wait()
		if errs[0] != nil || !errors.Is(errs[1], ErrStopped) || !errors.Is(errs[2], ErrStopped) || b.calls.Load() != 2 {
			b.Errorf("%d calls, errors %v", b.calls.Load(), errs)
		}
		if g := b.client().endpoint.gate; g.held != 0 || len(g.lines) != 0 {
			b.Errorf("the gate still has %d slots held and %d lines", g.held, len(g.lines))
		}
	})
}

func TestErrorsOfTheContextAndOfAccessComeBackAsTheyAre(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.always(response{Hang: true})
		ctx, cancel := context.WithTimeout(b.Context(), time.Second)
		defer cancel()
		if _, err := b.client().Chat(ctx, hello(0)); !errors.Is(err, context.DeadlineExceeded) {
			b.Errorf("got %v", err)
		}
		client := b.pool.Client(b.model, func() (eval.Access, error) { return eval.Access{}, eval.ErrNotFound })
		if _, err := client.Chat(b.Context(), hello(0)); !errors.Is(err, eval.ErrNotFound) {
			b.Errorf("got %v", err)
		}
	})
}
