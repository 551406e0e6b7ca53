package eval

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// passageKeys are the keys under which retrieval libraries keep a passage's text, the likeliest first.
var passageKeys = []string{"page_content", "content", "text", "passage", "chunk", "snippet", "body", "kwargs.page_content"}

// ParsePassages reads a passages cell: a JSON array of strings or objects, a Python list as pandas, numpy or LangChain
// print it, lines numbered [1], [2] and so on, or text with blank lines between passages. Blank passages are left out.
func ParsePassages(cell string) []string {
	passages, _ := parsePassages(cell)
	return passages
}

// ParseSourcedPassages is ParsePassages that also reads where each passage is from. The sources are nil if none says.
func ParseSourcedPassages(cell string) ([]string, []Source) {
	passages, objects := parsePassages(cell)
	sources := make([]Source, len(objects))
	for i, object := range objects {
		sources[i] = ReadSource(object)
	}
	return passages, KnownSources(sources)
}

// PassagesCell writes a cell from which ParseSourcedPassages reads the same passages and sources.
func PassagesCell(passages []string, sources []Source) string {
	if KnownSources(sources) == nil {
		return JSONText(passages)
	}
	type sourced struct {
		Text string `json:"text"`
		Source
	}
	items := make([]sourced, len(passages))
	for i, passage := range passages {
		items[i] = sourced{passage, SourceAt(sources, i)}
	}
	return JSONText(items)
}

// parsePassages returns with each passage the object that holds its text, or a zero Result.
func parsePassages(cell string) (passages []string, objects []gjson.Result) {
	add := func(passage string, object gjson.Result) {
		if strings.TrimSpace(passage) != "" {
			passages, objects = append(passages, passage), append(objects, object)
		}
	}
	if list, ok := parseList(cell); ok {
		for _, item := range list {
			add(passageText(item))
		}
		return passages, objects
	}
	for _, passage := range textPassages(cell) {
		add(passage, gjson.Result{})
	}
	return passages, objects
}

// passageText returns the passage that an item of a list stands for, and the object that holds it under a known key.
// An object with no such key gives its JSON.
func passageText(item gjson.Result) (string, gjson.Result) {
	object := item
	// A search with scores gives pairs of a document and a number.
	if pair := item.Array(); item.IsArray() && len(pair) == 2 && pair[1].Type == gjson.Number {
		object = pair[0]
	}
	if object.IsObject() {
		for _, key := range passageKeys {
			if text := object.Get(key); text.Type == gjson.String {
				return text.Str, object
			}
		}
	}
	if item.Type == gjson.String || item.Type == gjson.Null {
		return item.Str, gjson.Result{}
	}
	return item.Raw, gjson.Result{}
}

// textPassages splits text at its numbers if it starts with one, and otherwise at its blank lines.
// The numbers are taken off, since Assay numbers passages itself.
func textPassages(cell string) (passages []string) {
	cell = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(cell), "\r\n", "\n"), "\r", "\n")
	first, _, numbered := cutNumber(cell)
	numbered = numbered && first <= 1
	var lines []string
	end := func() {
		passages, lines = append(passages, strings.TrimSpace(strings.Join(lines, "\n"))), lines[:0]
	}
	next, afterBlank := first, false
	for line := range strings.SplitSeq(cell, "\n") {
		blank := strings.TrimSpace(line) == ""
		// Any other number at the start of a line is a citation within a passage.
		if n, rest, ok := cutNumber(line); numbered && ok && (n == next || n > next && afterBlank) {
			end()
			line, next = rest, n+1
		} else if blank && !numbered {
			end()
		}
		lines, afterBlank = append(lines, line), blank
	}
	end()
	return passages
}

// cutNumber takes a mark such as [2] off the start of a line. A Markdown link, as in [2](url), is no mark.
func cutNumber(line string) (number int, rest string, ok bool) {
	if line, ok = strings.CutPrefix(strings.TrimLeft(line, " \t"), "["); !ok {
		return 0, "", false
	}
	digits, rest, closed := strings.Cut(line, "]")
	n, err := strconv.ParseUint(digits, 10, 16)
	return int(n), rest, closed && err == nil && !strings.HasPrefix(rest, "(") && !strings.HasPrefix(rest, "[")
}

// SourcedPassages returns the passages recorded in the row, with their sources if they have any.
func (r Row) SourcedPassages() ([]string, []Source) {
	return ParseSourcedPassages(r.Cell(r.Header.Roles.Passages))
}
