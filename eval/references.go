package eval

import (
	"strings"

	"github.com/tidwall/gjson"
)

// ReferenceList says what a reference that is written as a list means. It is "" until someone has chosen,
// because the data cannot tell: ["New York", "NYC"] is two ways to answer, and ["red", "blue"] may be one.
type ReferenceList string

// The meanings of a reference that is a list.
const (
	// ReferenceAny makes each item an acceptable answer.
	ReferenceAny ReferenceList = "any"
	// ReferenceWhole makes the list one answer.
	ReferenceWhole ReferenceList = "whole"
)

// References returns the row's acceptable answers: the items of a reference that is a list, under ReferenceAny,
// and otherwise the one cell. The result is never empty.
func (r Row) References() []string {
	cell := r.Reference()
	if r.Header.ReferenceList == ReferenceAny {
		if items, _ := ListItems(cell); len(items) > 0 {
			return items
		}
	}
	return []string{cell}
}

// ListItems returns the items of a JSON or Python list, and reports false for any other text.
// An item that is not a string is given as its JSON. Nulls and blank strings are left out.
func ListItems(text string) ([]string, bool) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "[") || !strings.HasSuffix(text, "]") {
		return nil, false
	}
	list, ok := asJSON(text)
	if !ok {
		return nil, false
	}
	var items []string
	for _, item := range gjson.Parse(list).Array() {
		switch {
		case item.Type == gjson.String && strings.TrimSpace(item.Str) != "":
			items = append(items, item.Str)
		case item.Type != gjson.String && item.Type != gjson.Null:
			items = append(items, item.Raw)
		}
	}
	return items, true
}
