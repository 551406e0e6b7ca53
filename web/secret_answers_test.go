package web_test

import (
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

func TestAnAnswerThatHoldsASecretHeaderIsScoredOnceTheHeaderIsPlain(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	service := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		return llmtest.Response{Body: `{"answer": "help@` + call.Header.Get("X-Tenant") + `.com"}`}
	})
	site.ImportSet(t, site.Workspace, "faq", "query,reference\nWhere do I write?,help@acme-corp.com\n")
	run := func(name string) eval.Task {
		return site.RunTask(t, site.Workspace, eval.Spec{
			Name: name, Sets: []string{"faq"}, App: eval.App{Name: "Service"},
			Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
		})
	}
	analyst := site.As(store.Analyst)
	page := analyst.Get("/w/1/applications/new?kind=http").Submit("#application-form", url.Values{
		"name": {"Service"}, "url": {service.URL + "/chat/completions"}, "answer_path": {"answer"},
		"secret_headers[0].name": {"X-Tenant"}, "secret_headers[0].value": {"acme-corp"},
	})
	row := analyst.Get(taskPath(run("secret").ID, "/rows/0")).WantText(".problem", "move X-Tenant from the secret headers")
	if strings.Contains(row.Body, "[hidden]") {
		t.Error("an altered answer was stored")
	}

	analyst.Get(page.Path+"/edit").
		Submit("#application-form", url.Values{"secret_headers[0].name": {""}, "headers_text": {"X-Tenant: acme-corp"}})
	if task := run("plain"); task.Headline == nil || *task.Headline != 1 {
		t.Errorf("with a plain header the task is %s: %s", task.Status, task.Cause.String())
	}
}
