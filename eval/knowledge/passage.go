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

// pageOf returns the page that a line starts, or 0.
func pageOf(line string) int {
	rest, marked := strings.CutPrefix(line, pageMarkStart)
	if !marked {
		return 0
	}
	page, _ := strconv.Atoi(strings.TrimSuffix(rest, pageMarkEnd)) // 0 if it is no number
	return max(page, 0)
}
