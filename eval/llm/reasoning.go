package llm

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

var reasoningTags = [][2]string{{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}}

// StripReasoning removes a model's <think> blocks: whole ones, one that was never closed, and one whose opening
// tag was part of the prompt. A tag that the text only talks about stays: in JSON, in quotes or in mid-sentence.
func StripReasoning(text string) string {
	if !strings.Contains(text, "<th") && !strings.Contains(text, "</th") || isJSON(text) {
		return text
	}
	stripped := text
	for _, tags := range reasoningTags {
		stripped = stripBlocks(stripped, tags[0], tags[1])
	}
	if len(stripped) == len(text) {
		return text
	}
	return strings.TrimSpace(stripped)
}

func stripBlocks(text, opening, closing string) string {
	if before, after, found := cutUnquoted(text, closing); found && !strings.Contains(before, opening) {
		text = after
	}
	var kept strings.Builder
	for {
		before, inside, found := strings.Cut(text, opening)
		kept.WriteString(before)
		switch {
		case !found:
			return kept.String()
		case startsBlock(kept.String()):
			_, text, _ = cutUnquoted(inside, closing)
		default:
			kept.WriteString(opening)
			text = inside
		}
	}
}

// startsBlock reports whether a tag that follows this text opens a block, rather than being a word of a sentence.
func startsBlock(before string) bool {
	before = strings.TrimRight(before, " \t")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "}")
}

// cutUnquoted cuts at the first tag that does not stand between quotes or backticks.
func cutUnquoted(text, tag string) (before, after string, found bool) {
	for start := 0; ; {
		i := strings.Index(text[start:], tag)
		if i < 0 {
			return text, "", false
		}
		i += start
		start = i + len(tag)
		if i == 0 || start == len(text) || text[i-1] != text[start] || !strings.ContainsRune("`'\"", rune(text[start])) {
			return text[:i], text[start:], true
		}
	}
}

// isJSON reports whether text is one JSON object, fenced or not.
func isJSON(text string) bool {
	text = strings.TrimFunc(text, func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
	text = strings.TrimSpace(strings.TrimPrefix(text, "json"))
	return strings.HasPrefix(text, "{") && gjson.Valid(text)
}
