package call

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// CheckText returns the attempt's error for an answer or a passage that cannot be stored as it came: it holds one of
// the attempt's secrets, or is not text. Mending it would have the scorers judge something that was never said.
func (a *Attempt) CheckText(texts ...string) error {
	for _, said := range texts {
		if !utf8.ValidString(said) {
			return Unusable(NewCause("%s sent text that is not UTF-8"), "",
				text.New("Have it name its charset in the Content-Type header."))
		}
		if holds(said, a.access.Key) {
			return Unusable(NewCause("%s sent a reply that holds its own key, so the reply was not kept"), "",
				text.New("Stop it from repeating the key, or remove the key if it needs none."))
		}
		if len(a.access.Headers) == 0 {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(a.access.Headers)) {
			if value := a.access.Headers[name]; holds(said, value) {
				return headerRepeated(name, value)
			}
		}
	}
	return nil
}

func headerRepeated(name string, value eval.Secret) error {
	cause := NewCause("%s sent a reply that holds the value of the secret header %s, so the reply was not kept", name)
	if IsSecretHeader(name, string(value)) {
		return Unusable(cause, "", text.New("Stop it from repeating that header."))
	}
	return Unusable(cause, "", text.New("If that value is no secret, move %s from the secret headers to the plain "+
		"headers (in a task file, from secret_headers_env to headers), then start a new task.", name))
}

// Hide masks the attempt's secrets in text that is shown but never scored: an error, a trace or reasoning.
func (a *Attempt) Hide(text string) string {
	text = hide(text, a.access.Key)
	for _, value := range a.access.Headers {
		text = hide(text, value)
	}
	return text
}

func hide(text string, secret eval.Secret) string {
	for _, spelling := range spellings(secret) {
		text = strings.ReplaceAll(text, spelling, secret.String())
	}
	return text
}

func holds(text string, secret eval.Secret) bool {
	// A shorter secret may be part of a longer word or number by chance.
	const unmistakable = 8
	return slices.ContainsFunc(spellings(secret), func(spelling string) bool {
		return strings.Contains(text, spelling) && (len(spelling) >= unmistakable || standsAlone(text, spelling))
	})
}

// standsAlone reports whether word is somewhere in text with no ASCII letter or digit next to it.
func standsAlone(text, word string) bool {
	joins := func(i int) bool {
		return i >= 0 && i < len(text) && ('0' <= text[i] && text[i] <= '9' || 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z')
	}
	for i := range len(text) {
		if strings.HasPrefix(text[i:], word) && !joins(i-1) && !joins(i+len(word)) {
			return true
		}
	}
	return false
}

// placeholders are what people enter as the key of a server that needs none. They are no secrets.
var placeholders = []string{
	"ollama", "empty", "none", "null", "dummy", "test", "fake", "local", "vllm", "lm-studio", "lmstudio", "llama.cpp",
	"anything", "whatever", "unused", "placeholder", "not-needed", "not needed", "no-key", "api-key", "api_key", "token",
}

// spellings returns a secret without its scheme ("Basic …"), as it was sent and as JSON or a URL would spell it.
// It returns nothing for a placeholder, or for a value too short to keep anything secret.
func spellings(secret eval.Secret) []string {
	const shortest = 4
	value := strings.TrimSpace(string(secret))
	if scheme, rest, found := strings.Cut(value, " "); found &&
		slices.Contains([]string{"bearer", "basic", "token", "key", "apikey", "api-key"}, strings.ToLower(scheme)) {
		value = strings.TrimSpace(rest)
	}
	if len(value) < shortest || slices.ContainsFunc(placeholders, func(p string) bool { return strings.EqualFold(p, value) }) {
		return nil
	}
	escaped := url.QueryEscape(value)
	if escaped == value {
		return []string{value}
	}
	inJSON := string(gjson.AppendJSONString(nil, value))
	inJSON = inJSON[1 : len(inJSON)-1]
	return []string{value, escaped, inJSON, strings.ReplaceAll(inJSON, "/", `\/`)}
}
