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

// Check refuses any value but "", ReferenceAny and ReferenceWhole. Its problem is on the field "reference_list".
func (l ReferenceList) Check() error {
	if l != "" && l != ReferenceAny && l != ReferenceWhole {
		return Invalid("reference_list", "Write any if each item of a list is a right answer, or whole if the list is one answer.")
	}
	return nil
}

// IsList reports whether text is a JSON or Python list.
func IsList(text string) bool {
	_, ok := parseList(text)
	return ok
}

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
	list, ok := parseList(text)
	var items []string
	for _, item := range list {
		switch {
		case item.Type == gjson.String && strings.TrimSpace(item.Str) != "":
			items = append(items, item.Str)
		case item.Type != gjson.String && item.Type != gjson.Null:
			items = append(items, item.Raw)
		}
	}
	return items, ok
}
