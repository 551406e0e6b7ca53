package views

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// isolated is Name for plain text. It fences off a right-to-left name, which would otherwise reorder the figures and
// the punctuation beside it.
func isolated(name string) string {
	if !strings.ContainsFunc(name, rightToLeft) {
		return name
	}
	return "\u2068" + name + "\u2069"
}

func rightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// isolating applies isolated to the names within a finished sentence.
func isolating(sentence string, names ...string) string {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, name := range slices.SortedFunc(slices.Values(names), longestFirst) {
		if fenced := isolated(name); fenced != name {
			pairs = append(pairs, name, fenced)
		}
	}
	return strings.NewReplacer(pairs...).Replace(sentence)
}

// quoted puts a name in quotation marks.
func quoted(name string) string { return "“" + isolated(name) + "”" }
