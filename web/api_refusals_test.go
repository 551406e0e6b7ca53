package web_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/store"
	"assay/web/webtest"
)

func recordedSpec(name, more string) string {
	return `{"name": "` + name + `", "sets": ["faq"], "app": {"kind": "recorded"},
		"scorers": [{"name": "same", "kind": "rule", "rules": [{"op": "equals", "value": "{{reference}}"}]}]` + more + `}`
}

// withRecordedTask returns a site whose first task, "done", has finished.
func withRecordedTask(t *testing.T) (*webtest.Site, *contract) {
	site := webtest.New(t)
	c := newContract(t, site, site.As(store.Analyst))
	c.upload(201, object{"name": "faq"}, "faq.csv", "query,reference,output\nq,yes,yes\n")
	c.send(200, "GET "+apiTask(c.send(201, "POST /tasks", recordedSpec("done", "")))+"?wait=50", "")
	return site, c
}

func TestAPIRefusesBadInputByField(t *testing.T) {
	t.Parallel()
	_, c := withRecordedTask(t)
	withApp := func(app string) string { return `{"name": "n", "sets": ["faq"], "app": ` + app + `}` }
	for _, test := range []struct{ route, body, field, message string }{
		{"POST /tasks", "", "", "empty"},
		{"POST /tasks", `{"name": `, "", "line"},
		{"POST /tasks", recordedSpec("done", ""), "name", "already"},
		{"POST /tasks?mode=now", recordedSpec("n", ""), "mode", "start or draft"},
		{"POST /tasks?mode=draft", recordedSpec("n", `, "frozen": {}`), "", "Unknown key “frozen”"},
		{"POST /tasks?mode=draft", withApp(`{"id": 1, "has_secrets": true}`), "app", "Unknown key “id”"},
		{"POST /tasks", withApp(`{"knowledge": {"version": 1}}`), "app.knowledge", "Unknown key “version”"},
		{"POST /tasks", recordedSpec("n", `, "models": {"m": {"model": "m"}}`), "models", "saved"},
		{"POST /tasks", recordedSpec("n", `, "sample": "ten"`), "sample", "whole number"},
		{"POST /tasks", `{"name": "n", "sets": ["../faq.csv"]}`, "sets", "no set named"},
		{"POST /try?rows=101", recordedSpec("n", ""), "rows", "1 to 100"},
		{"POST /tasks/1/rescore", recordedSpec("n", ""), "", "keeps the task's rows"},
		{"POST /tasks/1/retry", `{"cap": {"tokens": "many"}}`, "cap.tokens", "string"},
		{"POST /tasks/1/copy", `{"title": "n"}`, "", `unknown field "title"`},
		{"POST /tasks/1/annotations", `{"rating": "good"}`, "position", "position"},
		{"POST /tasks/1/annotations", `{"position": 1, "rating": "good"}`, "position", "no such row"},
		{"POST /tasks/1/annotations", `{"position": 0, "variant": "B"}`, "variant", "no variant “B”"},
		{"POST /tasks/1/annotations", `{"position": 0, "scores": {"same": 2}}`, "scores.same", "0 to 1"},
		{"GET /tasks/1/results?per_page=1001", "", "per_page", "1000"},
		{"GET /tasks/1/export?format=pdf", "", "format", "xlsx"},
		{"GET /tasks?status=done", "", "status", "succeeded"},
		{"POST /sets", "{}", "name", "Enter a name"},
	} {
		problem := gjson.Get(c.send(422, test.route, test.body).Body, "problems.0")
		if problem.Get("field").Str != test.field || !strings.Contains(problem.Get("message").Str, test.message) {
			t.Errorf("%s %s: %s", test.route, test.body, problem.Raw)
		}
	}
	wantJSON(t, c.upload(422, object{"shet": "a"}, "a.csv", "query\nq"), "problems.0.field", "shet")
	c.upload(422, nil, "a.csv", "")
	c.send(413, "POST /tasks", recordedSpec(strings.Repeat("n", 2<<20), ""))
	wantJSON(t, c.send(200, "GET /tasks", ""), "total", "1")
	wantJSON(t, c.send(200, "GET /sets", ""), "total", "1")
}

func TestAPIShowsAnnotatorsWhatThePagesDo(t *testing.T) {
	t.Parallel()
	site, c := withRecordedTask(t)
	draft := apiTask(c.send(201, "POST /tasks/1/copy", ""))
	wantJSON(t, c.send(200, "GET /tasks/1", ""), "headline", "1")
	annotator := newContract(t, site, site.As(store.Annotator))
	wantJSON(t, annotator.send(200, "GET /tasks", ""), "items.#.name", `["done"]`, "items.0.headline", "")
	wantJSON(t, annotator.send(200, "GET /tasks/1", ""), "name", "done", "headline", "", "spec", "")
	annotator.send(404, "GET "+draft, "")

	const rating = `{"position": 0, "rating": "good"}`
	wantJSON(t, annotator.send(200, "GET /tasks/1/results", ""), "items.0.output", "yes")
	wantJSON(t, annotator.send(200, "POST /tasks/1/annotations", rating), "annotations.0.user", annotator.client.User.Name)
	must(must(site.Workspace.TaskResults(t.Context(), 1)).CreateQueue(t.Context(), "same", 1, 1))
	wantJSON(t, annotator.send(200, "GET /tasks/1/results", ""), "items", "[]")
	annotator.send(409, "POST /tasks/1/annotations", rating)
}
