package web_test

import (
	"net/http"
	"net/url"

	"github.com/tidwall/gjson"

	"assay/web/api"
)

// compareWithEarlier runs the task of fullSpec again: against its file, against its name, and with it as the reference.
func (c *contract) compareWithEarlier(task string) {
	spec := `{"name": "later", "sets": ["faq"], "app": {"name": "helper", "prompt": "So: {{query}}"},
		"scorers": [{"name": "same", "kind": "rule", "rules": [{"op": "contains", "value": "{{reference}}"}]}]}`
	wantAgainst := func(query, name string) {
		later := apiTask(c.send(201, "POST /tasks?mode=new&"+query, spec))
		c.send(200, "GET "+later+"?wait=50", "")
		wantJSON(c.t, c.send(200, "GET "+later+"/summary", ""), "against.task", name, "against.metrics.same.same", "3")
		c.send(204, "DELETE "+later, "")
	}
	results := c.send(200, "GET "+task+"/export?format=jsonl", "").Body
	file := c.client.Upload(api.Prefix+"/earlier-results", url.Values{"spec": {spec}}, "file", "main.jsonl", []byte(results))
	c.hold(http.MethodPost, file.WantStatus(201), "multipart/form-data", object{"spec": spec, "file": results})
	wantAgainst("against_file="+gjson.Get(file.Body, "id").String(), "main.jsonl")
	wantAgainst("against="+url.QueryEscape("refunds 😀"), "refunds 😀")
	wantJSON(c.t, c.send(200, "POST "+task+"/pin", ""), "pinned", "true")
	wantAgainst("", "refunds 😀")
	wantJSON(c.t, c.send(200, "POST "+task+"/unpin", ""), "pinned", "")

	wantJSON(c.t, c.send(422, "POST /tasks?against=nothing", spec), "problems.0.field", "against")
	wantJSON(c.t, c.send(422, "POST /check?against_file=1", spec), "problems.0.field", "against_file")
}
