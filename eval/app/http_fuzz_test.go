package app_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/app"
)

func FuzzServiceReply(f *testing.F) {
	for _, seed := range []string{
		`{"a": "Yes", "p": [{"text": "x"}], "c": []}`, "{\"a\": \"Y\", \"done\": false}\n{\"a\": \"es\", \"done\": true}\n",
		events(`{"a": "<think>"}`, `{"a": "hm</think>Yes"}`, "[DONE]"), "event: token\r\ndata: {\"a\": \"Y\"}\r\n\r\nevent: end\r\n\r\n",
		events(`{"c": [{"index": 0, "function": {"name": "f", "arguments": "{"}}]}`, `{"c": [{"index": 0, "function": {"arguments": "}"}}]}`),
		events(`{"type": "status", "a": "Searching"}`, `{"type": "text-delta", "a": "Yes", "finish_reason": "stop"}`),
	} {
		f.Add(seed)
	}
	// The service replies with the query that it was sent.
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, _ := io.ReadAll(r.Body)
		_, _ = w.Write(reply)
	}))
	f.Cleanup(echo.Close)
	spec := service(eval.HTTP{
		URL: echo.URL, Body: "{{query}}", Headers: map[string]string{"Content-Type": "text/plain"},
		AnswerPath: "a", PassagesPath: "p", ToolCallsPath: "c",
	})
	f.Fuzz(func(t *testing.T, reply string) {
		ctx := impatient(t)
		output, err := build(t, spec, eval.Model{}).Answer(ctx, rowOf(reply))
		if held, ok := errors.AsType[*app.Held](err); ok {
			output, err = held.Answer(ctx, rowOf(reply))
		}
		if err == nil && strings.TrimSpace(output.Text) == "" && len(output.ToolCalls) == 0 {
			t.Errorf("%q was taken as a blank answer: %+v", reply, output)
		}
	})
}
