package knowledge

import (
	"strconv"
	"strings"

	"assay/eval"
)

// Passage is a piece of a document, as it is retrieved. Its text starts with its heading, if it has one.
type Passage struct {
	eval.Source
	Text string
}

// Texts returns the text of each passage.
func Texts(passages []Passage) []string {
	var texts []string
	for _, passage := range passages {
		texts = append(texts, passage.Text)
	}
	return texts
}

// Sources returns where each passage is from.
func Sources(passages []Passage) []eval.Source {
	var sources []eval.Source
	for _, passage := range passages {
		sources = append(sources, passage.Source)
	}
	return sources
}

// A page mark names Assay, so that no text from elsewhere holds one by chance.
const (
	pageMarkStart = "<!-- Assay: page "
	pageMarkEnd   = " -->"
)

// PageMark returns the line that starts a page in a document's text. It is part of no passage.
func PageMark(page int) string { return pageMarkStart + strconv.Itoa(page) + pageMarkEnd }

// IsPageMark reports whether a line starts a page.
func IsPageMark(line string) bool { return pageOf(line) > 0 }

// BlankPages returns the pages that have no text, such as the scans among a PDF's pages.
func (d Document) BlankPages() (blank []int) {
	current := 0 // the page that has had no text so far
	for line := range strings.Lines(d.Text) {
		line = strings.TrimSpace(line)
		if page := pageOf(line); page > 0 && current > 0 {
			blank, current = append(blank, current), page
		} else if line != "" {
			current = page
		}
	}
	if current > 0 {
		blank = append(blank, current)
	}
	return blank
}

// pageOf returns the page that a line starts, or 0.
func pageOf(line string) int {
	rest, marked := strings.CutPrefix(line, pageMarkStart)
	if !marked {
		return 0
	}
	page, _ := strconv.Atoi(strings.TrimSuffix(rest, pageMarkEnd)) // 0 if it is no number
	return max(page, 0)
}
