// Package numbers finds the numbers in a text, written as people and models write them.
package numbers

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Number is a number found in a text.
type Number struct {
	// Text is how it was written.
	Text string
	// Value is exact. That of 12% is 12.
	Value   *big.Rat
	Percent bool
	// Answer says that the text presents it as its result: "the answer is 4", "\boxed{4}", or a closing "= 4".
	Answer bool

	start, end int
}

// Near reports whether n is within allowed of want. Where only one is a percentage, 12% matches both 12 and 0.12.
func (n Number) Near(want Number, allowed *big.Rat) bool {
	near := func(factor *big.Rat) bool {
		gap := new(big.Rat).Mul(n.Value, factor)
		return gap.Abs(gap.Sub(gap, want.Value)).Cmp(allowed) <= 0
	}
	return near(big.NewRat(1, 1)) ||
		n.Percent && !want.Percent && near(big.NewRat(1, 100)) ||
		want.Percent && !n.Percent && near(big.NewRat(100, 1))
}

var (
	answerMark = regexp.MustCompile(`(?i)(?:\\boxed\{|####|answer(?: is)?|答案[是为]?)[\s:*\p{Sc}\\]*$`)
	equalsMark = regexp.MustCompile(`[=≈][\s*\p{Sc}\\]*$`)
	// continued matches what makes a number the start of a sum, a range or a choice rather than a result.
	continued = regexp.MustCompile(`^[\s*]*(?:[-+*/×÷x=~–]|or|to|and|或|到|至)[\s*\p{Sc}]*$`)
)

// Find returns the numbers of a text in order, without citation marks such as [1] and the numbers of a list's items.
func Find(text string) []Number {
	text = plain(text)
	found := inDigits(text)
	hasList := len(found) > 0 && listStart.MatchString(text)
	kept := slices.DeleteFunc(slices.Clone(found), func(n Number) bool { return isLabel(text, n, hasList) })
	if len(kept) > 0 {
		found = kept
	} else if words := inWords(text); len(words) > 0 {
		found = words
	}
	for i := range found {
		n, last := &found[i], i == len(found)-1
		before := text[max(0, n.start-32):n.start]
		n.Text = text[n.start:n.end]
		n.Answer = last && equalsMark.MatchString(before) ||
			answerMark.MatchString(before) && (last || !continued.MatchString(text[n.end:found[i+1].start]))
	}
	return found
}

func isLabel(text string, n Number, hasList bool) bool {
	before, after := strings.TrimRight(text[:n.start], " "), text[n.end:]
	if strings.HasSuffix(before, "[") && strings.HasPrefix(after, "]") ||
		strings.HasSuffix(before, "【") && strings.HasPrefix(after, "】") {
		return true
	}
	return hasList && (before == "" || strings.HasSuffix(before, "\n")) && n.end-n.start <= 2 &&
		(strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ") "))
}

var (
	listStart = regexp.MustCompile(`(?m)^ *1[.)] `)
	fraction  = regexp.MustCompile(`\\[dt]?frac\{(\d+)\}\{(\d+)\}`)
	// The full-width comma ends a clause, and must not fold into a separator of thousands.
	symbols = strings.NewReplacer("，", "; ", "−", "-", "{,}", ",", `\%`, "%", `\times`, "×", "٫", ".", "٬", ",",
		"\u00a0", " ", "\u2009", " ", "\u202f", " ", "’", "'",
		"½", " 1/2", "⅓", " 1/3", "⅔", " 2/3", "¼", " 1/4", "¾", " 3/4")
)

// plain rewrites every script's digits, and the signs that go with them, in ASCII.
func plain(text string) string {
	text = fraction.ReplaceAllString(width.Fold.String(symbols.Replace(text)), "$1/$2")
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf || !unicode.IsDigit(r) {
			return r
		}
		// Unicode keeps digits in runs of ten, from zero up.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}, text)
}
