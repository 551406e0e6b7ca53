package numbers

import (
	"regexp"
	"strings"
)

// Brackets that are nested deeper, or braces that close later, are not followed. That keeps reading linear in time.
const (
	maxDepth  = 8
	maxBraced = 1000
)

// braced returns the {…} that text starts with, or "".
func braced(text string) string {
	open := 0
	for i := range min(len(text), maxBraced) {
		switch text[i] {
		case '{':
			open++
		case '}':
			open--
		}
		if open <= 0 {
			if text[0] != '{' {
				break
			}
			return text[:i+1]
		}
	}
	return ""
}

var (
	nextItem   = regexp.MustCompile(`^ ?[,;] ?`)
	bracketEnd = regexp.MustCompile(`^ ?[)\]]`)
)

// bracket reads brackets that hold nothing but terms. Around one number they change nothing; (3,4) is a pair.
func bracket(text string, depth int) term {
	start := len(text) - len(strings.TrimPrefix(text[1:], " "))
	t := signed(text[start:], depth, expression)
	if t.length == 0 {
		return term{}
	}
	if inside := text[start : start+t.length]; strings.Contains(inside, ",") && !commaGroups.MatchString(inside) {
		t.Number = Number{}
	}
	for t.length += start; ; {
		if end := bracketEnd.FindString(text[t.length:]); end != "" {
			t.length += len(end)
			return t
		}
		gap := len(nextItem.FindString(text[t.length:]))
		if gap == 0 {
			return term{}
		}
		next := signed(text[t.length+gap:], depth, expression)
		if next.length == 0 {
			return term{}
		}
		t = t.join(gap, next)
	}
}
