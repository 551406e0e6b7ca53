package web_test

import (
	"archive/zip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// echoKey repeats the caller's key: in the judge's reason for the first row, in a refusal for the second,
// and in the answer for the third.
func echoKey(call llmtest.Call) llmtest.Response {
	echo := "You sent " + call.Header.Get("Authorization") + " " + call.Header.Get("X-Secret")
	if strings.Contains(call.User, "locked") {
		return llmtest.Response{Status: http.StatusUnauthorized, Text: echo}
	}
	if strings.Contains(call.User, "second") {
		return llmtest.Response{Status: http.StatusBadRequest, Text: echo}
	}
	if strings.Contains(call.User, "fine") {
		return llmtest.Response{Text: `{"reason": "fine", "score": 1}`}
	}
	if strings.Contains(call.User, "first") {
		return llmtest.Response{Text: "A harmless answer."}
	}
	return llmtest.Response{Text: `{"reason": "` + echo + `", "score": 1}`}
}

// unpacked returns a reply's text, with that of its parts if it is a workbook.
func unpacked(body string) string {
	archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
	if err != nil {
		return body
	}
	for _, part := range archive.File {
		body += string(must(io.ReadAll(must(part.Open()))))
	}
	return body
}

func TestStoredKeysAppearNowhere(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	w := (&stage{site: site, provider: llmtest.New(t, echoKey), founder: site.As(store.Admin)}).newWorld(t)
	key, header := "key-"+w.mark, "header-"+w.mark
	w.value("model")
	w.values["set"] = site.ImportSet(t, w.Workspace, w.mark, "query\nfirst\nsecond\nthird\nfine\n").ID
	service := eval.App{Name: "service", Kind: eval.AppHTTP, HTTP: eval.HTTP{
		URL: w.provider.URL + "/chat/completions", Body: `{"messages": [{"role": "user", "content": "{{query}}"}]}`,
		AnswerPath: "choices.0.message.content",
	}}
	w.values["application"] = must(w.SaveApplication(t.Context(), service, &eval.Secrets{
		Key: eval.Secret(key), Headers: map[string]eval.Secret{"X-Secret": eval.Secret(header)},
	}))
	task := site.RunTask(t, w.Workspace, eval.Spec{
		Name: "echoed", Sets: []string{w.mark}, App: eval.App{Kind: eval.AppPrompt, Model: w.mark, Prompt: "{{query}}"},
		Scorers: []eval.Scorer{{Name: "same", Kind: "judge", Model: w.mark, Prompt: "{{output}}", Scale: []float64{0, 1}}},
		Compare: eval.Compare{Variants: []eval.Variant{{Name: "service", App: eval.App{Name: "service"}}}},
	})
	if want := (eval.Progress{Total: 8, Done: 8, Errors: 6}); task.Progress != want {
		t.Fatalf("the task ended with %+v: %s", task.Progress, task.Cause.String())
	}
	w.values["task"] = task.ID

	places := map[string]string{}
	for _, route := range site.Server.RegisteredRoutes() {
		if path, ok := strings.CutPrefix(route, "GET "); ok {
			places[route] = unpacked(visit{path: path}.as(w.admin).Get(w.fill(path)).Body)
		}
	}
	client := w.admin.API()
	for _, format := range eval.Formats {
		path := w.fill("/api/v1/tasks/:task/export?format=" + string(format))
		places[path] = unpacked(client.Get(path).WantStatus(http.StatusOK).Body)
	}
	places["a trial"] = client.JSON(http.MethodPost, "/api/v1/try", task.Spec).WantStatus(http.StatusOK).Body
	task.Spec.App.Prompt = "locked {{query}}"
	places["an error"] = client.JSON(http.MethodPost, "/api/v1/try", task.Spec).WantStatus(http.StatusConflict).Body
	backup := filepath.Join(t.TempDir(), "backup.db")
	webtest.Check(t, store.Backup(t.Context(), site.DB.Dir(), backup))
	places["a backup"], places["the log"] = string(must(os.ReadFile(backup))), site.Log()
	if !strings.Contains(places["a backup"], "You sent Bearer [hidden] [hidden]") {
		t.Error("the provider's echo was never stored, so this shows nothing")
	}
	for place, text := range places {
		if strings.Contains(text, key) || strings.Contains(text, header) {
			t.Errorf("a secret is in %s", place)
		}
	}
}
