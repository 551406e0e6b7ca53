package app

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
)

// escaper makes a value safe for one place in a template.
type escaper func(value string, c eval.Case) string

// escaped is a template with an escaper for each use of a variable.
type escaped struct {
	*eval.Template
	escapers []escaper
}

func (e escaped) render(c eval.Case) string {
	next := 0
	return e.Render(c, func(value string) string {
		next++
		return e.escapers[next-1](value, c)
	})
}

func plainEscaper(escape func(string) string) escaper {
	return func(value string, _ eval.Case) string { return escape(value) }
}

func escapeAll(template *eval.Template, escape func(string) string) escaped {
	e := escaped{Template: template}
	_, names := template.Holes()
	for range names {
		e.escapers = append(e.escapers, plainEscaper(escape))
	}
	return e
}

// forURL escapes in the one way that is right in both a path and a query.
func forURL(template *eval.Template) escaped {
	return escapeAll(template, func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") })
}

func escapeHeader(value string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, value)
}

func forBody(template *eval.Template, contentType string) escaped {
	switch {
	case strings.Contains(contentType, "json"):
		return forJSON(template)
	case strings.Contains(contentType, "urlencoded"):
		return escapeAll(template, url.QueryEscape)
	case strings.Contains(contentType, "xml"):
		return escapeAll(template, html.EscapeString)
	}
	return escapeAll(template, func(value string) string { return value })
}

// forJSON escapes a variable inside a string as part of it, and makes one outside any string a whole value.
func forJSON(template *eval.Template) escaped {
	e := escaped{Template: template}
	before, names := template.Holes()
	inString := false
	for i, name := range names {
		for j := 0; j < len(before[i]); j++ {
			switch before[i][j] {
			case '\\':
				j++
			case '"':
				inString = !inString
			}
		}
		e.escapers = append(e.escapers, jsonEscaper(name, inString))
	}
	return e
}

func jsonEscaper(builtIn string, inString bool) escaper {
	return func(value string, c eval.Case) string {
		switch whole, isWhole := conversationJSON(builtIn, value, c); {
		case inString:
			quoted := toJSON(value)
			return quoted[1 : len(quoted)-1]
		case builtIn == eval.VarPassages:
			return toJSON(append([]string{}, c.Passages...))
		case isWhole:
			return whole
		case (builtIn == "" || builtIn == eval.VarHistory || builtIn == eval.VarConversationID) && gjson.Valid(value):
			return value
		}
		return toJSON(value)
	}
}

func toJSON[T string | []string](value T) string {
	text, _ := json.Marshal(value) // text always encodes
	return string(text)
}

// checkBody checks a body that was filled in from an empty row.
func checkBody(body, contentType string) error {
	if strings.HasPrefix(contentType, "multipart/") {
		return eval.Invalid("", "A multipart body is not supported. Use JSON or a form.")
	}
	if strings.Contains(contentType, "json") {
		if err := json.Unmarshal([]byte(body), new(any)); err != nil {
			return eval.Invalid("", "The body is not valid JSON: %v.", err)
		}
		for name, value := range gjson.Parse(body).ForEach {
			// A bare "key" is as likely to name a record.
			if name.Str != "key" && call.IsCredential(name.Str) && value.Str != "" {
				return eval.Invalid("", "The body is shown in reports. Send %q as the key or a secret header.", name.Str)
			}
		}
	}
	return nil
}
