package app_test

import (
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/call"
)

func service(spec eval.HTTP) eval.App { return eval.App{Kind: eval.AppHTTP, HTTP: spec} }

// serve returns an application whose service is handler. The spec's URL is only a path and query.
func serve(t *testing.T, spec eval.HTTP, handler http.HandlerFunc) app.Application {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	spec.URL = server.URL + spec.URL
	return build(t, service(spec), eval.Model{})
}

type received struct {
	*http.Request
	body []byte
}

// capture returns a function that has a row answered and gives the request that it made.
func capture(t *testing.T, spec eval.HTTP, reply string) func(eval.Row) received {
	t.Helper()
	requests := make(chan received, 1)
	application := serve(t, spec, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- received{r, body}
		_, _ = io.WriteString(w, reply)
	})
	return func(row eval.Row) received {
		if _, err := application.Answer(t.Context(), row); err != nil {
			t.Fatal(err)
		}
		return <-requests
	}
}

func TestAnyTextArrivesAsItWas(t *testing.T) {
	asJSON := capture(t, eval.HTTP{
		Body: `{"in": "\"{{query}}\\", "bare": {{query}}, "k": {{Top K}}, "passages": {{passages}}}`,
	}, "ok")
	asForm := capture(t, eval.HTTP{Body: "q={{query}}&lang=en", Headers: map[string]string{"X-Q": "{{query}}"}}, "ok")
	inURL := capture(t, eval.HTTP{URL: "/ask/x{{query}}?q={{query}}&note=a b"}, "ok")

	random := rand.New(rand.NewPCG(5, 6))
	parts := []string{`"`, `\`, "\n", "\r\n", "\x01", "&", "=", "#", "?", "/", "+", " ", "%", "%2F", "@", "42",
		"{{Top K}}", "退", "}"}
	for range 100 {
		var query string
		for range 1 + random.IntN(6) {
			query += parts[random.IntN(len(parts))]
		}
		var got map[string]any
		r := asJSON(rowOf(query))
		want := map[string]any{"in": `"` + query + `\`, "bare": query, "k": 5.0, "passages": []any{"one", "two"}}
		if err := json.Unmarshal(r.body, &got); err != nil || !reflect.DeepEqual(got, want) ||
			r.Header.Get("Content-Type") != "application/json" {
			t.Fatalf("%q in JSON: %s", query, r.body)
		}
		r = asForm(rowOf(query))
		if form, _ := url.ParseQuery(string(r.body)); !reflect.DeepEqual(form, url.Values{"q": {query}, "lang": {"en"}}) {
			t.Fatalf("%q in a form: %s", query, r.body)
		}
		r = inURL(rowOf(query))
		if r.Method != http.MethodGet || r.URL.Path != "/ask/x"+query || r.URL.Query().Get("q") != query {
			t.Fatalf("%q in a URL: %s", query, r.URL)
		}
	}
}

func TestEachRowIsAFreshConversationWithTheSecrets(t *testing.T) {
	ask := capture(t, eval.HTTP{Preset: "anythingllm"}, `{"textResponse":"ok"}`)
	first, second := ask(rowOf("?")), ask(rowOf("?"))
	if string(first.body) == string(second.body) {
		t.Errorf("both rows sent %s", first.body)
	}
	if first.Header.Get("Authorization") != "Bearer "+key || first.Header.Get("X-Tenant") != secretHeader {
		t.Errorf("headers: %v", first.Header)
	}
}

func TestARowCannotLeaveTheURLsPath(t *testing.T) {
	application := serve(t, eval.HTTP{URL: "/ask/{{query}}"}, func(http.ResponseWriter, *http.Request) { t.Error("called") })
	output, err := application.Answer(t.Context(), rowOf("../admin"))
	wantRowError(t, output, err, "usable URL")
}

func TestTryItShowsTheRawReplyWithoutSecrets(t *testing.T) {
	application := serve(t, eval.HTTP{URL: "/ask", AnswerPath: "text"}, func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"headers": r.Header})
	})
	caller := &call.Caller{Trace: true, Impatient: true}
	output, err := application.Answer(call.WithCaller(t.Context(), caller), rowOf("why"))
	wantRowError(t, output, err, `nothing at "text"`)
	exchange := caller.TakeExchanges()[0]
	seen := exchange.User + exchange.Reply + err.Error()
	if !strings.Contains(exchange.User, `{"query": "why"}`) || !strings.Contains(exchange.Reply, `"X-Tenant":["[hidden]"]`) ||
		strings.Contains(seen, key) || strings.Contains(seen, secretHeader) {
		t.Errorf("got %+v, %v", exchange, err)
	}
}

func TestFailuresOfAService(t *testing.T) {
	var calls, status atomic.Int64
	application := serve(t, eval.HTTP{}, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case calls.Add(1) == 1:
			w.WriteHeader(http.StatusBadGateway)
		case strings.Contains(string(body), "DROP TABLE"):
			w.WriteHeader(http.StatusForbidden)
		case status.Load() != 0:
			w.WriteHeader(int(status.Load()))
		}
		_, _ = io.WriteString(w, "ok")
	})
	if output, err := application.Answer(t.Context(), rowOf("?")); output.Text != "ok" || output.Usage.Calls != 1 {
		t.Errorf("a 502 was not retried: %+v, %v", output, err)
	}
	output, err := application.Answer(t.Context(), rowOf("What does DROP TABLE do?"))
	wantRowError(t, output, err, "denied access")
	for _, everyRow := range []int64{401, 403, 404, 405} {
		status.Store(everyRow)
		if _, err := application.Answer(t.Context(), rowOf("?")); !eval.Halts(err) {
			t.Errorf("HTTP %d did not halt: %v", everyRow, err)
		}
	}
}
