package extract

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// height says whether text stands on the line, above it or below it.
type height int

const (
	onLine height = iota
	raised
	lowered
)

// span is a piece of text at one height.
type span struct {
	text   string
	height height
}

var (
	// plainWhenRaised matches what reads rightly on the line: a note's mark such as [2] or *, a sign such as ®, or a charge.
	plainWhenRaised = regexp.MustCompile(`^(\[.*|[^\pL\pN]*)$`)
	ordinalEnding   = regexp.MustCompile(`(?i)^(st|nd|rd|th|er|re|ème)$`)
	oneTerm         = regexp.MustCompile(`^([-+−–]?[\pL\pN.,]+[-+−]?|\([^()]*\))$`)
)

// flatten writes spans on one line without changing what they say: 10² must not become 102.
func flatten(spans []span) string {
	var out strings.Builder
	for len(spans) > 0 {
		// Editors cut text into pieces anywhere, even within an exponent.
		var words strings.Builder
		at := spans[0].height
		for ; len(spans) > 0 && (spans[0].height == at || spans[0].text == ""); spans = spans[1:] {
			words.WriteString(spans[0].text)
		}
		after := ""
		if len(spans) > 0 {
			after = spans[0].text
		}
		out.WriteString(span{words.String(), at}.between(out.String(), after))
	}
	return out.String()
}

// between writes a span that stands between two texts. Raised text gets a ^. Lowered text gets a _ only where two
// numbers would run together, since people search for H2O.
func (s span) between(before, after string) string {
	words := strings.TrimSpace(s.text)
	if s.height == onLine || plainWhenRaised.MatchString(words) {
		return s.text
	}
	lead, trail, _ := strings.Cut(s.text, words)
	last, _ := utf8.DecodeLastRuneInString(before)
	sign := "^"
	switch {
	case s.height == lowered && unicode.IsDigit(last) && startsWithDigit(s.text):
		sign = "_"
	case s.height == lowered, unicode.IsDigit(last) && ordinalEnding.MatchString(words):
		return s.text
	}
	if !oneTerm.MatchString(words) || startsWithDigit(trail+after) {
		words = "(" + words + ")"
	}
	return lead + sign + words + trail
}

func startsWithDigit(words string) bool {
	first, _ := utf8.DecodeRuneInString(words)
	return unicode.IsDigit(first)
}
