package call_test

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
)

// limiters are the usual ways in which a server admits 50 calls a second.
var limiters = map[string]func() func() bool{
	"bucket of 50": func() func() bool { return rate.NewLimiter(50, 50).Allow },
	"bucket of 5":  func() func() bool { return rate.NewLimiter(50, 5).Allow },
	"fixed window": func() func() bool {
		return window(func(now time.Time) time.Time { return now.Truncate(time.Second) })
	},
	"sliding window": func() func() bool {
		return window(func(now time.Time) time.Time { return now.Add(1 - time.Second) })
	},
}

func window(start func(now time.Time) time.Time) func() bool {
	var mu sync.Mutex
	var admitted []time.Time
	return func() bool {
		mu.Lock()
		defer mu.Unlock()
		if now := time.Now(); len(admitted) < 50 || admitted[len(admitted)-50].Before(start(now)) {
			admitted = append(admitted, now)
			return true
		}
		return false
	}
}

func TestFindsTheRateThatAServerAllows(t *testing.T) {
	const rows = 1500
	waits := map[string]http.Header{"no wait": nil, "1 s": {"Retry-After": {"1"}}, "20 ms": {"Retry-After-Ms": {"20"}}}
	for limiterName, limiter := range limiters {
		for waitName, header := range waits {
			t.Run(limiterName+", "+waitName, func(t *testing.T) {
				calltest.Run(t, func(b *calltest.Bubble) {
					admit := limiter()
					b.Limit(eval.Limits{Concurrency: 64})
					b.Respond = func(received) response {
						if admit() {
							return response{Text: "ok", Delay: 100 * time.Millisecond}
						}
						return response{Status: 429, Header: header, Delay: time.Millisecond}
					}
					start := time.Now()
					_, errs := b.Work(1, 64, rows, calltest.Hello)
					share := rows / time.Since(start).Seconds() / 50
					refused := float64(b.Calls.Load()-rows) / rows
					b.Logf("%.2f of the rate, %.2f refusals a row", share, refused)
					if err := errors.Join(errs...); err != nil || share < 0.85 || refused > 0.5 {
						b.Errorf("%.2f of the rate, %.2f refusals a row, errors: %v", share, refused, err)
					}
				})
			})
		}
	}
}

func TestFindsTheRateOfWholeSecondsFromAnyMomentInOne(t *testing.T) {
	const rows = 600
	for _, inFlight := range []int{8, 64, 500} {
		for phase := 50 * time.Millisecond; phase < time.Second; phase += 200 * time.Millisecond {
			calltest.Run(t, func(b *calltest.Bubble) {
				admit := limiters["fixed window"]()
				b.Limit(eval.Limits{Concurrency: inFlight})
				b.Respond = func(received) response {
					if admit() {
						return response{Text: "ok", Delay: 5 * time.Millisecond}
					}
					return response{Status: 429, Header: http.Header{"Retry-After": {"1"}}, Delay: time.Millisecond}
				}
				time.Sleep(phase)
				start := time.Now()
				_, errs := b.Work(1, inFlight, rows, calltest.Hello)
				if share := rows / time.Since(start).Seconds() / 50; errors.Join(errs...) != nil || share < 0.9 {
					b.Errorf("%d in flight, from %v: %.2f of the rate, errors: %v", inFlight, phase, share, errors.Join(errs...))
				}
			})
		}
	}
}

func TestKeepsTheRateOfAServerThatAllowsLittleBurst(t *testing.T) {
	const rows = 4000
	for burst, want := range map[int]float64{1: 0.6, 5: 0.85} {
		calltest.Run(t, func(b *calltest.Bubble) {
			limiter := rate.NewLimiter(50, burst)
			b.Limit(eval.Limits{Concurrency: 64})
			b.Respond = func(received) response {
				if limiter.Allow() {
					return response{Text: "ok", Delay: 100 * time.Millisecond}
				}
				return response{Status: 429, Header: http.Header{"Retry-After": {"1"}}, Delay: time.Millisecond}
			}
			start := time.Now()
			_, errs := b.Work(1, 64, rows, calltest.Hello)
			if share := rows / time.Since(start).Seconds() / 50; errors.Join(errs...) != nil || share < want {
				b.Errorf("with a burst of %d: %.2f of the rate, errors: %v", burst, share, errors.Join(errs...))
			}
		})
	}
}

func TestEveryoneHonoursAWaitThenSpeedsUpAgain(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.InTurn(response{Status: 429, Header: http.Header{"Retry-After": {"7"}}}, response{Text: "ok"})
		start := time.Now()
		var group sync.WaitGroup
		group.Go(func() { _, _ = b.Ask(&call.Caller{Owner: 1}, calltest.Hello(0)) })
		time.Sleep(time.Second)
		reply, err := b.Ask(&call.Caller{Owner: 2}, calltest.Hello(0))
		if took := time.Since(start); err != nil || took < 7*time.Second || took > 8*time.Second || reply.Latency != 0 {
			b.Errorf("another task got through after %v, with latency %v and error %v", took, reply.Latency, err)
		}
		group.Wait()

		time.Sleep(time.Minute)
		start = time.Now()
		if b.Work(1, 4, 200, calltest.Hello); time.Since(start) > 0 {
			b.Errorf("still paced a minute later: 200 calls took %v", time.Since(start))
		}
	})
}

func TestRefusalsAtAnyPaceDoNotStallTheWork(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Limit(eval.Limits{Concurrency: 16})
		b.Respond = func(c received) response {
			if c.Number%3 == 0 {
				return response{Status: 429}
			}
			return response{Text: "ok", Delay: 100 * time.Millisecond}
		}
		start := time.Now()
		_, errs := b.Work(1, 16, 600, calltest.Hello)
		if err := errors.Join(errs...); err != nil || time.Since(start) > 15*time.Second {
			b.Errorf("took %v, errors: %v", time.Since(start), err)
		}
	})
}

func TestAVeryLowLimitCausesNoErrors(t *testing.T) {
	for _, stated := range []bool{true, false} {
		t.Run(fmt.Sprint("wait stated: ", stated), func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				limiter := rate.NewLimiter(rate.Every(6*time.Second), 3)
				b.Limit(eval.Limits{Concurrency: 16})
				b.Respond = func(received) response {
					if limiter.Allow() {
						return response{Text: "ok", Delay: time.Second}
					}
					r := response{Status: 429}
					if stated {
						r.Header = http.Header{"Retry-After": {strconv.Itoa(int((1-limiter.Tokens())*6) + 1)}}
					}
					return r
				}
				start := time.Now()
				_, errs := b.Work(1, 16, 100, calltest.Hello)
				if err := errors.Join(errs...); err != nil || time.Since(start) > 12*time.Minute || b.Calls.Load() > 2000 {
					b.Errorf("%d calls took %v, errors: %v", b.Calls.Load(), time.Since(start), err)
				}
			})
		})
	}
}
