package extract

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
)

var digits = regexp.MustCompile(`\d+`)

// dropRunningHeads removes running heads and page numbers: lines in the margin that stand apart from the text, and that
// many pages have in the same place.
func dropRunningHeads(pages [][]line) {
	times, bodySize := map[string]int{}, commonSize(pages)
	for i, lines := range pages {
		if last := len(lines) - 1; last > 0 && number(lines[last].text()) > 0 && lines[last-1].baseline-lines[last].baseline > 2*bodySize {
			lines[last].inMargin = true // a page number, above a margin that is unusually wide
		}
		for _, l := range lines {
			for _, key := range runningHeadKeys(l, i) {
				times[key]++
			}
		}
	}
	onManyPages := func(key string) bool { return times[key] >= min(max(len(pages)/3, 2), 5) }
	for i, lines := range pages {
		repeats := func(l line) bool {
			return l.inMargin && l.size <= bodySize && len(l.cells) <= 3 &&
				(number(l.text()) == i+1 || slices.ContainsFunc(runningHeadKeys(l, i), onManyPages))
		}
		pages[i] = nil
		for j, l := range lines {
			// A table's header repeats too, but its rows follow closely.
			isCloseText := func(other line) bool { return math.Abs(other.baseline-l.baseline) < 2*l.size && !repeats(other) }
			if !repeats(l) || slices.ContainsFunc(lines[max(j-1, 0):min(j+2, len(lines))], isCloseText) {
				pages[i] = append(pages[i], l)
			}
		}
	}
}

// runningHeadKeys returns keys for a line in a page's margin. Lines of two pages share a key if they stand at the same
// height and are identical, or differ only in one number that goes in step with the page.
func runningHeadKeys(l line, page int) []string {
	if !l.inMargin {
		return nil
	}
	words, height := l.text(), math.Round(l.baseline/3)
	keys := []string{fmt.Sprintf("%v %q", height, words)}
	for _, at := range digits.FindAllStringIndex(words, -1) {
		if n, err := strconv.Atoi(words[at[0]:at[1]]); err == nil {
			keys = append(keys, fmt.Sprintf("%v %q %d %q", height, words[:at[0]], n-page, words[at[1]:]))
		}
	}
	return keys
}
