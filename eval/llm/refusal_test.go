package llm

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// formatSent asks about a row that the fake servers here answer with the request, and returns its format.
func (b *bubble) formatSent(request Request) string {
	reply, err := b.ask(&Caller{}, request)
	if err != nil {
		b.Fatal(err)
	}
	return gjson.Get(reply.Text, "response_format.type").Str
}

func TestAFailedGenerationChangesOnlyItsOwnCall(t *testing.T) {
	const groq = `{"error":{"message":"Generated JSON does not match the expected schema.","type":"invalid_request_error",` +
		`"code":"json_validate_failed","failed_generation":"{\"score\":"}}`
	inBubble(t, func(b *bubble) {
		b.respond = func(c call) response {
			if c.User == "hard" && gjson.GetBytes(c.Body, "response_format.json_schema").Exists() {
				return response{Status: 400, Body: groq}
			}
			return response{Text: string(c.Body)}
		}
		for range 2 * fewCalls {
			reply, err := b.ask(&Caller{}, Request{User: "hard", Schema: verdict})
			if err != nil || reply.Usage.Calls != 2 || reply.Usage.Uncounted != 1 {
				b.Fatalf("got %+v, %v", reply.Usage, err)
			}
		}
		if got := b.formatSent(Request{User: "easy", Schema: verdict}); got != "json_schema" {
			b.Errorf("the next row was sent with %q", got)
		}
	})
}

func TestARefusalThatQuotesTheRowTeachesNothing(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.respond = func(c call) response {
			if strings.Contains(c.User, "Why") {
				return response{Status: 400, Text: "Cannot read this input: " + c.User}
			}
			return response{Text: string(c.Body)}
		}
		request := Request{System: "S", Schema: verdict, Params: eval.Params{"temperature": Optional{0}, "seed": 1}}
		for _, request.User = range []string{"Why is my schema bad?", "Why is seed unknown?", "Why is the temperature low?",
			"Why is my system not supported?"} {
			_, err := b.ask(&Caller{}, request)
			wantError(b, err, false, "Cannot read")
		}
		request.User = "Hello"
		reply, _ := b.ask(&Caller{}, request)
		if got := gjson.Get(reply.Text, "[response_format.type,temperature,seed,messages.#]").Raw; got != `["json_schema",0,1,2]` {
			b.Errorf("the next row was sent with %s", got)
		}
	})
}

func TestARefusedSchemaLeavesOtherSchemasAlone(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.respond = enforce(rule{"response_format.json_schema.name", `"deep"`, `{"error":{"message":"Invalid schema"}}`})
		for range 2 * fewCalls {
			if got := b.formatSent(Request{User: "?", Schema: &Schema{Name: "deep", JSON: []byte("{}")}}); got != "json_object" {
				b.Errorf("the refused schema was sent as %q", got)
			}
		}
		if got := b.formatSent(Request{User: "?", Schema: verdict}); got != "json_schema" || b.calls.Load() != 3*fewCalls+1 {
			b.Errorf("the other schema was sent as %q, after %d calls", got, b.calls.Load())
		}
	})
}

func TestTheModelsOwnTemperatureReplacesARefusedDefault(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.model.Temperature = new(0.6)
		b.respond = enforce(rule{"temperature", "0", `{"error":{"message":"invalid temperature: only 0.6 is allowed"}}`})
		reply, err := b.ask(&Caller{}, Request{User: "?", Params: eval.Params{"temperature": Optional{0}}})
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
		"llama.cpp in mid-stream": {Body: events(hiChunk, fullCache)},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(b *bubble) {
				calm := time.Now().Add(2 * time.Minute)
				b.respond = func(call) response {
					if time.Now().Before(calm) {
						return busy
					}
					return response{Text: "ok"}
				}
				if _, errs := b.work(1, 4, 8, hello); errors.Join(errs...) != nil {
					b.Error(errs)
				}
			})
		})
	}
}

func TestCallsThatOverfillASharedContextAllGetThrough(t *testing.T) {
	inBubble(t, func(b *bubble) {
		// The cache holds two calls. A third fails every call that is in flight.
		var mu sync.Mutex
		inFlight, overflows := 0, 0
		b.respond = func(call) response {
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
		if _, errs := b.work(1, 4, 100, hello); errors.Join(errs...) != nil || b.calls.Load() > 125 {
			b.Errorf("100 rows took %d calls: %v", b.calls.Load(), errors.Join(errs...))
		}
	})
}
