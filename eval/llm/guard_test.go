package llm

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

// The guard's tests call its checks directly: none of them opens a connection.
func TestGuardDial(t *testing.T) {
	for host, allowed := range map[string]bool{
		"127.0.0.1": true, "::1": true, "10.0.0.5": true, "192.168.1.9": true, "100.100.1.1": true, "203.0.113.7": true,
		"169.254.169.254": false, "169.254.170.2": false, "::ffff:169.254.169.254": false, "fe80::1%eth0": false,
		"64:ff9b::a9fe:a9fe": false, "fd00:ec2::254": false, "100.100.100.200": false, "168.63.129.16": false,
	} {
		if err := guardDial("tcp", net.JoinHostPort(host, "80"), nil); (err == nil) != allowed {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestGuardLooksPastAProxy(t *testing.T) {
	guard := proxyGuard{
		proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test"}),
		lookUp: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			if host == "disguised.test" {
				return []netip.Addr{netip.MustParseAddr("169.254.169.254")}, nil
			}
			return nil, errors.New("no such host")
		},
	}
	for host, allowed := range map[string]bool{
		"api.example.com": true, "disguised.test": false, "169.254.169.254": false, "0xa9fea9fe": false,
		"2852039166": false, "Metadata.Google.Internal.": false,
	} {
		if _, err := guard.choose(&http.Request{URL: &url.URL{Scheme: "http", Host: host}}); (err == nil) != allowed {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestARedirectIsFollowedOnlyWithinItsOrigin(t *testing.T) {
	elsewhere := llmtest.New(t, nil)
	provider := llmtest.New(t, func(c call) response {
		switch {
		case strings.HasPrefix(c.Path, "/moved"):
			return response{Text: c.User + " " + strings.Replace(c.Header.Get("Authorization"), testKey, "key", 1)}
		case c.User == "near":
			return response{Status: 307, Header: http.Header{"Location": {"/moved/chat/completions"}}}
		}
		return response{Status: 307, Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}}
	})
	client := NewPool().Client(provider.Model("m"), llmtest.Access(testKey, eval.Limits{}))
	if reply, err := client.Chat(
		t.Context(),
		Request{User: "near", Params: eval.Params{"seed": 1}},
	); reply.Text != "near Bearer key" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
	_, err := client.Chat(t.Context(), Request{User: "far"})
	if wantError(t, err, true, "redirects", elsewhere.URL); elsewhere.Calls() != 0 {
		t.Error("the other origin was called")
	}
}

func TestConnectionsAreUsedAgain(t *testing.T) {
	var opened atomic.Int64
	server := httptest.NewUnstartedServer(llmtest.Handler(func(c call) response {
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
	client := NewPool().Client(eval.Model{BaseURL: server.URL, Model: "m"}, llmtest.Access("", eval.Limits{}))
	for i := range 100 {
		_, _ = client.Chat(t.Context(), Request{User: "?", Stream: i%2 == 0})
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
		_, err := NewPool().Client(eval.Model{BaseURL: address, Model: "m"}, llmtest.Access("", eval.Limits{})).
			Chat(t.Context(), hello(0))
		wantError(t, err, true, words)
	}
}
