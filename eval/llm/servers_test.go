package llm_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

var verdict = &llm.Schema{Name: "verdict", JSON: []byte(`{"properties":{"reason":{},"score":{}}}`)}

// rule is a server's objection to any request that has something at a path.
type rule struct {
	path, value, body string
}

func enforce(rules ...rule) func(received) response {
	return func(c received) response {
		for _, r := range rules {
			if found := gjson.GetBytes(c.Body, r.path); found.Exists() && (r.value == "" || found.Raw == r.value) {
				return response{Status: 400, Body: r.body}
			}
		}
		return response{Text: string(c.Body)}
	}
}

const restrictedToThinking = `{"error":{"message":"The value of the enable_thinking parameter is restricted to True."}}`

func TestLearnsWhatAServerAccepts(t *testing.T) {
	judge := llm.Request{
		System: "Be fair.",
		User:   "Hi",
		Schema: verdict,
		Params: eval.Params{"temperature": 0, "top_p": 0.5, "max_tokens": 9},
	}
	byDefault := llm.Request{User: "Hi", Schema: verdict, Params: eval.Params{"temperature": llm.Optional{0}}}
	streamed := llm.Request{System: "Be fair.", User: "Hi", Stream: true}
	for _, c := range []struct {
		name    string
		request llm.Request
		rules   []rule
		want    map[string]string
	}{
		{"a plain server", judge, nil, map[string]string{
			"temperature": "0", "max_tokens": "9", "response_format.json_schema.schema": string(verdict.JSON),
		}},
		{"OpenAI reasoning", judge, []rule{
			{"max_tokens", "", `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. ` +
				`Use 'max_completion_tokens' instead.","param":"max_tokens","code":"unsupported_parameter"}}`},
			{"temperature", "", `{"error":{"message":"Unsupported value: only the default (1) is.","param":"temperature"}}`},
			{"top_p", "", `{"error":{"message":"Unsupported parameter.","param":"top_p"}}`},
		}, map[string]string{"max_completion_tokens": "9", "max_tokens": "", "temperature": "", "top_p": ""}},
		{"OpenAI, not verified to stream", streamed, []rule{
			{"stream", "true", `{"error":{"message":"Your organization must be verified.","param":"stream"}}`},
		}, map[string]string{"stream": "false", "stream_options": ""}},
		{"Azure, old API version", streamed, []rule{
			{"stream_options", "", `{"error":{"message":"Unrecognized request argument supplied: stream_options"}}`},
		}, map[string]string{"stream": "true", "stream_options": ""}},
		{"Ollama", llm.Request{User: "Hi", Params: eval.Params{"max_completion_tokens": 9}}, nil,
			map[string]string{"max_tokens": "9", "max_completion_tokens": ""}},
		{"DeepSeek", judge, []rule{
			{"response_format.json_schema", "", `{"error":{"message":"This response_format type is unavailable now"}}`},
		}, map[string]string{"response_format": `{"type":"json_object"}`, "temperature": "0"}},
		{"no JSON mode at all", judge, []rule{
			{"response_format", "", `{"object":"error","message":"response_format is not supported","code":400}`},
		}, map[string]string{"response_format": ""}},
		{"JSON mode turned off", llm.Request{User: "Hi", Schema: verdict, Params: eval.Params{"response_format": nil}}, nil,
			map[string]string{"response_format": ""}},
		{"DashScope, thinking", judge, []rule{
			{"[enable_thinking]", "[]", `{"error":{"message":"parameter.enable_thinking must be set to false for non-streaming calls"}}`},
		}, map[string]string{"enable_thinking": "false", "stream": "false"}},
		{"DashScope, streams only", judge, []rule{
			{"stream", "false", `{"error":{"message":"This model only support stream mode, please enable the stream parameter"}}`},
		}, map[string]string{"stream": "true", "stream_options.include_usage": "true"}},
		{"cannot stream, and does not say so", streamed, []rule{{"stream", "true", `{"detail":"Bad request"}`}},
			map[string]string{"stream": "false"}},
		{"no stream_options, and does not say so", streamed, []rule{{"stream_options", "", "Bad request"}},
			map[string]string{"stream": "true", "stream_options": ""}},
		{"no JSON mode, and does not say so", judge, []rule{{"response_format", "", "Bad request"}},
			map[string]string{"response_format": "", "temperature": "0"}},
		{"Moonshot", byDefault, []rule{
			{"temperature", "", `{"error":{"message":"invalid temperature: only 0.6 is allowed for this model"}}`},
		}, map[string]string{"temperature": "", "response_format.type": `"json_schema"`}},
		{"our temperature is out of range", byDefault, []rule{{"temperature", "", `{"detail":"temperature must be positive"}`}},
			map[string]string{"temperature": "", "response_format.type": `"json_schema"`}},
		{"our temperature, and does not say so", byDefault, []rule{{"temperature", "", "Bad request"}},
			map[string]string{"temperature": "", "response_format.type": `"json_schema"`}},
		{"DashScope, thinking only", byDefault, []rule{
			{"enable_thinking", "false", restrictedToThinking},
			{"response_format", "", `{"error":{"message":"Json mode response is not supported when enable_thinking is true"}}`},
		}, map[string]string{"response_format": "", "enable_thinking": "", "temperature": "0"}},
		{"DashScope, thinking only and streams only", byDefault, []rule{
			{"enable_thinking", "false", restrictedToThinking},
			{"stream", "false", `{"error":{"message":"parameter.enable_thinking must be set to false for non-streaming calls"}}`},
		}, map[string]string{"stream": "true", "enable_thinking": ""}},
		{"OpenRouter", judge, []rule{{"top_p", "", calltest.Routed(400, `{"error":{"message":"Unsupported.","param":"top_p"}}`)}},
			map[string]string{"top_p": "", "temperature": "0", "response_format.type": `"json_schema"`}},
		{"no system role", streamed, []rule{
			{"messages.0.role", `"system"`, `{"error":{"message":"System role not supported"}}`},
		}, map[string]string{"messages": `[{"role":"user","content":"Be fair.\n\nHi"}]`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Respond = enforce(c.rules...)
				replies, errs := b.Work(1, 4, 4, func(int) llm.Request { return c.request })
				for i, reply := range replies {
					if errs[i] != nil || reply.Usage.Calls != 1 {
						b.Fatalf("error %v, usage %+v", errs[i], reply.Usage)
					}
					for path, want := range c.want {
						if got := gjson.Get(reply.Text, path).Raw; got != want {
							b.Errorf("%s = %s, want %s", path, got, want)
						}
					}
				}
				before := b.Calls.Load()
				if _, err := b.Ask(&call.Caller{}, c.request); err != nil || b.Calls.Load() != before+1 {
					b.Errorf("not remembered: %d more calls, error %v", b.Calls.Load()-before, err)
				}
			})
		})
	}
}

func TestOneRefusedValueDoesNotDropAnother(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = enforce(rule{"temperature", "1.5", `{"error":{"message":"Unsupported value","param":"temperature"}}`})
		hot, cold := b.Client(), b.Client()
		_, _ = hot.Chat(b.Context(), llm.Request{User: "Hi", Params: eval.Params{"temperature": 1.5}})
		reply, _ := cold.Chat(b.Context(), llm.Request{User: "Hi", Params: eval.Params{"temperature": 0}})
		if gjson.Get(reply.Text, "temperature").Raw != "0" || !slices.Equal(hot.Ignored(), []string{"temperature=1.5"}) {
			b.Errorf("sent %s, ignoring %v", reply.Text, hot.Ignored())
		}
		if ignored := cold.Ignored(); ignored != nil {
			b.Errorf("a client that never sent them lists %v", ignored)
		}
	})
}

func TestAValueOutOfRangeHaltsRatherThanBeingDropped(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = enforce(rule{"temperature", "", `{"error":{"message":"Expected a value <= 2","param":"temperature"}}`})
		_, err := b.Ask(&call.Caller{}, llm.Request{User: "Hi", Params: eval.Params{"temperature": 7}})
		calltest.WantError(b, err, true, "parameter temperature", "<= 2")
	})
}

func TestWaitsAsLongAsItIsTold(t *testing.T) {
	const gemini = `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing",` +
		`"status":"RESOURCE_EXHAUSTED","details":[{"@type":"QuotaFailure"},{"retryDelay":"34.4s"}]}}]`
	for _, c := range []struct {
		name    string
		refusal response
		wait    time.Duration
	}{
		{"OpenAI, milliseconds", response{Status: 429,
			Header: http.Header{"Retry-After-Ms": {"2500"}, "Retry-After": {"9"}}}, 2500 * time.Millisecond},
		{"OpenAI, seconds", response{Status: 429, Header: http.Header{"Retry-After": {"240"}}}, 4 * time.Minute},
		{"OpenAI, date", response{Status: 429, Header: http.Header{
			"Date": {"Mon, 02 Jan 2006 15:04:05 GMT"}, "Retry-After": {"Mon, 02 Jan 2006 15:04:25 GMT"},
		}}, 20 * time.Second},
		{"Gemini", response{Status: 429, Body: gemini}, 34400 * time.Millisecond},
		{"DashScope quota", response{Status: 429,
			Body: `{"error":{"code":"insufficient_quota","message":"Allocated quota exceeded"}}`}, 0},
		{"Ollama's queue", response{Status: 503, Body: `{"error":"server busy, please try again"}`}, 0},
		{"Anthropic overloaded", response{Status: 529}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.InTurn(c.refusal, response{Text: "ok"})
				start := time.Now()
				reply, err := b.Ask(&call.Caller{}, calltest.Hello(0))
				if took := time.Since(
					start,
				); err != nil || reply.Usage.Calls != 1 || took < c.wait ||
					took > c.wait+time.Second {
					b.Errorf("took %v, want %v; usage %+v, error %v", took, c.wait, reply.Usage, err)
				}
			})
		})
	}
}

func TestWaitsForAModelToLoad(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		ready := time.Now().Add(100 * time.Second)
		b.Respond = func(received) response {
			if time.Now().Before(ready) {
				return response{
					Status: 503,
					Body:   `{"error":{"code":503,"message":"Loading model","type":"unavailable_error"}}`,
				}
			}
			return response{Text: "ok"}
		}
		if _, errs := b.Work(1, 4, 8, calltest.Hello); slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
			b.Error(errs)
		}
	})
}

func TestAzure(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Model.BaseURL = "http://provider.test/openai/deployments/gpt-4.1/chat/completions?api-version=2025-01-01"
		b.Respond = func(c received) response {
			return response{Text: strings.Join([]string{
				c.Path, c.Header.Get("Authorization"), strings.Replace(c.Header.Get("Api-Key"), calltest.Key, "the key", 1),
			}, "|")}
		}
		const want = "/openai/deployments/gpt-4.1/chat/completions?api-version=2025-01-01||the key"
		if reply, err := b.Ask(&call.Caller{}, calltest.Hello(0)); reply.Text != want {
			b.Errorf("got %q, %v", reply.Text, err)
		}
	})
}

func TestAPassingFaultTeachesNothing(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if c.Number == 1 {
				return response{Status: 500, Text: "Unexpected system error in stream, unknown schema"}
			}
			return response{Text: c.System + gjson.GetBytes(c.Body, "[stream,response_format.type]").Raw}
		}
		reply, err := b.Ask(&call.Caller{}, llm.Request{System: "S", User: "?", Stream: true, Schema: verdict})
		if reply.Text != `S[true,"json_schema"]` {
			b.Errorf("got %s, %v", reply.Text, err)
		}
	})
}

func TestARowThatIsRejectedInAnyFormTeachesNothing(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = enforce(rule{"messages.0.content", `"bad"`, "Bad request"})
		_, err := b.Ask(&call.Caller{}, llm.Request{User: "bad", Stream: true, Schema: verdict})
		calltest.WantError(b, err, false, "rejected the request")
		reply, _ := b.Ask(&call.Caller{}, llm.Request{User: "good", Stream: true, Schema: verdict})
		if got := gjson.Get(reply.Text, "[stream,response_format.type]").Raw; got != `[true,"json_schema"]` {
			b.Errorf("the next row was sent with %s", got)
		}
	})
}

func TestAParameterIsSentUnderItsOwnNameWhateverThatHolds(t *testing.T) {
	params := eval.Params{"temperature": 0.0, "nested": map[string]any{"a.b": []any{1.0, "<"}}}
	for _, name := range []string{"", "a.b", "0", "-1", ":x", "*", "m?del", "#", "@this", "a|b", `a\b`, `"`, "messages.0", "温度", "a\nb"} {
		params[name] = name
	}
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response { return response{Text: string(c.Body)} }
		reply, err := b.Ask(&call.Caller{}, llm.Request{User: "Hello", Params: params})
		var sent eval.Params
		if err := cmp.Or(err, json.Unmarshal([]byte(reply.Text), &sent)); err != nil {
			b.Fatal(err)
		}
		want := params.With(eval.Params{
			"model": "m", "stream": false, "messages": []any{map[string]any{"role": "user", "content": "Hello"}},
		})
		if !reflect.DeepEqual(sent, want) {
			b.Errorf("sent %s", reply.Text)
		}
	})
}
