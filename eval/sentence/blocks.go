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
	listNumber = regexp.MustCompile(`^(?:\d{1,3}(?:[.)][ \t]|[、．）])|[(（]\d{1,3}[)）]|[一二三四五六七八九十]+、)`)
	codeFence  = regexp.MustCompile("^(?:```+|~~~+)[\\w+#-]{0,20}$")
)

// blocksOf reads the text line by line. A Markdown parser would not do: it drops some text, such as link definitions
// and a row's surplus cells, and every word must be in a sentence.
func blocksOf(text string) []block {
	var blocks []block
	var end int
	var inCode, continues bool
	for line := range strings.Lines(text) {
		marker := lineMarker.FindStringSubmatch(line)
		start := end + len(marker[0])
		end += len(line)
		words := strings.TrimSpace(text[start:end])
		heading, bullet, tableRow := marker[1] != "", marker[2] != "", strings.HasPrefix(words, "|")
		switch {
		case codeFence.MatchString(words):
			inCode, continues = !inCode, false
		case inCode && continues:
			blocks[len(blocks)-1].end = end
		case inCode:
			blocks, continues = append(blocks, block{end - len(line), end, false}), true
		case !hasWord(words):
			continues = false
		case heading || tableRow:
			blocks, continues = append(blocks, block{start, end, !tableRow}), false
		case continues && !bullet && !listNumber.MatchString(words):
			blocks[len(blocks)-1].end = end
		default:
			blocks, continues = append(blocks, block{start, end, true}), true
		}
	}
	return blocks
}
