package web_test

import (
	"net/http"
	"strings"

	"assay/web/api"
)

// editSets goes through every way to change a set, given a task with rows, and creates an application.
func (c *contract) editSets(task string) {
	t := c.t
	created := c.send(201, "POST /sets", `{"name": "typed", "columns": ["ask", "reference"], "roles": {"query": "ask"}}`)
	set := strings.Replace(apiTask(created), "tasks", "sets", 1)
	c.send(422, "POST /sets", `{"name": "typed"}`)
	wantJSON(t, c.send(200, "PATCH "+set, `{"version": 0, "add": [{"ask": "a"}, {"ask": "b"}], "paste": "c\t3"}`), "version", "1", "rows", "3")
	c.send(409, "PATCH "+set, `{"version": 0, "delete": [2]}`)
	wantJSON(t, c.send(200, "PATCH "+set, `{"name": "edited", "add_columns": ["x"], "roles": {"output": "x"}, "delete": [2],
		"change": [{"row": 3, "cells": {"x": "y"}}]}`), "change.changed", "1", "roles.output", "x")
	wantJSON(t, c.send(200, "GET "+set+"?version=1", ""), "rows", "3")
	wantJSON(t, c.send(200, "GET "+set+"/rows?per_page=1", ""), "items.0.row", "3", "items.0.cells.x", "y", "next_page", "2")
	file := func(status int, query string, want ...string) {
		const content = "ask,reference,x\nb,2,y\nd,4,\n"
		reply := c.client.Upload(api.Prefix+set+"/file?"+query, nil, "file", "new.csv", []byte(content)).WantStatus(status)
		wantJSON(t, c.hold(http.MethodPost, reply, "multipart/form-data", object{"file": content}), want...)
	}
	file(200, "mode=replace&preview=true", "set.version", "2", "changed.0.1.cells.reference", "2", "added.0.row", "3", "removed.0.row", "4")
	file(422, "mode=merge")
	file(409, "mode=append&version=1")
	file(200, "mode=append&version=2", "set.rows", "4", "change.added", "2")
	wantJSON(t, c.send(200, "POST "+set+"/restore", `{"restore": 1, "version": 3}`), "rows", "3", "change.restored", "1")
	wantJSON(t, c.send(200, "GET "+set+"/versions", ""), "total", "5", "items.#.version", "[4,3,2,1,0]")
	c.send(200, "GET "+set+"/download?version=2", "")
	wantJSON(t, c.send(200, "POST "+task+"/rows/0/set", `{"set": `+strings.TrimPrefix(set, "/sets/")+`}`), "rows", "4")
	wantJSON(t, c.send(200, "POST "+task+"/rows/0/reference", `{"reference": "Fixed."}`), "change.changed", "1")
	c.send(204, "DELETE "+set, "")
	c.send(404, "GET "+set, "")

	saved := c.send(201, "POST /applications", `{"name": "service", "url": "https://bot.example/ask", "body": "{\"q\": \"{{query}}\"}",
		"key": "hush-1", "secret_headers": {"X-Team": "hush-2"}}`)
	if wantJSON(t, saved, "kind", "http", "has_secrets", "true"); strings.Contains(saved.Body, "hush") {
		t.Errorf("the reply shows a secret: %s", saved.Body)
	}
	wantJSON(t, c.send(201, "POST /applications", `{"name": "asker", "model": "bot", "prompt": "{{query}}"}`), "kind", "prompt")
	for body, field := range map[string]string{
		`{"name": "asker", "model": "bot", "prompt": "{{query}}"}`:                                         "name",
		`{"name": "x", "model": "none", "prompt": "{{query}}"}`:                                            "model",
		`{"name": "x", "model": "bot", "prompt": "{{query}} {{passages}}", "knowledge": {"path": "docs"}}`: "knowledge",
		`{"name": "x", "url": "https://bot.example/", "body": "\"{{query}}\"", "api_key_env": "KEY"}`:      "key",
		`{"name": "x"}`: "kind",
	} {
		wantJSON(t, c.send(422, "POST /applications", body), "problems.0.field", field)
	}
}
