package llm_test

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

// formatSent asks about a row that the fake servers here answer with the request, and returns its format.
func formatSent(b *calltest.Bubble, request llm.Request) string {
	reply, err := b.Ask(&call.Caller{}, request)
	if err != nil {
		b.Fatal(err)
	}
	return gjson.Get(reply.Text, "response_format.type").Str
}

func TestAFailedGenerationChangesOnlyItsOwnCall(t *testing.T) {
	const groq = `{"error":{"message":"Generated JSON does not match the expected schema.","type":"invalid_request_error",` +
		`"code":"json_validate_failed","failed_generation":"{\"score\":"}}`
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if c.User == "hard" && gjson.GetBytes(c.Body, "response_format.json_schema").Exists() {
				return response{Status: 400, Body: groq}
			}
			return response{Text: string(c.Body)}
		}
		for range 2 * llm.EnoughCalls {
			reply, err := b.Ask(&call.Caller{}, llm.Request{User: "hard", Schema: verdict})
			if err != nil || reply.Usage.Calls != 2 || reply.Usage.Uncounted != 1 {
				b.Fatalf("got %+v, %v", reply.Usage, err)
			}
		}
		if got := formatSent(b, llm.Request{User: "easy", Schema: verdict}); got != "json_schema" {
			b.Errorf("the next row was sent with %q", got)
		}
	})
}

func TestARefusalThatQuotesTheRowTeachesNothing(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if strings.Contains(c.User, "Why") {
				return response{Status: 400, Text: "Cannot read this input: " + c.User}
			}
			return response{Text: string(c.Body)}
		}
		request := llm.Request{System: "S", Schema: verdict, Params: eval.Params{"temperature": llm.Optional{0}, "seed": 1}}
		for _, request.User = range []string{"Why is my schema bad?", "Why is seed unknown?", "Why is the temperature low?",
			"Why is my system not supported?"} {
			_, err := b.Ask(&call.Caller{}, request)
			calltest.WantError(b, err, false, "Cannot read")
		}
		request.User = "Hello"
		reply, _ := b.Ask(&call.Caller{}, request)
		if got := gjson.Get(reply.Text, "[response_format.type,temperature,seed,messages.#]").Raw; got != `["json_schema",0,1,2]` {
			b.Errorf("the next row was sent with %s", got)
		}
	})
}

func TestARefusedSchemaLeavesOtherSchemasAlone(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = enforce(rule{"response_format.json_schema.name", `"deep"`, `{"error":{"message":"Invalid schema"}}`})
		for range 2 * llm.EnoughCalls {
			if got := formatSent(b, llm.Request{User: "?", Schema: &llm.Schema{Name: "deep", JSON: []byte("{}")}}); got != "json_object" {
				b.Errorf("the refused schema was sent as %q", got)
			}
		}
		if got := formatSent(b, llm.Request{User: "?", Schema: verdict}); got != "json_schema" || b.Calls.Load() != 3*llm.EnoughCalls+1 {
			b.Errorf("the other schema was sent as %q, after %d calls", got, b.Calls.Load())
		}
	})
}

func TestTheModelsOwnTemperatureReplacesARefusedDefault(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Model.Temperature = new(0.6)
		b.Respond = enforce(rule{"temperature", "0", `{"error":{"message":"invalid temperature: only 0.6 is allowed"}}`})
		reply, err := b.Ask(&call.Caller{}, llm.Request{User: "?", Params: eval.Params{"temperature": llm.Optional{0}}})
		if got := gjson.Get(reply.Text, "temperature").Raw; got != "0.6" {
			b.Errorf("sent %q, %v", got, err)
		}
	})
}

func TestAServerUnderLoadIsWaitedFor(t *testing.T) {
	const fullCache = `{"error":{"code":500,"message":"Context size has been exceeded.","type":"server_error"}}`
	for name, busy := range map[string]response{
		"Gemini": {Status: 503, Body: `[{"error":{"code":503,"status":"UNAVAILABLE",` +
			`"message":"This model is currently experiencing high demand. Spikes in demand are usually temporary."}}]`},
		"llama.cpp":               {Status: 500, Body: fullCache},
		"llama.cpp in mid-stream": {Body: calltest.Events(calltest.HiChunk, fullCache)},
	} {
		t.Run(name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				calm := time.Now().Add(2 * time.Minute)
				b.Respond = func(received) response {
					if time.Now().Before(calm) {
						return busy
					}
					return response{Text: "ok"}
				}
				if _, errs := b.Work(1, 4, 8, calltest.Hello); errors.Join(errs...) != nil {
					b.Error(errs)
				}
			})
		})
	}
}

func TestCallsThatOverfillASharedContextAllGetThrough(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		// The cache holds two calls. A third fails every call that is in flight.
		var mu sync.Mutex
		inFlight, overflows := 0, 0
		b.Respond = func(received) response {
			mu.Lock()
			before := overflows
			if inFlight++; inFlight > 2 {
				overflows++
			}
			mu.Unlock()
			time.Sleep(10 * time.Second)
			mu.Lock()
			defer mu.Unlock()
			if inFlight--; overflows > before {
				return response{Status: 500, Text: "Context size has been exceeded."}
			}
			return response{Text: "ok"}
		}
		if _, errs := b.Work(1, 4, 100, calltest.Hello); errors.Join(errs...) != nil || b.Calls.Load() > 125 {
			b.Errorf("100 rows took %d calls: %v", b.Calls.Load(), errors.Join(errs...))
		}
	})
}
