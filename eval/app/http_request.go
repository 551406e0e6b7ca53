package app

import (
	"cmp"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// The variables that an HTTP application supplies itself.
const (
	varFreshID = "fresh_id" // new for each request, so that no row continues another's conversation
	varChatID  = "chat_id"
	varAppID   = "app_id"
)

func suppliedVariables(spec eval.HTTP) []string {
	names := []string{varFreshID}
	if spec.ChatID != "" {
		names = append(names, varChatID)
	}
	if spec.AppID != "" {
		names = append(names, varAppID)
	}
	return names
}

func templatesOf(spec eval.HTTP) []string {
	templates := []string{spec.URL, spec.Body}
	for _, name := range slices.Sorted(maps.Keys(spec.Headers)) {
		templates = append(templates, spec.Headers[name])
	}
	return templates
}

// requestTemplate makes the request for a row.
type requestTemplate struct {
	spec eval.HTTP
	// header is the set's, with a column for each supplied variable.
	header       *eval.Header
	url, body    escaped
	headers      map[string]escaped
	contentType  string
	usesPassages bool
	dialogue     dialogue
}

func parseRequest(spec eval.HTTP, header *eval.Header) (*requestTemplate, eval.Problems) {
	header = headerOr(header, templatesOf(spec))
	r := &requestTemplate{
		spec:         spec,
		header:       eval.NewHeader(slices.Concat(header.Columns, suppliedVariables(spec)), header.Roles).WithFormerNames(header.FormerNames),
		headers:      map[string]escaped{},
		contentType:  contentTypeOf(spec),
		usesPassages: slices.Contains(variablesIn(templatesOf(spec)), eval.VarPassages),
	}
	scope := eval.Scope{Header: r.header, Passages: header.Roles.Passages != "", Service: true}
	r.dialogue = newDialogue(spec, r.header)
	var problems eval.Problems
	r.url = forURL(parse(&problems, "url", spec.URL, scope))
	for _, name := range slices.Sorted(maps.Keys(spec.Headers)) {
		r.headers[name] = escapeAll(parse(&problems, "headers", spec.Headers[name], scope), escapeHeader)
	}
	body := parse(&problems, "body", spec.Body, scope)
	r.body = forBody(body, r.contentType)
	if len(problems) == 0 && spec.Body != "" {
		empty := eval.Row{Header: r.header, Cells: make([]string, len(r.header.Columns))}
		problems.Nest("body", checkBody(r.body.render(eval.Case{Row: empty}), r.contentType))
	}
	return r, problems
}

func contentTypeOf(spec eval.HTTP) string {
	for name, value := range spec.Headers {
		if strings.EqualFold(name, "Content-Type") {
			return strings.ToLower(value)
		}
	}
	body := strings.TrimSpace(spec.Body)
	field, _, isForm := strings.Cut(body, "=")
	switch {
	case strings.HasPrefix(body, "[") || strings.HasPrefix(body, "{") && !strings.HasPrefix(body, "{{"):
		return "application/json"
	case isForm && !strings.ContainsAny(field, " \n<{"):
		return "application/x-www-form-urlencoded"
	}
	return "text/plain; charset=utf-8"
}

func (r *requestTemplate) fill(row eval.Row, passages []string) eval.Case {
	supplied := slices.DeleteFunc([]string{uuid.NewString(), r.spec.ChatID, r.spec.AppID}, eval.Blank)
	row.Header, row.Cells = r.header, slices.Concat(row.Cells, supplied)
	return eval.Case{Row: row, Passages: passages}
}

// size estimates the text that the service works on: what it is sent, and the earlier turns if it remembers them.
func (r *requestTemplate) size(row eval.Row) int {
	var passages []string
	if r.usesPassages {
		passages = row.Passages()
	}
	size := max(len(r.body.render(r.fill(row, passages))), len(row.Query()))
	if r.dialogue.sendsHistory || r.dialogue.sendsCell {
		return size
	}
	history, _ := row.History()
	for _, m := range history {
		size += len(m.Content)
	}
	return size
}

func (r *requestTemplate) build(a *call.Attempt, c eval.Case, body string) (*http.Request, error) {
	address := strings.ReplaceAll(r.url.render(c), " ", "%20")
	a.Trace(call.Exchange{User: strings.TrimSpace(r.spec.Method + " " + address + "\n\n" + body)})
	request, err := http.NewRequestWithContext(a.Context(), r.spec.Method, address, strings.NewReader(body))
	if err != nil || hasDotDot(request.URL.Path) {
		return nil, call.Unusable(call.NewCause("%s cannot be sent this row"), "",
			text.New("Its values do not make a usable URL."))
	}
	if c.Row.Turn.Played && request.Method == http.MethodGet {
		// net/http sends a GET again by itself if its connection breaks, unless it has a body that cannot be rewound.
		request.Body, request.GetBody = io.NopCloser(strings.NewReader("")), nil
	}
	if repeatOf(a.Context()) > 0 {
		request.Header.Set("Cache-Control", "no-cache")
	}
	for name, value := range r.headers {
		request.Header.Set(name, value.render(c))
	}
	request.Header.Set("Accept", cmp.Or(request.Header.Get("Accept"), "application/json, text/event-stream, */*"))
	if body != "" {
		request.Header.Set("Content-Type", cmp.Or(request.Header.Get("Content-Type"), r.contentType))
	}
	return request, nil
}

// hasDotDot reports whether a path has a ".." in it, which no escaping keeps a server from following.
func hasDotDot(path string) bool { return slices.Contains(strings.Split(path, "/"), "..") }
