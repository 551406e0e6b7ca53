package eval

import (
	"encoding/json"
	"strconv"
	"strings"
)

// asJSON returns a list as JSON, given as JSON or as Python prints it. It reports false for any other text.
func asJSON(list string) (string, bool) {
	if json.Valid([]byte(list)) {
		return list, true
	}
	var out []byte
	// numpy prints no commas, so they are all dropped, and one is put wherever a value follows a value.
	afterValue := false
	for rest := list; rest != ""; {
		token, length := pythonToken(rest)
		if length == 0 {
			return "", false
		}
		if rest = rest[length:]; token == "" {
			continue
		}
		if afterValue && !strings.Contains("]}:", token) {
			out = append(out, ',')
		}
		out, afterValue = append(out, token...), !strings.Contains("[{:", token)
	}
	return string(out), json.Valid(out)
}

var pythonWords = map[string]string{"None": "null", "nan": "null", "True": "true", "False": "false"}

// pythonToken returns the JSON for the token that text starts with, and the token's length, or 0 if there is none.
func pythonToken(text string) (string, int) {
	switch first := text[0]; first {
	case ' ', '\t', '\r', '\n', ',':
		return "", 1
	case '(':
		return "[", 1
	case ')':
		return "]", 1
	case '[', ']', '{', '}', ':':
		return text[:1], 1
	case '\'', '"':
		return pythonString(text)
	}
	// numpy 2 prints the strings in a list as np.str_('…').
	if inner, ok := strings.CutPrefix(text, "np.str_("); ok && strings.IndexAny(inner, `'"`) == 0 {
		if token, length := pythonString(inner); length > 0 && strings.HasPrefix(inner[length:], ")") {
			return token, len("np.str_()") + length
		}
	}
	end := strings.IndexAny(text, " \t\r\n,]})")
	if end < 0 {
		return "", 0
	}
	if word, ok := pythonWords[text[:end]]; ok {
		return word, end
	}
	if _, err := strconv.ParseFloat(text[:end], 64); err != nil {
		return "", 0
	}
	return text[:end], end
}

func pythonString(text string) (string, int) {
	var value strings.Builder
	quote := text[0]
	for rest := text[1:]; rest != ""; {
		if rest[0] == quote {
			var token strings.Builder
			encoder := json.NewEncoder(&token)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(value.String()) // A string always encodes.
			return strings.TrimSpace(token.String()), len(text) - len(rest) + 1
		}
		char, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			// Python keeps a backslash that starts no escape, and lets either quote be escaped.
			if len(rest) > 1 && (rest[1] == '"' || rest[1] == '\'') {
				rest = rest[1:]
			}
			char, tail = rune(rest[0]), rest[1:]
		}
		value.WriteRune(char)
		rest = tail
	}
	return "", 0
}
