package knowledge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"assay/eval"
)

// writing is how a run of letters is turned into terms.
type writing int

const (
	separator writing = iota
	// Latin words and numbers are terms as they stand; the index stems English ones.
	latin
	// Scripts that put no spaces around words, or join particles to them, give overlapping pairs.
	unspaced
	// Other scripts give overlapping triples, which the inflected forms of a word share.
	inflected
)

// Terms returns the search terms of a text, in order and with repeats. They hold only letters, marks and digits.
func Terms(text string) []string {
	var terms []string
	var run []rune
	current := separator
	for _, r := range searchForm(text) + " " {
		kind := writingOf(r, current)
		if kind != current {
			terms, run, current = appendTerms(terms, run, current), run[:0], kind
		}
		run = append(run, r)
	}
	return terms
}

// searchForm removes the differences that people ignore when they search: case, width, accents and optional vowel signs.
func searchForm(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case r == '\u200b': // a space of no width, between words
			return ' '
		case unicode.In(r, ignored, unicode.Cf, unicode.Variation_Selector):
			return -1
		}
		return eval.FoldRune(r)
	}, strings.ReplaceAll(norm.NFKD.String(text), "ß", "ss")))
}

// ignored holds the accents of Latin, Greek and Cyrillic, Hebrew's points, and Arabic's stretching and vowel signs.
var ignored = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x0300, Hi: 0x036f, Stride: 1},
	{Lo: 0x0591, Hi: 0x05bd, Stride: 1},
	{Lo: 0x05c1, Hi: 0x05c2, Stride: 1},
	{Lo: 0x0640, Hi: 0x0640, Stride: 1},
	{Lo: 0x064b, Hi: 0x065f, Stride: 1},
}}

func writingOf(r rune, previous writing) writing {
	switch {
	case 'a' <= r && r <= 'z' || unicode.IsDigit(r):
		return latin
	case r < utf8.RuneSelf:
		return separator
	case unicode.IsMark(r):
		return previous
	case !unicode.IsLetter(r) && !unicode.IsNumber(r):
		return separator
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case unicode.Is(unicode.Latin, r):
		return latin
	}
	return inflected
}

func appendTerms(terms []string, run []rune, kind writing) []string {
	switch {
	case kind == separator:
	case kind == latin || len(run) == 1 || kind == inflected && len(run) < 3:
		terms = append(terms, string(run))
	case kind == inflected:
		for i := range len(run) - 2 {
			terms = append(terms, string(run[i:i+3]))
		}
	default:
		for i, r := range run {
			// One character is often a whole word in these scripts.
			if unicode.In(r, unicode.Han, unicode.Hangul) {
				terms = append(terms, string(r))
			}
			if i+1 < len(run) {
				terms = append(terms, string(run[i:i+2]))
			}
		}
	}
	return terms
}
