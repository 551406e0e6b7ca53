package webtest

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"assay/eval"
)

// Reply is a response, read whole.
type Reply struct {
	Status int
	Header http.Header
	Body   string
	// Path is where the redirects ended, with its query.
	Path string

	client   *Client
	document *goquery.Document
}

// Find returns the elements that match a CSS selector.
func (r *Reply) Find(selector string) *goquery.Selection {
	if r.document == nil {
		var err error
		r.document, err = goquery.NewDocumentFromReader(strings.NewReader(r.Body))
		Check(r.client.t, err)
	}
	return r.document.Find(selector)
}

// Text returns the text of the elements that match, with single spaces.
func (r *Reply) Text(selector string) string {
	texts := r.Find(selector).Map(func(_ int, element *goquery.Selection) string { return element.Text() })
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}

// Decode reads the body as JSON.
func (r *Reply) Decode(into any) {
	r.client.t.Helper()
	Check(r.client.t, json.Unmarshal([]byte(r.Body), into))
}

// WantStatus ends the test unless the reply has that status.
func (r *Reply) WantStatus(status int) *Reply {
	r.client.t.Helper()
	if r.Status != status {
		r.client.t.Fatalf("%s: status %d, want %d: %s", r.Path, r.Status, status, r.excerpt())
	}
	return r
}

// WantText fails the test unless the text of the elements that match holds each part.
func (r *Reply) WantText(selector string, parts ...string) *Reply {
	r.client.t.Helper()
	for _, part := range parts {
		if text := r.Text(selector); !strings.Contains(text, part) {
			r.client.t.Errorf("%s: %s lacks %q: it reads %q in %s", r.Path, selector, part, text, r.excerpt())
		}
	}
	return r
}

func (r *Reply) excerpt() string {
	if text := r.Text("main"); text != "" {
		return eval.Shorten(text, 600)
	}
	return eval.Shorten(r.Body, 600)
}

// Form returns what a browser would send for the first form that matches.
func (r *Reply) Form(selector string) url.Values {
	r.client.t.Helper()
	form := r.Find(selector).First()
	if form.Length() == 0 {
		r.client.t.Fatalf("%s has no %s: %s", r.Path, selector, r.excerpt())
	}
	values := url.Values{}
	for _, control := range form.Find("input[name], textarea[name], select[name]").Not("[disabled]").EachIter() {
		name := control.AttrOr("name", "")
		switch {
		case control.Is("textarea"):
			values.Add(name, control.Text())
		case control.Is("select"):
			option := control.Find("option[selected]").AddSelection(control.Find("option")).First()
			values.Add(name, option.AttrOr("value", option.Text()))
		case control.Is("[checked]") || !control.Is("[type=checkbox], [type=radio], [type=file]"):
			values.Add(name, control.AttrOr("value", ""))
		}
	}
	return values
}

// Submit posts the first form that matches, with changes laid over its values.
func (r *Reply) Submit(selector string, changes url.Values) *Reply {
	r.client.t.Helper()
	values := r.Form(selector)
	maps.Copy(values, changes)
	return r.client.Post(r.Find(selector).AttrOr("action", r.Path), values)
}
