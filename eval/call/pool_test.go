package call_test

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/call/calltest"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

func TestARedirectIsFollowedOnlyWithinItsOrigin(t *testing.T) {
	elsewhere := llmtest.New(t, nil)
	provider := llmtest.New(t, func(c received) response {
		switch {
		case strings.HasPrefix(c.Path, "/moved"):
			return response{Text: c.User + " " + strings.Replace(c.Header.Get("Authorization"), calltest.Key, "key", 1)}
		case c.User == "near":
			return response{Status: 307, Header: http.Header{"Location": {"/moved/chat/completions"}}}
		}
		return response{Status: 307, Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}}
	})
	client := llm.NewPool().Client(provider.Model("m"), llmtest.Access(calltest.Key, eval.Limits{}))
	if reply, err := client.Chat(
		t.Context(),
		llm.Request{User: "near", Params: eval.Params{"seed": 1}},
	); reply.Text != "near Bearer key" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	_, err := client.Chat(t.Context(), llm.Request{User: "far"})
	if calltest.WantError(t, err, true, "redirects", elsewhere.URL); elsewhere.Calls() != 0 {
		t.Error("the other origin was called")
	}
}

func TestConnectionsAreUsedAgain(t *testing.T) {
	var opened atomic.Int64
	server := httptest.NewUnstartedServer(llmtest.Handler(func(c received) response {
		if c.Number%5 == 0 {
			return response{Status: 400}
		}
		return response{Text: "abc", Chunks: 3, ChunkDelay: 1}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			opened.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	client := llm.NewPool().Client(eval.Model{BaseURL: server.URL, Model: "m"}, llmtest.Access("", eval.Limits{}))
	for i := range 100 {
		_, _ = client.Chat(t.Context(), llm.Request{User: "?", Stream: i%2 == 0})
	}
	if opened.Load() > 10 {
		t.Errorf("%d connections for 100 calls", opened.Load())
	}
}

func TestTLSMistakesHaltAtOnce(t *testing.T) {
	plain, untrusted := llmtest.New(t, nil), httptest.NewUnstartedServer(llmtest.Handler(nil))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	for address, words := range map[string]string{
		strings.Replace(plain.URL, "http:", "https:", 1): "http:// in place of", untrusted.URL: "not trusted",
	} {
		_, err := llm.NewPool().Client(eval.Model{BaseURL: address, Model: "m"}, llmtest.Access("", eval.Limits{})).
			Chat(t.Context(), calltest.Hello(0))
		calltest.WantError(t, err, true, words)
	}
}
