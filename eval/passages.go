package eval

import (
	"strings"

	"github.com/tidwall/gjson"
)

// passageKeys are the keys under which retrieval libraries keep a passage's text, the likeliest first.
var passageKeys = []string{"page_content", "content", "text", "passage", "chunk", "snippet", "body"}

// ParsePassages reads a passages cell: a JSON array, a Python list as pandas or numpy print it,
// or text with blank lines between passages. Blank passages are left out.
func ParsePassages(cell string) []string {
	cell = strings.TrimSpace(cell)
	var passages []string
	add := func(passage string) {
		if strings.TrimSpace(passage) != "" {
			passages = append(passages, passage)
		}
	}
	if strings.HasPrefix(cell, "[") {
		if list, ok := asJSON(cell); ok {
			addPassages(gjson.Parse(list), add)
			return passages
		}
	}
	var lines []string
	cell = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), "\r", "\n")
	for line := range strings.SplitSeq(cell+"\n", "\n") {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		} else {
			add(strings.TrimSpace(strings.Join(lines, "\n")))
			lines = lines[:0]
		}
	}
	return passages
}

// addPassages takes one passage from each item of a list: an object gives its text if it has one, and else its JSON.
func addPassages(list gjson.Result, add func(string)) {
	list.ForEach(func(_, item gjson.Result) bool {
		switch item.Type {
		case gjson.String:
			add(item.Str)
		case gjson.Null:
		default:
			add(passageText(item))
		}
		return true
	})
}

func passageText(item gjson.Result) string {
	if item.IsObject() {
		for _, key := range passageKeys {
			if text := item.Get(key); text.Type == gjson.String {
				return text.Str
			}
		}
	}
	return item.Raw
}
