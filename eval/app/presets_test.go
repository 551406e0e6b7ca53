package app_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
)

func TestAProductsFaultOfSettingsHaltsWithItsTrueCause(t *testing.T) {
	const providerKey = `"code":"completion_request_error","status":400,"message":"[openai] Incorrect API key provided"}`
	for _, c := range []struct {
		spec         eval.HTTP
		status       int
		reply, words string
	}{
		{ragflow, 200, `{"code":109,"data":false,"message":"No authorization."}`, "(chat_id)"},
		{ragflow, 401, `{"code":401,"message":"<Unauthorized '401: Unauthorized'>"}`, "refused the key"},
		{fastGPT, 500, `{"code":514,"statusText":"unAuthApiKey","message":"Api Key 不合法","data":null}`, "refused the key"},
		{fastGPT, 500, `{"code":500,"message":"Key is error. You need to use the app key rather than the account key."}`, "(app_id)"},
		{dify, 401, `{"code":"unauthorized","message":"Access token is invalid","status":401}`, "refused the key"},
		{dify, 400, `{` + providerKey, "Model Provider"},
		{dify, 200, events(`{"event":"error",` + providerKey), "Model Provider"},
		{dify, 400, `{"code":"not_chat_app","message":"Please check if your app mode matches.","status":400}`, "dify-workflow"},
		{difyWorkflow, 200, events(`{"event":"workflow_finished","data":{"status":"failed","error":"Invalid API key"}}`),
			"Model Provider"},
	} {
		var calls atomic.Int64
		application := serve(t, c.spec, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.reply)
		})
		_, err := application.Answer(t.Context(), rowOf("?"))
		if !eval.Halts(err) || !strings.Contains(err.Error(), c.words) || calls.Load() > 2 {
			t.Errorf("%s gave %v after %d calls; want a halt with %q", c.reply, err, calls.Load(), c.words)
		}
	}
}

func TestAPausedDifyRunIsStartedOnce(t *testing.T) {
	for _, spec := range []eval.HTTP{dify, difyWorkflow} {
		var runs atomic.Int64
		application := serve(t, spec, func(w http.ResponseWriter, _ *http.Request) {
			runs.Add(1)
			_, _ = io.WriteString(w, events(`{"event":"workflow_started"}`, `{"event":"human_input_required"}`,
				`{"event":"workflow_paused","data":{"paused_nodes":["approve"]}}`))
		})
		output, err := application.Answer(t.Context(), rowOf("?"))
		if wantRowError(t, output, err, "Human Input"); runs.Load() != 1 {
			t.Errorf("%s started %d runs", spec.Preset, runs.Load())
		}
	}
}

func TestWhatThePresetsSend(t *testing.T) {
	const reply = `{"data":{"answer":"ok","status":"succeeded","outputs":{"a":"ok"}},"choices":[{"message":{"content":"ok"}}]}`
	saved := ragflow
	saved.Body = `{"chat_id": "{{chat_id}}", "question": "{{query}}", "stream": false}`
	for _, c := range []struct {
		spec            eval.HTTP
		url, path, want string
	}{
		{ragflow, "/api/v1/chat/completions", "[chat_id,messages.0.content]", `["c1","Why?"]`},
		{saved, "/api/v1/chat/completions", "[chat_id,messages.0.content]", `["c1","Why?"]`},
		{fastGPT, "/api/v1/chat/completions", "[appId,messages.0.content]", `["Why?"]`},
		{eval.HTTP{Preset: "fastgpt", AppID: "66e2"}, "/api/v1/chat/completions", "[appId,messages.0.content]", `["66e2","Why?"]`},
		{difyWorkflow, "/v1/workflows/run", "[inputs.query,user]", `["Why?","assay"]`},
	} {
		sent := capture(t, c.spec, reply)(rowOf("Why?"))
		if sent.URL.Path != c.url || gjson.GetBytes(sent.body, c.path).Raw != c.want {
			t.Errorf("%s sent %s to %s", c.spec.Preset, sent.body, sent.URL)
		}
	}
}
