package score

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval/score/similarity"
)

var (
	// numberBefore and numberAfter match the rest of a longer number, so that 5 is not found in 1.5, -5 or 5,000.
	// A dash is a minus unless it joins the number to a word or to another number, as in B-5 and 3-5.
	numberBefore = regexp.MustCompile(`(?:\d\.|(?:^|[^\pL\pN)%.-])\.|(?:^|[^\pL\pN)%-]|\p{Han})-\p{Sc}?)$`)
	numberAfter  = regexp.MustCompile(`^(?:\.\d|,\d{3}(?:\D|$))`)
	thousands    = regexp.MustCompile(`^\d,\d{3}(?:\D|$)`)
	// A slash between digits makes a fraction.
	numeratorBefore  = regexp.MustCompile(`\d/$`)
	denominatorAfter = regexp.MustCompile(`^/\d`)
	// belowThousand matches what may be half of a fraction. A year, as in 15/03/2024, may not.
	belowThousand = regexp.MustCompile(`^\d{1,3}$`)
	// The apostrophe of can't is inside a word. That of Ann's is not.
	contraction = regexp.MustCompile(`^'[tT]\b`)
	// The signs of C++ and C# belong to the name. That of issue#12 does not.
	nameSigns = regexp.MustCompile(`^(?:\+\+|#\B)`)
)

// containsWord reports whether value is in text without being part of a longer word or number.
func containsWord(text, value string) bool {
	first, size := utf8.DecodeRuneInString(value)
	last, _ := utf8.DecodeLastRuneInString(value)
	for from := 0; value != ""; {
		i := strings.Index(text[from:], value)
		if i < 0 {
			break
		}
		start := from + i
		before, after := text[max(0, start-2*utf8.UTFMax):start], text[start+len(value):]
		previous, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		switch {
		case sameWord(previous, first) || sameWord(last, next) || contraction.MatchString(after):
		case unicode.IsLetter(last) && nameSigns.MatchString(after):
		case unicode.IsDigit(first) && (numberBefore.MatchString(before) || thousands.MatchString(text[max(0, start-2):])):
		case unicode.IsDigit(last) && numberAfter.MatchString(after):
		case (numeratorBefore.MatchString(before) || denominatorAfter.MatchString(after)) && belowThousand.MatchString(value):
		default:
			return true
		}
		from = start + size
	}
	return false
}

// sameWord reports whether two neighbours belong to one word. In a script without spaces, only numerals are known to.
// Korean joins particles to its words, so it is treated likewise.
func sameWord(a, b rune) bool {
	const hanNumerals = "零〇一二两三四五六七八九十百千万亿"
	spaced := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) &&
			!similarity.Unspaced(r) && !unicode.Is(unicode.Hangul, r)
	}
	return spaced(a) && spaced(b) || strings.ContainsRune(hanNumerals, a) && strings.ContainsRune(hanNumerals, b)
}
