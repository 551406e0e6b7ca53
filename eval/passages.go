package eval

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var blankLine = regexp.MustCompile(`\n\s*\n`)

// ParsePassages reads a passages cell: a JSON array, or text with blank lines between passages.
func ParsePassages(cell string) []string {
	var passages []string
	if json.Unmarshal([]byte(cell), &passages) != nil {
		passages = blankLine.Split(cell, -1)
	}
	return slices.DeleteFunc(passages, func(passage string) bool { return strings.TrimSpace(passage) == "" })
}
