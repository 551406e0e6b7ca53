package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// equip gives a workspace the models of folder.task, with keys, and this process a token for it.
func equip(t *testing.T, w store.Workspace, provider *llmtest.Server) {
	for _, name := range []string{"bot", "worse", "judge"} {
		must(w.SaveModel(t.Context(), provider.Model(name), new(eval.Secret("key-of-"+name))))
	}
	user := must(w.CreateUser(t.Context(), "pipeline", "no password", store.Analyst))
	t.Setenv(tokenVariable, must(w.CreateToken(t.Context(), user.ID, "test")))
}

// clockwork matches what differs between any two runs: times of day, spans of time, and a trial's random id.
var clockwork = regexp.MustCompile(`"(\w+_at|\w+_ms|seconds)": ?[^,}\n]+|"id": "[A-Z2-7]{26}"|(whole output|first token) .*|\d+ seconds?|started on .* UTC`)

func steady(text string) string {
	return strings.Join(strings.Fields(clockwork.ReplaceAllString(text, "")), " ")
}

func TestServerGivesWhatALocalRunGives(t *testing.T) {
	var broken atomic.Bool
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		switch {
		case broken.Load() && call.Model == "bot" && strings.HasSuffix(call.User, " 3."):
			return llmtest.Response{Status: http.StatusBadRequest, Text: "Past the context length."}
		case strings.Contains(call.System+call.User, `"winner"`):
			return llmtest.Response{Text: `{"reason": "Alike.", "winner": "tie"}`}
		}
		return answer(call)
	})
	site, f := webtest.New(t), newFolder(t)
	equip(t, site.Workspace, provider)
	f.task(provider, 30, judged+`breakdown: Best Answer
compare: {variants: [{name: "cheap 😀", app: {model: worse}}], judge: {model: judge}}`)
	for _, step := range []struct {
		broken bool
		status int
		args   []string
		want   string
	}{
		{false, 2, []string{"--min", "right=1"}, "There is no metric"},
		{false, 2, []string{"--try", "0"}, "1 to 100"},
		{false, 0, []string{"--try", "2"}, "It agrees."},
		{true, 3, []string{"--try", "10", "--json"}, "The trial had errors."},
		{true, 3, []string{"--min", "correct=1", "--out", f.path("r.jsonl")}, "2 of 60 outputs have errors"},
		{false, 1, []string{"--continue", "--fail-on-regression", "correct", "--out", f.path("r.jsonl")}, "Continuing"},
		{false, 0, []string{"--json", "--out", f.path("r.jsonl"), "--out", f.path("r.xlsx")}, `"refunds (2)"`},
		{false, 0, []string{"--name", "nightly"}, "nightly: 60/60"},
	} {
		broken.Store(step.broken)
		var outputs [2]string
		var calls [2]int
		for i, where := range [][]string{nil, {"--server", site.URL}} {
			f.write("r.jsonl", "")
			before := provider.Calls()
			got := f.run(step.status, append(where, step.args...)...)
			outputs[i], calls[i] = steady(got.stdout+string(must(os.ReadFile(f.path("r.jsonl"))))), provider.Calls()-before
			if !strings.Contains(got.stdout+got.stderr, step.want) || strings.Contains(got.stderr, "models.bot stands for") != (i == 1) {
				t.Errorf("%v %v lacks %q:\n%s%s", where, step.args, step.want, got.stdout, got.stderr)
			}
		}
		if outputs[0] != outputs[1] || calls[0] != calls[1] {
			t.Errorf("%v: %v calls; here:\n%s\non the server:\n%s", step.args, calls, outputs[0], outputs[1])
		}
	}
}

func TestServerLendsItsApplicationsAndKnowledgeByName(t *testing.T) {
	site, f, provider := webtest.New(t), newFolder(t), llmtest.New(t, answer)
	ctx, w := t.Context(), site.Workspace
	equip(t, w, provider)
	base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manual"}))
	must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "a.md", Text: "Each question has its answer."}))
	must(w.SaveApplication(ctx, eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "bot", Prompt: "{{query}}"}, nil))

	f.task(provider, 2, `app: {name: helper, system: "{{passages}}", knowledge: {name: manual}}`)
	f.run(0, "--server", site.URL+"/w/1/tasks", "--out", f.path("r.jsonl"))
	if results := string(must(os.ReadFile(f.path("r.jsonl")))); !strings.Contains(results, "Each question has its answer.") {
		t.Errorf("the results are %s", results)
	}
	f.task(provider, 2, `app: {name: helper, system: "{{passages}}", knowledge: {path: docs}}`)
	if got := f.run(2, "--server", site.URL); !strings.Contains(got.stderr, "line 8: app.knowledge.path") {
		t.Error(got.stderr)
	}
	if _, err := os.Stat(f.path("data")); err == nil {
		t.Error("a run on a server made a data directory")
	}
}

func TestWrongServerOrTokenRunsNothing(t *testing.T) {
	site, f, elsewhere := webtest.New(t), newFolder(t), llmtest.New(t, answer)
	f.task(elsewhere, 2, judged)
	serve := func(handler http.Handler) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	trap := serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	const token = "a-token-that-is-never-shown"
	for _, test := range []struct{ server, token, want string }{
		{site.URL, "", tokenVariable},
		{site.URL, token, "does not accept the token"},
		{site.URL, site.As(store.Annotator).Token(), "analyst role"},
		{strings.TrimPrefix(site.URL, "http://"), token, "such as https://"},
		{serve(http.RedirectHandler(trap, http.StatusFound)), token, "redirects to"},
		{serve(http.NotFoundHandler()), token, "not from Assay"},
		{serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })), token, "cannot be reached"},
	} {
		t.Setenv(tokenVariable, test.token)
		if got := f.run(2, "--server", test.server); !strings.Contains(got.stderr, test.want) || strings.Contains(got.stderr, token) {
			t.Errorf("want %q in %s", test.want, got.stderr)
		}
	}
}
