//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const workspace = "/w/1"

// person sends requests as one signed-in user. Paths are under the workspace, or else begin with /api.
type person struct {
	client        *http.Client
	origin, token string
	// script marks the requests as htmx's, which get a part of a page.
	script bool
}

// asScript returns the same person, sending requests as a page's script does.
func (p *person) asScript() *person {
	same := *p
	same.script = true
	return &same
}

// signUp opens the set-up link or an invitation.
func signUp(link, name string) *person {
	address := must(url.Parse(link))
	p := &person{origin: "http://" + address.Host}
	p.client = &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}
	reply, err := p.client.PostForm(link, url.Values{"name": {name}, "password": {"only for the benchmark"}})
	check(err)
	defer reply.Body.Close()
	copyReply(io.Discard, reply)
	return p
}

func copyReply(out io.Writer, reply *http.Response) {
	if reply.StatusCode >= http.StatusBadRequest {
		check(fmt.Errorf("%s: %s: %.600s", reply.Request.URL, reply.Status, must(io.ReadAll(reply.Body))))
	}
	must(io.Copy(out, reply.Body))
}

func (p *person) stream(out io.Writer, method, path, contentType string, body io.Reader) {
	if !strings.HasPrefix(path, "/api") && !strings.HasPrefix(path, "/shared/") {
		path = workspace + path
	}
	request := must(http.NewRequest(method, p.origin+path, body))
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Authorization", "Bearer "+p.token)
	if p.script {
		request.Header.Set("HX-Request", "true")
	}
	reply, err := p.client.Do(request)
	check(err)
	defer reply.Body.Close()
	copyReply(out, reply)
}

func (p *person) send(method, path, contentType, body string) string {
	var reply strings.Builder
	p.stream(&reply, method, path, contentType, strings.NewReader(body))
	return reply.String()
}

func (p *person) get(format string, args ...any) string {
	return p.send(http.MethodGet, fmt.Sprintf(format, args...), "", "")
}

func (p *person) post(path string, form url.Values) string {
	return p.send(http.MethodPost, path, "application/x-www-form-urlencoded", form.Encode())
}

// api posts JSON or YAML.
func (p *person) api(path, body string) gjson.Result {
	return gjson.Parse(p.send(http.MethodPost, "/api/v1"+path, "application/json", body))
}

func (p *person) upload(path, name string, content []byte) string {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", name)).Write(content))
	check(form.Close())
	return p.send(http.MethodPost, path, form.FormDataContentType(), body.String())
}

// addSet uploads a file, and returns the set's name.
func (p *person) addSet(name string, content []byte) string {
	return gjson.Get(p.upload("/api/v1/sets", name, content), "name").Str
}

// finish runs a task to its end, and returns its id.
func (p *person) finish(spec string) int64 { return p.wait(p.api("/tasks", spec)) }

// wait returns the id of a task once it has succeeded.
func (p *person) wait(task gjson.Result) int64 {
	id := task.Get("id").Int()
	for task.Get("status").Str == "queued" || task.Get("status").Str == "running" {
		task = gjson.Parse(p.get("/api/v1/tasks/%d?wait=50", id))
	}
	expectSuccess(fmt.Sprint("task ", id), task)
	return id
}

// expectSuccess ends the part unless the API says that some background work has succeeded.
func expectSuccess(what string, reply gjson.Result) {
	if status := reply.Get("status").Str; status != "succeeded" {
		check(fmt.Errorf("%s did not succeed: %s", what, cmp.Or(reply.Get("cause").Str, status)))
	}
}

// poll returns the API's first reply that says that some background work has ended.
func (p *person) poll(every time.Duration, path string, ended func(reply gjson.Result) bool) gjson.Result {
	const patience = 10 * time.Minute
	for began := time.Now(); time.Since(began) < patience; time.Sleep(every) {
		if reply := gjson.Parse(p.get("%s", path)); ended(reply) {
			return reply
		}
	}
	panic(fmt.Errorf("%s: the work has not ended after %s", path, patience))
}

// annotate changes one field, as the grid and the focus view do.
func (p *person) annotate(task int64, position, variant int, field, value string) {
	p.post(fmt.Sprintf("/tasks/%d/rows/%d/annotation?variant=%d", task, position, variant),
		url.Values{"field": {field}, "value": {value}})
}
