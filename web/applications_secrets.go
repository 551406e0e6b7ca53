package web

import (
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
	"assay/views"
)

// parseHeaders reads a "Name: value" from each line that is not blank.
func parseHeaders(text string) (map[string]string, error) {
	headers := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		name, value, found := strings.Cut(strings.TrimSpace(line), ":")
		name = strings.TrimSpace(name)
		switch _, repeated := headers[name]; {
		case !found && name != "":
			return nil, eval.Invalid("", "Write line %d of the headers as Name: value.", i+1)
		case repeated:
			return nil, eval.Invalid("", "Line %d of the headers repeats a name. Put both values on one line.", i+1)
		case found:
			headers[name] = strings.TrimSpace(value)
		}
	}
	return headers, nil
}

// enteredSecrets returns the secrets that the form asks for. A blank field stands for the saved value,
// but only while the URL has the origin that the value was saved for.
func (e editedApplication) enteredSecrets(form views.ApplicationForm) (eval.Secrets, error) {
	var problems eval.Problems
	moved := eval.Origin(strings.TrimSpace(form.URL)) != eval.Origin(e.saved.URL)
	choose := func(field string, what text.Message, typed, saved eval.Secret) eval.Secret {
		value := strings.TrimSpace(string(typed))
		switch {
		case !httpguts.ValidHeaderFieldValue(value):
			problems.Add(field, "Enter %s as a single line of text.", what)
		case value == "" && saved != "" && moved:
			problems.Add(field, "The URL now points to another server, so enter %s again.", what)
		case value == "":
			return saved
		}
		return eval.Secret(value)
	}
	savedKey := e.secrets.Key
	if form.RemoveKey {
		savedKey = ""
	}
	secrets := eval.Secrets{Key: choose("key", text.New("the key"), form.Key, savedKey), Headers: map[string]eval.Secret{}}
	for i, header := range form.SecretHeaders {
		name, field := http.CanonicalHeaderKey(strings.TrimSpace(header.Name)), views.SecretHeaderField(i)
		if name == "" && header.Value == "" {
			continue
		}
		if err := app.CheckHeaderName(name); err != nil {
			problems.Nest(field+".name", err)
			continue
		}
		if _, repeated := secrets.Headers[name]; repeated {
			problems.Add(field+".name", "Another secret header is already named %s.", name)
		}
		saved := e.secrets.Headers[name]
		secrets.Headers[name] = choose(field+".value", text.New("the value of %s", name), header.Value, saved)
		if secrets.Headers[name] == "" && saved == "" {
			problems.Add(field+".value", "Enter the value of %s, or clear its name.", name)
		}
	}
	return secrets, problems.Err()
}
