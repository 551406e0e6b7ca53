package eval

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// parseList returns the items of a JSON or Python list. It reports false for any other text.
func parseList(text string) ([]gjson.Result, bool) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return nil, false
	}
	list, ok := asJSON(text)
	if !ok {
		return nil, false
	}
	return gjson.Parse(list).Array(), true
}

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
	if name := pythonName(text); name != "" && strings.HasPrefix(text[len(name):], "(") {
		return pythonObject(text, len(name)+1)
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

// pythonName returns the dotted name that text starts with, or "".
func pythonName(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || r == '.' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	})
	return text[:len(text)-len(rest)]
}

// pythonObject reads an object that prints as a call, whose arguments start at an offset.
// A wrapper such as np.str_('a') or np.float32(0.5) gives its one value. Document(page_content='a', metadata={…}) gives
// a JSON object of its named strings and its metadata, and whatever else it holds is passed over.
// Any other call stays text.
func pythonObject(text string, start int) (string, int) {
	var fields []string
	var metadata string
	at := start
	for depth := 1; depth > 0; {
		if at == len(text) {
			return "", 0
		}
		switch text[at] {
		case '\'', '"':
			value, length := pythonString(text[at:])
			if length == 0 {
				return "", 0
			}
			if at == start && strings.HasPrefix(text[at+length:], ")") {
				return value, at + length + 1
			}
			if text[at-1] == '=' {
				key := text[strings.LastIndexAny(text[:at], "(, \n'\"")+1 : at-1]
				fields = append(fields, JSONText(key)+":"+value)
			}
			at += length - 1
		case '{':
			if depth == 1 && metadata == "" && strings.HasSuffix(text[:at], "metadata=") {
				metadata = pythonMetadata(text[at:])
			}
		case '(':
			depth++
		case ')':
			depth--
		}
		at++
	}
	switch number := text[start : at-1]; {
	case fields != nil && metadata != "":
		return "{" + strings.Join(fields, ",") + `,"metadata":` + metadata + "}", at
	case fields != nil:
		return "{" + strings.Join(fields, ",") + "}", at
	case strings.HasPrefix(text, "np.") && gjson.Parse(number).Type == gjson.Number && gjson.Valid(number):
		return number, at
	}
	return JSONText(text[:at]), at
}

// pythonMetadata returns as JSON the dictionary that text starts with, up to its first value that is a call, such as a
// date, or that cannot be read.
func pythonMetadata(text string) string {
	whole, depth := 1, 0 // whole is where the last whole entry ends
	for at := 0; at < len(text); {
		if name := pythonName(text[at:]); name != "" && strings.HasPrefix(text[at+len(name):], "(") {
			break
		}
		token, length := pythonToken(text[at:])
		switch token {
		case "{", "[":
			depth++
		case "}", "]":
			depth--
		}
		if depth == 0 || depth == 1 && text[at] == ',' {
			whole = at
		}
		if depth == 0 || length == 0 {
			break
		}
		at += length
	}
	if dictionary, ok := asJSON(text[:whole] + "}"); ok {
		return dictionary
	}
	return "{}"
}

func pythonString(text string) (string, int) {
	var value strings.Builder
	quote := text[0]
	for rest := text[1:]; rest != ""; {
		if rest[0] == quote {
			return JSONText(value.String()), len(text) - len(rest) + 1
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
