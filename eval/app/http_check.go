package app

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch}

func checkHTTP(app *eval.App, header *eval.Header) eval.Problems {
	spec := &app.HTTP
	spec.URL, spec.ChatID = strings.TrimSpace(spec.URL), strings.TrimSpace(spec.ChatID)
	spec.AppID = strings.TrimSpace(spec.AppID)
	problems := applyPreset(spec)
	fillRequest(spec)
	problems.Nest("url", checkURL(spec.URL))
	if !slices.Contains(methods, spec.Method) {
		problems.Add("method", "The method must be one of: %s.", text.Commas(methods))
	}
	if spec.Method == http.MethodGet && spec.Body != "" {
		problems.Add("body", "A GET request has no body. Use POST, or put {{query}} in the URL.")
	}
	problems.Nest("headers", checkHeaders(spec.Headers))
	for _, name := range slices.Sorted(maps.Keys(spec.SecretHeadersEnv)) {
		problems.Nest("secret_headers_env", CheckHeaderName(name))
	}
	if !slices.Contains([]string{"", eval.EventsAppend, eval.EventsReplace}, spec.Events) {
		problems.Add("events", "events must be %s or %s.", eval.EventsAppend, eval.EventsReplace)
	}
	if spec.SourcesPath != "" && spec.PassagesPath == "" {
		problems.Add("sources_path", "A sources path needs a passages path (passages_path): it says where each passage is from.")
	}
	problems.Nest("conversation_id_path", checkConversationPath(*spec))
	problems.Nest("", spec.Check())

	if !problems.Has(varChatID) {
		_, faults := parseRequest(*spec, header)
		problems = append(problems, faults...)
	}
	if len(problems) == 0 && len(httpVariables(*app)) == 0 {
		key := "body"
		if spec.Method == http.MethodGet {
			key = "url"
		}
		problems.Add(key, "Put {{query}} or a column in the body or the URL, or every row gets the same request.")
	}
	return problems
}

func fillRequest(spec *eval.HTTP) {
	if eval.Blank(spec.Body) {
		spec.Body = ""
	}
	queryInURL := slices.Contains(variablesIn([]string{spec.URL}), eval.VarQuery)
	method := http.MethodPost
	if queryInURL && spec.Body == "" {
		method = http.MethodGet
	}
	spec.Method = cmp.Or(strings.ToUpper(strings.TrimSpace(spec.Method)), method)
	if spec.Body == "" && !queryInURL && spec.Method != http.MethodGet {
		spec.Body = `{"query": "{{query}}"}`
	}
}

// checkURL makes sure, among other things, that no row can choose where the secrets go.
func checkURL(address string) error {
	if fixed, _, varies := strings.Cut(address, "{{"); varies {
		if _, rest, _ := strings.Cut(fixed, "://"); !strings.ContainsAny(rest, "/?") {
			return eval.Invalid("", "A variable can stand only in the URL's path or query, not in its host or port.")
		}
	}
	if err := call.CheckURL(address); err != nil {
		return err
	}
	if u, _ := url.Parse(address); u.Fragment != "" {
		return eval.Invalid("", "Remove the # and what follows it: that part of a URL is never sent.")
	}
	return nil
}

func checkHeaders(headers map[string]string) error {
	var problems eval.Problems
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		switch err := CheckHeaderName(name); {
		case err != nil:
			problems.Nest("", err)
		case call.IsSecretHeader(name, headers[name]):
			problems.Add("", "Plain headers are shown in reports. Make %s a secret header, or enter it as the key.", name)
		case !httpguts.ValidHeaderFieldValue(headers[name]):
			problems.Add("", "The value of %s must be a single line of text.", name)
		}
	}
	return problems.Err()
}

// CheckHeaderName reports a name that a plain or secret header cannot have.
func CheckHeaderName(name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		// The name is not repeated: it may be a whole header, value and all.
		return eval.Invalid("", "A header's name can have only letters, digits and hyphens.")
	}
	switch name = http.CanonicalHeaderKey(name); name {
	case "Host", "Content-Length", "Transfer-Encoding", "Connection", "Accept-Encoding", "Upgrade":
		return eval.Invalid("", "Remove the header %s: Assay sets it itself.", name)
	}
	return nil
}
