package question

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"assay/eval"
	"assay/eval/sentence"
)

// shortestQuote is the fewest bytes of letters and digits that can prove anything.
const shortestQuote = 8

// withQuotes gives each passage the first of the quotes that it holds, and uses no quote twice.
func withQuotes(passages []eval.QuotedPassage, quotes ...string) []eval.QuotedPassage {
	passages = slices.Clone(passages)
	for i := range passages {
		for j, quote := range quotes {
			if passages[i].Quote = locate(quote, passages[i].Text); passages[i].Quote != "" {
				quotes[j] = ""
				break
			}
		}
	}
	return passages
}

func allQuoted(passages []eval.QuotedPassage) bool {
	return !slices.ContainsFunc(passages, func(p eval.QuotedPassage) bool { return p.Quote == "" })
}

// locate returns a quote as the source writes it, or "". Models change case, spaces and punctuation as they copy,
// so only letters and digits must agree.
func locate(quote, source string) string {
	wanted, _ := essence(quote)
	all, offsets := essence(source)
	at := strings.Index(all, wanted)
	if len(wanted) < min(shortestQuote, max(len(all), 1)) {
		return ""
	} else if at < 0 {
		return abridgedSentence(quote, source)
	}
	last := offsets[at+len(wanted)-1]
	_, size := utf8.DecodeRuneInString(source[last:])
	return source[offsets[at] : last+size]
}

// abridgedSentence returns the sentence of the source that a quote is with some words left out, or "". Models drop
// asides and citation marks. A word or a number that they add or change still fails.
func abridgedSentence(quote, source string) string {
	const fewestWords = 5
	quoted := wordsOf(quote)
	for _, s := range sentence.Split(source) {
		if whole := wordsOf(s.Text); len(quoted) >= max(fewestWords, len(whole)/2) && quoted.within(whole) {
			return s.Text
		}
	}
	return ""
}

// essence returns a text's letters and digits, folded, and for each of their bytes where its character is in the text.
func essence(s string) (folded string, offsets []int) {
	var b strings.Builder
	for at, r := range s {
		if unicode.IsSymbol(r) { // or ™ would count as two letters
			continue
		}
		// A model may copy m^2 as m², or change a letter's width.
		for _, plain := range norm.NFKD.String(string(r)) {
			if unicode.In(plain, unicode.L, unicode.N, unicode.M) {
				size, _ := b.WriteRune(eval.FoldRune(plain))
				offsets = append(offsets, slices.Repeat([]int{at}, size)...)
			}
		}
	}
	return b.String(), offsets
}
