package sentence

import (
	"regexp"
	"strings"
)

// block is a stretch of text that no sentence runs out of: a paragraph, a list item, a heading, a row of a table, or code.
type block struct {
	start, end int
	// prose is false for code and for a row of a table, where a full stop ends nothing.
	prose bool
}

var (
	// lineMarker matches the Markdown before a line's words. It leaves a list's numbers, which may be part of an answer.
	lineMarker = regexp.MustCompile(`^[ \t]*(?:>[ \t]*)*(?:(#{1,6})[ \t]+|([-*+•])[ \t]+)?`)
	// listItem matches the start of an item that has a number, a letter or a symbol, such as an emoji.
	listItem = regexp.MustCompile(`^(?:\d{1,3}(?:[.)][ \t\pL]|[、．）])|[(（]\d{1,3}[)）]|[一二三四五六七八九十]+、|\(?[a-zA-Z]\)[ \t]|[①-⑳·◦\p{So}])`)
	// quantity matches what makes a ">" before it mean "more than".
	quantity  = regexp.MustCompile(`^(?:=|\p{Sc}?\d)`)
	codeFence = regexp.MustCompile("^(?:```+|~~~+)[\\w+#-]{0,20}$")
	// sharedFence matches a fence with more on its line, such as a file's name or the last of the code.
	sharedFence = regexp.MustCompile("^```+[^`]+$|^[^`]+```+[\\w+#-]{0,20}$")
	citations   = regexp.MustCompile(`^(?:` + citation + `)+$`)
	tableRule   = regexp.MustCompile(`^[-: |]*- *:? *\|[-: |]*$`)
)

// blocksOf reads the text line by line. A Markdown parser would not do: it drops some text, such as link definitions
// and a row's surplus cells, and every word must be in a sentence.
func blocksOf(text string) []block {
	var blocks []block
	var end int
	var inCode, inTable, continues bool
	for line := range strings.Lines(text) {
		marker := lineMarker.FindStringSubmatch(line)
		start := end + len(marker[0])
		end += len(line)
		words := strings.TrimSpace(text[start:end])
		heading, item := marker[1] != "", marker[2] != "" || listItem.MatchString(words)
		if !item && strings.HasSuffix(strings.TrimSpace(marker[0]), ">") && quantity.MatchString(words) {
			start = end - len(line) + strings.LastIndex(marker[0], ">")
		}
		inTable = tableRule.MatchString(words) || inTable && strings.Contains(words, "|")
		tableRow, fenced := inTable || strings.HasPrefix(words, "|"), sharedFence.MatchString(words)
		switch {
		case codeFence.MatchString(words):
			inCode, continues = !inCode, false
		case inCode || fenced:
			if !inCode || !continues {
				blocks = append(blocks, block{start: end - len(line)})
			}
			blocks[len(blocks)-1].end, inCode = end, inCode != fenced
			continues = inCode
		case !hasWord(words):
			continues = false
		case heading || tableRow:
			blocks, continues = append(blocks, block{start, end, !tableRow}), false
		case continues && !item, citations.MatchString(words) && !item && len(blocks) > 0:
			blocks[len(blocks)-1].end = end
		default:
			blocks, continues = append(blocks, block{start, end, true}), true
		}
	}
	return blocks
}
