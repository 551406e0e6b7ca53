package plan

import (
	"encoding/json"
	"regexp"
	"strconv"
	"sync"
)

var jsonStringOrTab = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\t`) })

// asYAML respells a JSON document, line for line, where the YAML parser would refuse or misread it: surrogate
// pairs, raw control characters and Unicode line breaks in strings, and tabs. Any other text is returned as it is.
func asYAML(text []byte) []byte {
	if !json.Valid(text) {
		return text
	}
	return jsonStringOrTab().ReplaceAllFunc(text, func(match []byte) []byte {
		var value string
		if json.Unmarshal(match, &value) != nil {
			return []byte(" ")
		}
		return strconv.AppendQuoteToASCII(nil, value)
	})
}
