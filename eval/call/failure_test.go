package call_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

func TestNamesTheCauseOfAFailure(t *testing.T) {
	const forever = time.Hour
	for _, c := range []struct {
		name   string
		reply  response
		halts  bool
		words  string
		within time.Duration
	}{
		{"bad key", response{Status: 401}, true, "refused the key", 0},
		{"Gemini bad key", response{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid."}}]`}, true,
			"refused the key", 0},
		{"no rights", response{Status: 403}, true, "denied access", 0},
		{"OpenAI no quota", response{Status: 429, Body: `{"error":{"code":"insufficient_quota","message":"Pay."}}`},
			true, "no balance", 0},
		{"DeepSeek no balance", response{Status: 402}, true, "no balance", 0},
		{"unknown model", response{Status: 404, Text: "The model `m` does not exist"}, true, "Check the model name", 0},
		{"Ollama unknown model", response{Status: 404, Body: `{"error":"model 'm' not found"}`}, true, "not known", 0},
		{"wrong path", response{Status: 404, Body: "<html>nope</html>"}, true, "/v1", 0},
		{"a web page", response{Body: "<html>Sign in</html>"}, true, "OpenAI-compatible", 0},
		{"no choices", response{Body: `{"status":"up"}`}, true, "OpenAI-compatible", 0},
		{"Azure's day", response{Status: 429, Header: http.Header{"Retry-After": {"86400"}}}, true, "wait of 24h", 0},
		{"always limited", response{Status: 429}, true, "rate limit", 4 * time.Minute},
		{"Azure filter", response{Status: 400, Body: `{"error":{"code":"content_filter","message":"No."}}`}, false,
			"content filter", 0},
		{"filtered reply", response{Text: "Well", FinishReason: "content_filter"}, false, "content filter", 0},
		{"old vLLM overflow", response{Status: 400,
			Body: `{"object":"error","message":"The maximum context length is 8","code":400}`}, false, "this much text", 0},
		{"llama.cpp overflow", response{Status: 500,
			Body: `{"error":{"code":500,"message":"exceeds the available context size"}}`}, false, "this much text", 0},
		{"overflow in mid-stream", response{Body: ": wait\n\n" + calltest.Events(calltest.HiChunk,
			`{"id":"1","error":"over the context length"}`)}, false, "this much text", 0},
		{"old llama.cpp stream", response{Body: `error: {"code":400,"message":"over the context size"}` + "\n\n"},
			false, "this much text", 0},
		{"over a minute's tokens", response{Status: 429, Text: "Request too large for m"}, false, "this much text", 0},
		{"error under 200", response{Body: `{"error":{"code":402,"message":"Top up."}}`}, true, "Top up.", 0},
		{"other rejection", response{Status: 422, Body: `{"detail":"odd row"}`}, false, "HTTP 422: odd row", 0},
		{"one row's 500", response{Status: 500}, false, "after 14 attempts", 20 * time.Second},
		{"LiteLLM budget", response{Status: 400, Body: `{"error":{"message":"Budget has been exceeded! Current cost: 10.2",` +
			`"type":"budget_exceeded","code":"400"}}`}, true, "no balance", 0},
		{"LiteLLM budget as a rate limit", response{Status: 429, Text: "Budget has been exceeded!"}, true, "no balance", 0},
		{"Zhipu filter", response{Status: 400, Body: `{"error":{"code":"1301","message":"系统检测到敏感内容"}}`}, false,
			"content filter", 0},
		{"OpenRouter overflow", response{Status: 400, Body: calltest.Routed(400, `{"error":{"message":"prompt is too long"}}`)},
			false, "this much text (HTTP 400: Provider returned error: prompt is too long)", 0},
		{"OpenRouter's own key", response{Status: 502, Body: calltest.Routed(502, "Invalid API key")}, false, "server error", time.Minute},
		{"Gemini's recitation", response{Text: "It was", FinishReason: "content_filter: RECITATION"}, false, "content filter", 0},
		{"Zhipu's network error", response{Text: "It was", FinishReason: "network_error"}, false, "network_error), after 14",
			time.Minute},
		{"an unknown finish reason", response{Text: "It was", FinishReason: "paused"}, false, "finish reason paused", 0},
		{"a proxy's stop after a filter", response{Body: calltest.Events(calltest.HiChunk, `{"choices":[{"finish_reason":"SAFETY"}]}`, calltest.StopChunk)},
			false, "content filter", 0},
		{"an unknown charset", response{Body: calltest.HiReply, Header: http.Header{"Content-Type": {"application/json; charset=klingon"}}},
			false, "unknown charset (klingon)", 0},
		{"an undeclared charset", response{Body: strings.Replace(calltest.HiReply, "Hi", "caf\xe9", 1)}, false, "not UTF-8", 0},
		{"hang", response{Hang: true}, false, "within 5m0s, after 3 attempts", forever},
		{"endless", response{Endless: true}, false, "more than 10 MB, after 3 attempts", time.Second},
	} {
		t.Run(c.name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Always(c.reply)
				start := time.Now()
				_, err := b.Ask(&call.Caller{}, llm.Request{User: "?", Stream: true})
				calltest.WantError(b, err, c.halts, `The model "small"`, c.words)
				if time.Since(start) > c.within {
					b.Errorf("took %v", time.Since(start))
				}
			})
		})
	}
}

func TestServerDown(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Text: "ok"})
		b.Down.Store(true)
		start := time.Now()
		_, err := b.Ask(&call.Caller{}, calltest.Hello(0))
		if calltest.WantError(b, err, true, "cannot be reached at http://provider.test"); time.Since(start) > 10*time.Second {
			b.Errorf("took %v", time.Since(start))
		}
		time.AfterFunc(3*time.Second, func() { b.Down.Store(false) })
		if _, err := b.Ask(&call.Caller{}, calltest.Hello(0)); err != nil {
			b.Errorf("a quick restart: %v", err)
		}
	})
}

func TestAnUnreliableServerCausesNoErrors(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(3, 4))
		b.Limit(eval.Limits{Concurrency: 16})
		b.Respond = func(c received) response {
			mu.Lock()
			defer mu.Unlock()
			luck := random.Float64()
			if luck < 0.2 {
				return response{Status: 500}
			}
			return response{Text: c.User, Chunks: 3, Cut: luck < 0.3}
		}
		ask := func(row int) llm.Request {
			return llm.Request{User: fmt.Sprint("row number ", row), Stream: row%2 == 0}
		}
		replies, errs := b.Work(1, 16, 2000, ask)
		for row, reply := range replies {
			if errs[row] != nil || reply.Text != ask(row).User {
				b.Fatalf("row %d: %q, %v", row, reply.Text, errs[row])
			}
		}
	})
}

func TestABrokenServerHaltsButBadRowsDoNot(t *testing.T) {
	for _, status := range []int{500, 400} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Always(response{Status: status})
			_, errs := b.Work(1, 4, 1000, calltest.Hello)
			lost := 0
			for _, err := range errs {
				if !eval.Halts(err) && !errors.Is(err, call.ErrStopped) {
					lost++
				}
			}
			if !eval.Halts(errors.Join(errs...)) || status == 500 && lost > 0 || lost >= call.ManyCalls {
				b.Errorf("HTTP %d for all: %d row errors, halted %v", status, lost, eval.Halts(errors.Join(errs...)))
			}

			// Enough bad rows in a row to occupy every worker.
			b.Respond = func(c received) response {
				if c.User == "Hello" {
					return response{Status: status}
				}
				return response{Text: "ok"}
			}
			_, errs = b.Work(1, 4, 30, calltest.Hello)
			for _, err := range errs {
				calltest.WantError(b, err, false, fmt.Sprint("HTTP ", status))
			}
		})
	}
}

func TestAnImpatientCallerIsAnsweredQuickly(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		start := time.Now()
		b.Always(response{Status: 500})
		_, err := b.Ask(&call.Caller{Impatient: true}, calltest.Hello(0))
		calltest.WantError(b, err, false, "after 2 attempts")
		b.Always(response{Status: 429, Header: http.Header{"Retry-After": {"60"}}})
		_, err = b.Ask(&call.Caller{Impatient: true}, calltest.Hello(0))
		calltest.WantError(b, err, false, "rate limit")
		_, err = b.Ask(&call.Caller{Impatient: true}, calltest.Hello(0))
		if calltest.WantError(b, err, false, "at its limit"); time.Since(start) > time.Second {
			b.Errorf("took %v", time.Since(start))
		}
	})
}

func TestAnEchoedKeyIsHidden(t *testing.T) {
	const key = "sk-live/7d1e+f00d="
	echo := strings.Repeat("x", 290) + key + " " + url.QueryEscape(key) + " Basic dXNlcjpwYXNz"
	for _, reply := range []response{
		{Status: 401, Text: echo}, {Status: 500, Body: echo}, {Body: echo}, {Text: echo, Chunks: 40},
		{Status: 400, Body: `{"oops":"` + strings.ReplaceAll(key, "/", `\/`) + `"}`},
		{Status: 307, Header: http.Header{"Location": {"http://other.test/" + key}}},
	} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Access.Store(
				&eval.Access{Secrets: eval.Secrets{Key: key,
					Headers: map[string]eval.Secret{"X-Auth": "Basic dXNlcjpwYXNz"}}},
			)
			b.Always(reply)
			caller := &call.Caller{Trace: true}
			got, err := b.Ask(caller, llm.Request{User: "?", Stream: true})
			if seen := fmt.Sprint(got, err, caller.TakeExchanges()); call.Mentions(seen, "sk-live", "7d1e", "dXNlcjpwYXNz") {
				b.Errorf("a secret shows in %s", seen)
			}
		})
	}
}

func TestARowsOwnWordsAreNotTakenForTheServers(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if strings.Contains(c.User, "invalid API key") {
				return response{Status: 400, Text: "Cannot read this input: " + c.User}
			}
			return response{Text: "ok"}
		}
		if _, err := b.Ask(&call.Caller{}, llm.Request{User: "Why do I get invalid API key?"}); err == nil || eval.Halts(err) {
			b.Errorf("want a row error, got %v", err)
		}
	})
}
