package similarity

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unspaced reports whether r is of a script that puts no space between words, or is its punctuation.
// Each such character, with its marks, stands for a word.
func Unspaced(r rune) bool {
	return r >= 0x0E00 && (r >= 0x3001 && r <= 0x30FF || r >= 0xFF01 && r <= 0xFF0F || r >= 0xFF1A && r <= 0xFF20 ||
		unicode.In(r, unicode.Han, unicode.Thai, unicode.Katakana, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// split returns the runs of characters that belong, cut around each unspaced one.
func split(text string, belongs func(rune) bool) []string {
	var tokens []string
	start, alone := -1, false
	for i, r := range text {
		if start >= 0 && r >= utf8.RuneSelf && unicode.IsMark(r) {
			continue
		}
		in, single := belongs(r), Unspaced(r)
		if start >= 0 && (!in || alone || single) {
			tokens, start = append(tokens, text[start:i]), -1
		}
		if in && start < 0 {
			start, alone = i, single
		}
	}
	if start >= 0 {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

func alphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func visible(r rune) bool { return !unicode.IsSpace(r) }

// words returns the runs of letters and digits.
func words(text string) []string { return split(text, alphanumeric) }

// CountWords counts as a word processor does: "don't" is one word, and so is each Chinese, Japanese or Thai character.
func CountWords(text string) int {
	return len(slices.DeleteFunc(split(text, visible), func(token string) bool {
		return !strings.ContainsFunc(token, alphanumeric)
	}))
}

func characters(text string) []rune { return slices.DeleteFunc([]rune(text), unicode.IsSpace) }

// bleuTokens follows the "13a" rules: ASCII punctuation stands alone, but for apostrophes, hyphens that follow no digit,
// and the points and commas inside a number.
func bleuTokens(text string) []string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	for _, r := range [][2]string{
		{"<skipped>", ""}, {"-\n", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"},
	} {
		text = strings.ReplaceAll(text, r[0], r[1])
	}
	spaced := append(make([]byte, 0, 2*len(text)), ' ')
	for _, b := range []byte(text) {
		if strings.IndexByte("!\"#$%&()*+/:;<=>?@[\\]^_`{|}~", b) >= 0 {
			spaced = append(spaced, ' ', b, ' ')
		} else {
			spaced = append(spaced, b)
		}
	}
	digit := func(b byte) bool { return b >= '0' && b <= '9' }
	stop := func(b byte) bool { return b == '.' || b == ',' }
	spaced = part(append(spaced, ' '), false, func(a, b byte) bool { return !digit(a) && stop(b) })
	spaced = part(spaced, true, func(a, b byte) bool { return stop(a) && !digit(b) })
	spaced = part(spaced, false, func(a, b byte) bool { return digit(a) && b == '-' })
	return split(string(spaced), visible)
}

// part sets apart the first, or else the second, byte of each matching pair. Pairs do not overlap.
func part(text []byte, first bool, matches func(a, b byte) bool) []byte {
	parted := make([]byte, 0, len(text)+len(text)/4)
	for i := 0; i < len(text); i++ {
		switch {
		case i+1 == len(text) || !matches(text[i], text[i+1]):
			parted = append(parted, text[i])
			continue
		case first:
			parted = append(parted, ' ', text[i], ' ', text[i+1])
		default:
			parted = append(parted, text[i], ' ', text[i+1], ' ')
		}
		i++
	}
	return parted
}
