package llm_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

// BenchmarkChat measures a call over loopback. The server replays a recorded reply, but its share is in the figure.
func BenchmarkChat(b *testing.B) {
	schema := &llm.Schema{Name: "verdict", JSON: []byte(`{"type":"object","properties":{"reason":{"type":"string"}}}`)}
	text := strings.Repeat("Refunds take five days. ", 25)
	for _, c := range []struct {
		name    string
		request llm.Request
		chunks  int
	}{
		{"plain", llm.Request{System: text, User: text, Schema: schema, Params: eval.Params{"temperature": 0}}, 0},
		{"5 chunks", llm.Request{User: "How long do refunds take?", Stream: true}, 5},
		{"200 chunks", llm.Request{User: "How long do refunds take?", Stream: true}, 200},
	} {
		b.Run(c.name, func(b *testing.B) {
			recorded := httptest.NewRecorder()
			body := `{"stream":false}`
			if c.request.Stream {
				body = `{"stream":true,"stream_options":{"include_usage":true}}`
			}
			llmtest.Handler(func(llmtest.Call) llmtest.Response { return llmtest.Response{Text: text, Chunks: c.chunks} }).
				ServeHTTP(recorded, httptest.NewRequest(http.MethodPost, "/chat/completions", bytes.NewBufferString(body)))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body)
				_, _ = w.Write(recorded.Body.Bytes())
			}))
			defer server.Close()
			client := llm.NewPool().Client(eval.Model{BaseURL: server.URL, Model: "m"}, llmtest.Access(calltest.Key, eval.Limits{}))
			ctx := call.WithCaller(b.Context(), &call.Caller{})
			b.ReportAllocs()
			for b.Loop() {
				if reply, err := client.Chat(ctx, c.request); err != nil || reply.Text != text {
					b.Fatal(reply, err)
				}
			}
		})
	}
}
