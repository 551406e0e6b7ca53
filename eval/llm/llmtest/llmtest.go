// Package llmtest is a fake OpenAI-compatible provider, for tests and the benchmark.
package llmtest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"assay/eval"
)

// Call is one request to the provider.
type Call struct {
	Context context.Context
	// Number counts the provider's calls from 1.
	Number int
	// Path is the request's path and query.
	Path   string
	Header http.Header
	Body   []byte

	Model, System, User string
	Stream              bool
	// Input holds the texts of an embeddings call. It is nil in a chat call.
	Input []string
}

// Response says how the provider answers a Call. The zero value is an empty, complete reply.
type Response struct {
	Text string
	// ToolCalls follow the Text. The provider gives them their IDs.
	ToolCalls []eval.ToolCall
	// Chunks is how many pieces a streamed Text comes in: 1 unless given.
	Chunks int
	// Delay comes before the reply, and ChunkDelay between its chunks.
	Delay, ChunkDelay time.Duration
	// FinishReason is "stop", or "tool_calls" with those, unless given.
	FinishReason string
	// InputTokens and OutputTokens are a quarter of the bytes, rounded up, unless given. NoUsage leaves them out.
	InputTokens, OutputTokens int
	NoUsage                   bool
	// Vectors replace the Embedding of each input.
	Vectors [][]float32

	// Status is 200 unless given. With another status and no Body, Text is the message of an OpenAI error.
	Status int
	// Body is sent as it is, in place of a well-formed reply.
	Body   string
	Header http.Header

	// Cut ends the reply halfway, with no sign of trouble from HTTP.
	Cut bool
	// Hang sends nothing until the client gives up. Endless sends text until then.
	Hang, Endless bool
}

// Server is a running fake provider.
type Server struct {
	// URL is the base URL. It ends in /v1.
	URL     string
	handler *handler
}

// New starts a provider that lasts as long as the test. respond is called concurrently; nil echoes the user message.
func New(t testing.TB, respond func(Call) Response) *Server {
	t.Helper()
	h := &handler{respond: respond}
	server := httptest.NewServer(h)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return &Server{URL: server.URL + "/v1", handler: h}
}

// Calls returns how many calls have arrived, refused ones included.
func (s *Server) Calls() int { return int(s.handler.calls.Load()) }

// Model returns a model on this provider. name is both its name in Assay and its name at the provider.
func (s *Server) Model(name string) eval.Model {
	return eval.Model{Name: name, BaseURL: s.URL, Model: name}
}

// Handler returns the provider as a handler. It serves any path that ends in /chat/completions or /embeddings.
func Handler(respond func(Call) Response) http.Handler { return &handler{respond: respond} }

type handler struct {
	respond func(Call) Response
	calls   atomic.Int64
}

// Access returns an AccessFunc that always gives the same key and limits.
func Access(key string, limits eval.Limits) eval.AccessFunc {
	return func() (eval.Access, error) {
		return eval.Access{Secrets: eval.Secrets{Key: eval.Secret(key)}, Limits: limits}, nil
	}
}
