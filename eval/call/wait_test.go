package call_test

import (
	"net/http"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

// waitsDuring makes a call, and returns what its Waits said some time into it.
func waitsDuring(b *calltest.Bubble, waits *call.Waits, after time.Duration) ([]call.Wait, error) {
	seen := make(chan []call.Wait, 1)
	time.AfterFunc(after, func() { seen <- waits.Current() })
	_, err := b.Client().Chat(call.WithWaits(b.Context(), waits), calltest.Hello(0))
	return <-seen, err
}

func TestARateLimitShowsWhileItLasts(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.InTurn(response{Status: 429, Header: http.Header{"Retry-After": {"90"}}}, response{Text: "ok"})
		var waits call.Waits
		seen, err := waitsDuring(b, &waits, 20*time.Second)
		const want = `The model "small" is over its rate limit, so its calls go on in 1m10s.`
		if err != nil || len(seen) != 1 || seen[0].Reason != call.WaitRateLimit || seen[0].Seconds != 70 ||
			seen[0].Message.String() != want {
			b.Errorf("got %v, %v", seen, err)
		}
		if seen, err = waitsDuring(b, &waits, time.Minute); err != nil || seen != nil {
			b.Errorf("once it is over: got %v, %v", seen, err)
		}
	})
}

func TestTheLimitSetForAModelShowsWhileCallsWaitForIt(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Text: "ok"})
		b.Limit(eval.Limits{RequestsPerMinute: 1})
		var waits call.Waits
		if seen, _ := waitsDuring(b, &waits, time.Second); seen != nil {
			b.Errorf("the first call: %v", seen)
		}
		if seen, _ := waitsDuring(b, &waits, time.Second); len(seen) != 1 || seen[0].Reason != call.WaitOwnLimit {
			b.Errorf("the second call: %v", seen)
		}
	})
}

// outages has the ways in which a server goes away, and comes back.
var outages = map[string]func(b *calltest.Bubble, away bool){
	"no connection": func(b *calltest.Bubble, away bool) {
		b.Down.Store(away)
		b.Transport.CloseIdleConnections()
	},
	"behind a proxy": func(b *calltest.Bubble, away bool) {
		b.Access.Store(&eval.Access{Secrets: eval.Secrets{Key: map[bool]eval.Secret{true: "away"}[away]}})
	},
}

func answerUnlessAway(c received) response {
	if c.Header.Get("Authorization") == "Bearer away" {
		return response{Status: http.StatusBadGateway}
	}
	return response{Text: "ok"}
}

func TestAServerThatHasAnsweredIsWaitedFor(t *testing.T) {
	for name, setAway := range outages {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Respond = answerUnlessAway
			var waits call.Waits
			if _, err := waitsDuring(b, &waits, time.Second); err != nil {
				b.Fatal(err)
			}
			setAway(b, true)
			time.AfterFunc(2*time.Minute, func() { setAway(b, false) })
			seen, err := waitsDuring(b, &waits, time.Minute)
			if err != nil || len(seen) != 1 || seen[0].Reason != call.WaitAway || waits.Current() != nil {
				b.Errorf("%s: got %v, then %v, %v", name, seen, waits.Current(), err)
			}

			setAway(b, true)
			start := time.Now()
			_, err = b.Ask(&call.Caller{Impatient: true}, calltest.Hello(0))
			if err == nil || time.Since(start) > call.ImpatientPause {
				b.Errorf("%s: a person who is watching got %v after %v", name, err, time.Since(start))
			}
			_, err = b.Ask(&call.Caller{}, calltest.Hello(0))
			if calltest.WantError(b, err, true); time.Since(start) < call.StuckAfter || time.Since(start) > call.StuckAfter+time.Minute {
				b.Errorf("%s: halted after %v", name, time.Since(start))
			}
		})
	}
}

func TestARowThatBreaksAProxyIsNoOutage(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if c.User == "bad" {
				return response{Status: http.StatusGatewayTimeout}
			}
			return response{Text: "ok"}
		}
		if _, err := b.Ask(&call.Caller{}, calltest.Hello(0)); err != nil {
			b.Fatal(err)
		}
		start := time.Now()
		_, err := b.Ask(&call.Caller{}, llm.Request{User: "bad"})
		if calltest.WantError(b, err, false, "HTTP 504"); time.Since(start) > 30*time.Second {
			b.Errorf("took %v", time.Since(start))
		}
	})
}
