package llm

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"assay/eval"
)

// waitsDuring makes a call, and returns what its Waits said some time into it.
func (b *bubble) waitsDuring(waits *Waits, after time.Duration) ([]Wait, error) {
	seen := make(chan []Wait, 1)
	time.AfterFunc(after, func() { seen <- waits.Current() })
	_, err := b.client().Chat(WithWaits(b.Context(), waits), hello(0))
	return <-seen, err
}

func TestARateLimitShowsWhileItLasts(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.inTurn(response{Status: 429, Header: http.Header{"Retry-After": {"90"}}}, response{Text: "ok"})
		var waits Waits
		seen, err := b.waitsDuring(&waits, 20*time.Second)
		want := Wait{WaitRateLimit, 70, `The model "small" is over its rate limit, so its calls go on in 1m10s.`}
		if err != nil || !slices.Equal(seen, []Wait{want}) {
			b.Errorf("got %v, %v", seen, err)
		}
		if seen, err = b.waitsDuring(&waits, time.Minute); err != nil || seen != nil {
			b.Errorf("once it is over: got %v, %v", seen, err)
		}
	})
}

func TestTheLimitSetForAModelShowsWhileCallsWaitForIt(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.always(response{Text: "ok"})
		b.limit(eval.Limits{RequestsPerMinute: 1})
		var waits Waits
		if seen, _ := b.waitsDuring(&waits, time.Second); seen != nil {
			b.Errorf("the first call: %v", seen)
		}
		if seen, _ := b.waitsDuring(&waits, time.Second); len(seen) != 1 || seen[0].Reason != WaitOwnLimit {
			b.Errorf("the second call: %v", seen)
		}
	})
}

// outages has the ways in which a server goes away, and comes back.
var outages = map[string]func(b *bubble, away bool){
	"no connection": func(b *bubble, away bool) {
		b.down.Store(away)
		b.pool.http.CloseIdleConnections()
	},
	"behind a proxy": func(b *bubble, away bool) {
		b.access.Store(&eval.Access{Secrets: eval.Secrets{Key: map[bool]eval.Secret{true: "away"}[away]}})
	},
}

func answerUnlessAway(c call) response {
	if c.Header.Get("Authorization") == "Bearer away" {
		return response{Status: http.StatusBadGateway}
	}
	return response{Text: "ok"}
}

func TestAServerThatHasAnsweredIsWaitedFor(t *testing.T) {
	for name, setAway := range outages {
		inBubble(t, func(b *bubble) {
			b.respond = answerUnlessAway
			var waits Waits
			if _, err := b.waitsDuring(&waits, time.Second); err != nil {
				b.Fatal(err)
			}
			setAway(b, true)
			time.AfterFunc(2*time.Minute, func() { setAway(b, false) })
			seen, err := b.waitsDuring(&waits, time.Minute)
			if err != nil || len(seen) != 1 || seen[0].Reason != WaitAway || waits.Current() != nil {
				b.Errorf("%s: got %v, then %v, %v", name, seen, waits.Current(), err)
			}

			setAway(b, true)
			start := time.Now()
			_, err = b.ask(&Caller{Impatient: true}, hello(0))
			if err == nil || time.Since(start) > impatientPause {
				b.Errorf("%s: a person who is watching got %v after %v", name, err, time.Since(start))
			}
			_, err = b.ask(&Caller{}, hello(0))
			if wantError(b, err, true); time.Since(start) < stuckAfter || time.Since(start) > stuckAfter+time.Minute {
				b.Errorf("%s: halted after %v", name, time.Since(start))
			}
		})
	}
}

func TestARowThatBreaksAProxyIsNoOutage(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.respond = func(c call) response {
			if c.User == "bad" {
				return response{Status: http.StatusGatewayTimeout}
			}
			return response{Text: "ok"}
		}
		if _, err := b.ask(&Caller{}, hello(0)); err != nil {
			b.Fatal(err)
		}
		start := time.Now()
		_, err := b.ask(&Caller{}, Request{User: "bad"})
		if wantError(b, err, false, "HTTP 504"); time.Since(start) > 30*time.Second {
			b.Errorf("took %v", time.Since(start))
		}
	})
}
