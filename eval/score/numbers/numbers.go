// Package numbers finds the numbers in a text, written as people and models write them.
//
// It never takes part of an expression for a number. It does no algebra either: 2π and 3 + 4 are found whole, have
// no value, and are compared by how they are written.
package numbers

import (
	"iter"
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number is a number or an expression found in a text.
type Number struct {
	// Text is how it was written, once LaTeX and words have been put into plain signs and digits.
	Text string
	// Value is exact. That of 12% is 12, and an expression has none.
	Value   *big.Rat
	Percent bool

	// afterEquals says that an equals sign stands before it.
	afterEquals bool
}

// Near reports whether n is within allowed of want. Where only one is a percentage, 12% matches both 12 and 0.12.
// An expression is near only the same expression.
func (n Number) Near(want Number, allowed *big.Rat) bool {
	if n.Value == nil || want.Value == nil {
		return n.Value == want.Value && canonical(n.Text) == canonical(want.Text)
	}
	near := func(factor *big.Rat) bool {
		gap := new(big.Rat).Mul(n.Value, factor)
		return gap.Abs(gap.Sub(gap, want.Value)).Cmp(allowed) <= 0
	}
	return near(big.NewRat(1, 1)) ||
		n.Percent && !want.Percent && near(big.NewRat(1, 100)) ||
		want.Percent && !n.Percent && near(big.NewRat(100, 1))
}

func (n Number) equals(other Number) bool { return n.Near(other, new(big.Rat)) }

// Text is a text that is ready to have its numbers read.
type Text struct{ plain string }

// Read prepares a text.
func Read(text string) Text { return Text{spellMoney(plain(text))} }

// All yields the text's numbers in order. Numbers in words count only where there is none in digits. Citation marks
// such as [1], and the numbers of a list's items, count only where there is no other.
func (t Text) All() iter.Seq[Number] {
	return func(yield func(Number) bool) {
		t.each(func(n Number, _ string) bool { return yield(n) })
	}
}

// each calls visit with the numbers that All yields, each with the text up to its end, until visit returns false.
func (t Text) each(visit func(n Number, upToEnd string) bool) {
	found := false
	record := func(n Number, upToEnd string) bool {
		found = true
		return visit(n, upToEnd)
	}
	if scan(t.plain, true, record); !found {
		scan(wordsToDigits(t.plain), true, record)
	}
	if !found {
		scan(t.plain, false, record)
	}
}

var (
	citation  = regexp.MustCompile(`^[\[【]\^?\d+(?:[-–,] ?\d+)*[\]】]`)
	listStart = regexp.MustCompile(`(?m)^ *1[.)] `)
	listItem  = regexp.MustCompile(`^\n *\d\d?[.)] `)
	// nameEnd matches the digits that belong to the word before them: B12, H_2, cm^2.
	nameEnd  = regexp.MustCompile(`^(?:\d+(?:\.\d+)*|[_^]\{?-?\d+\}?)+`)
	currency = regexp.MustCompile(`^(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|INR|Rs)$`)
	minus    = regexp.MustCompile(`(?:^|[^\p{Latin}\d)%-])((?:[-–]|minus |negative |负|零下)\p{Sc}?)$`)
)

// scan calls visit with each number and the text up to its end, until visit returns false.
func scan(text string, skipLabels bool, visit func(n Number, upToEnd string) bool) {
	hasList := skipLabels && (strings.Contains(text, "1. ") || strings.Contains(text, "1) ")) && listStart.MatchString(text)
	at := 0
	if hasList {
		at = max(0, len(listItem.FindString("\n"+text))-1)
	}
	for at < len(text) {
		rest := text[at:]
		first, length := utf8.DecodeRuneInString(rest)
		switch {
		case skipLabels && (first == '[' || first == '【'):
			length = max(length, len(citation.FindString(rest)))
		case hasList && first == '\n':
			length = max(length, len(listItem.FindString(rest)))
		case first == '.' && endsSentence(text[:at]):
		default:
			if found := expression(rest, 0); found.numeric {
				if length = found.length; !visit(found.at(text, at), text[:at+length]) {
					return
				}
			} else {
				length = max(length, found.length, nameLength(rest))
			}
		}
		at += length
	}
}

// at gives the term that starts at a place in text, with the minus that may stand before it.
func (t term) at(text string, start int) Number {
	n, before := t.Number, text[max(0, start-16):start]
	n.Text = text[start : start+t.length]
	if m := minus.FindStringSubmatch(before); m != nil {
		if n.Text, before = m[1]+n.Text, strings.TrimSuffix(before, m[1]); n.Value != nil {
			n.Value.Neg(n.Value)
		}
	}
	before = strings.TrimRightFunc(before, isDecoration)
	n.afterEquals = strings.HasSuffix(before, "=") || strings.HasSuffix(before, "≈")
	return n
}

func isDecoration(r rune) bool { return r == '*' || unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) }

// endsSentence reports whether a point after this text is a full stop, not a decimal point.
func endsSentence(before string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	return unicode.Is(unicode.Latin, previous) || previous == '.'
}

// nameLength measures the word that text starts with, along with any digits that are part of it.
func nameLength(text string) int {
	word := leadingLetters(text)
	rest := text[len(word):]
	if word == "" || rest == "" || !strings.Contains("0123456789_^", rest[:1]) || currency.MatchString(word) {
		return len(word)
	}
	return len(word) + len(nameEnd.FindString(rest))
}

func leadingLetters(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r >= 'A' && unicode.Is(unicode.Latin, r) })
	return text[:len(text)-len(rest)]
}
