package sheet

import (
	"regexp"
	"strings"
	"sync"
)

// tableRule matches the line under a Markdown table's header, such as "|---|:--|" or "--- | ---".
var tableRule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\|(?: *:?-+:? *\|)+(?: *:?-+:?)?|:?--+:?(?: *\| *:?--+:?)+(?: *\|)?`)
})

// splitAtBars cuts text at each bar that is not part of a Markdown table, and leaves out blank pieces.
// A bar with space on both sides cuts only if spaced is set.
func splitAtBars(text string, spaced bool) []string {
	pieces, start := []string{}, 0
	cut := func(end int) {
		if piece := strings.TrimSpace(text[start:end]); piece != "" {
			pieces = append(pieces, piece)
		}
		start = end + 1
	}
	if strings.Contains(text, "|") {
		for _, at := range barsOutsideTables(text) {
			if spaced || touchesText(text, at) {
				cut(at)
			}
		}
	}
	cut(len(text))
	return pieces
}

// touchesText reports whether the bar at an offset has something other than space beside it. "a || b" has not.
func touchesText(text string, at int) bool {
	const space = " \t\r\n"
	before, after := strings.TrimRight(text[max(0, at-4):at], "|"), strings.TrimLeft(text[at:min(len(text), at+5)], "|")
	return strings.TrimRight(before, space) == before && before != "" || strings.TrimLeft(after, space) == after && after != ""
}

// barLine is a line of text with the offsets of its bars, other than those that a backslash escapes.
type barLine struct {
	text string
	bars []int
	// rule is where a table's rule starts and ends in text, or nil.
	rule []int
}

func barLines(text string) (lines []barLine) {
	offset := 0
	for part := range strings.Lines(text) {
		line := barLine{text: strings.TrimSpace(part)}
		for i := range len(part) {
			if part[i] == '|' && (i == 0 || part[i-1] != '\\') {
				line.bars = append(line.bars, offset+i)
			}
		}
		if line.bars != nil && strings.Contains(part, "-") {
			line.rule = tableRule().FindStringIndex(line.text)
		}
		lines, offset = append(lines, line), offset+len(part)
	}
	return lines
}

// ruleBars returns how many bars each row has in the table that the line is the rule of, or 0 if it is no rule.
func (l barLine) ruleBars() int {
	if l.rule == nil || l.rule[0] > 0 {
		return 0
	}
	return strings.Count(l.text[:l.rule[1]], "|")
}

// opensLike reports whether a line starts with a bar as the row above it does: with a space after it, or without.
// That tells a row that was cut short from a passage that is joined on after the table's last line break.
func (l barLine) opensLike(above barLine) bool {
	const spaced = "| "
	return strings.HasPrefix(l.text, "|") && (above.rule != nil || strings.HasPrefix(l.text, spaced) == strings.HasPrefix(above.text, spaced))
}

// barsOutsideTables returns the offsets of the bars that belong to no table. A table's rule tells how many bars each
// row has, so a passage that is joined on just before its header or just after its last row is still found.
func barsOutsideTables(text string) (outside []int) {
	lines, width := barLines(text), 0
	for i, line := range lines {
		bars, next := line.bars, barLine{}
		if i+1 < len(lines) {
			next = lines[i+1]
		}
		if line.ruleBars() > 0 {
			width = line.ruleBars()
		} else if len(bars) < width && !line.opensLike(lines[i-1]) {
			width = 0
		}
		// A row with too many bars ends the table, unless it looks like a ragged row with more of the table under it.
		goesOn := next.ruleBars() == 0 && strings.HasSuffix(line.text, "|") && strings.HasPrefix(next.text, "|")
		switch {
		case width > 0 && len(bars) > width && (!goesOn || bars[width] == bars[width-1]+1):
			bars, width = bars[width:], 0
		case width > 0:
			bars = nil
		case next.ruleBars() > 0:
		case line.rule != nil, len(bars) > 2 && strings.HasPrefix(line.text, "|") && strings.HasSuffix(line.text, "|"):
			bars = nil // a table whose line breaks were lost, or a row of one that was cut below its header
		}
		outside = append(outside, bars[:max(0, len(bars)-next.ruleBars())]...)
	}
	return outside
}
