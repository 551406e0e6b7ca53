package score

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// item is one entry of a list, in each of its spellings.
type item = []string

// listItems reads a JSON or Python list, in which a list is one item's spellings. It reports false for other text.
func listItems(text string) ([]item, bool) {
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		return nil, false
	}
	// As the one item of another list, it comes back as JSON, where the text "[0, 1]" differs from a list.
	list, _ := eval.ListItems("[" + text + "]")
	if len(list) != 1 {
		return nil, false
	}
	var items []item
	for _, entry := range gjson.Parse(list[0]).Array() {
		written := entry.Raw
		if !entry.IsArray() {
			written = "[" + written + "]"
		}
		if spellings, _ := eval.ListItems(written); len(spellings) > 0 {
			items = append(items, spellings)
		}
	}
	return items, true
}

var (
	// quoted matches an item between quotation marks, with the separator after it.
	quoted = regexp.MustCompile(`^[ \t]*(?:"((?:[^"]|"")*)"|“([^”]*)”|'([^']*)'|‘([^’]*)’|「([^」]*)」)[ \t\r]*([\n;；|,，、]|$)`)
	// groupedNumber matches a number with thousands separators.
	groupedNumber = regexp.MustCompile(`^\d{1,3}(?:,\d{3})+(?:\D|$)`)
	// separators are listed from the strongest down.
	separators = []string{"\n", ";；", "|", ",，、"}
)

// splitList reads a list in a cell: a JSON or Python list, or items between the strongest separator that it has.
func splitList(cell string) []item {
	if items, ok := listItems(cell); ok {
		return items
	}
	cell = strings.TrimSpace(cell)
	var texts []string
	for _, marks := range separators {
		if texts = splitAt(cell, marks); len(texts) > 1 {
			break
		}
	}
	var items []item
	for _, text := range slices.DeleteFunc(texts, eval.Blank) {
		items = append(items, item{unquote(strings.TrimSpace(text))})
	}
	return slices.DeleteFunc(items, func(spellings item) bool { return eval.Blank(spellings[0]) })
}

// splitAt cuts text at each of the marks, but not inside a quoted item or a number.
func splitAt(text, marks string) []string {
	var parts []string
	start, protected := 0, quotedLength(text)
	for i, r := range text {
		switch {
		case i < protected:
		case r >= '0' && r <= '9' && (i == 0 || !strings.Contains("0123456789.", text[i-1:i])):
			protected = i + len(strings.TrimRightFunc(groupedNumber.FindString(text[i:]), func(r rune) bool { return r < '0' || r > '9' }))
		case strings.ContainsRune("\n;；|,，、", r):
			next := i + len(string(r))
			if strings.ContainsRune(marks, r) {
				parts, start = append(parts, text[start:i]), next
			}
			protected = next + quotedLength(text[next:])
		}
	}
	return append(parts, text[start:])
}

// quotedLength measures the quoted item that text starts with, or gives 0.
func quotedLength(text string) int {
	const longest = 10_000
	if m := quoted.FindStringSubmatch(text[:min(len(text), longest)]); m != nil {
		return len(m[0]) - len(m[6])
	}
	return 0
}

func unquote(text string) string {
	if m := quoted.FindStringSubmatch(text); m != nil && m[6] == "" {
		return strings.ReplaceAll(m[1], `""`, `"`) + m[2] + m[3] + m[4] + m[5]
	}
	return text
}
