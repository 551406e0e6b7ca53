package text

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/bidi"
)

// Isolated puts Unicode isolates around a right-to-left name, which would otherwise
// reorder the figures and the punctuation beside it.
func Isolated(name string) string {
	if !strings.ContainsFunc(name, rightToLeft) {
		return name
	}
	return "\u2068" + name + "\u2069"
}

func rightToLeft(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL
}

// IsolateNames applies Isolated to the names within a finished sentence.
func IsolateNames(sentence string, names ...string) string {
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	for _, name := range slices.SortedFunc(slices.Values(names), longestFirst) {
		if fenced := Isolated(name); fenced != name {
			pairs = append(pairs, name, fenced)
		}
	}
	return strings.NewReplacer(pairs...).Replace(sentence)
}
