package llm

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// Scrub hides the attempt's secrets in an answer or a passage.
func (a *Attempt) Scrub(text string) string { return a.scrub(text, inAnswer) }

// inMessage picks the secrets to hide in an error or a trace: all but those so short that they are in every word.
func inMessage(secret string) bool { return len(secret) >= 4 }

// inAnswer spares the placeholders that local servers take for a key, such as "ollama" and "EMPTY".
// Hiding an ordinary word would change the answers that are scored.
func inAnswer(secret string) bool {
	return len(secret) >= 12 ||
		len(secret) >= 8 && strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) })
}

func (a *Attempt) scrub(text string, hides func(string) bool) string {
	text = hide(text, a.access.Key, hides)
	for _, value := range a.access.Headers {
		text = hide(text, value, hides)
	}
	return text
}

// hide masks a secret as it was sent, without its scheme ("Basic …"), and as JSON or a URL would spell it.
func hide(text string, secret eval.Secret, hides func(string) bool) string {
	whole := strings.TrimSpace(string(secret))
	for _, value := range [...]string{whole, whole[strings.LastIndexAny(whole, " ")+1:]} {
		if !hides(value) {
			continue
		}
		text = strings.ReplaceAll(text, value, secret.String())
		if escaped := url.QueryEscape(value); escaped != value {
			quoted := string(gjson.AppendJSONString(nil, value))
			quoted = quoted[1 : len(quoted)-1]
			for _, spelling := range [...]string{escaped, quoted, strings.ReplaceAll(quoted, "/", `\/`)} {
				text = strings.ReplaceAll(text, spelling, secret.String())
			}
		}
	}
	return text
}
