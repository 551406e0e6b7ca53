package score

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// normalize removes from text the differences that the rule disregards.
func (r *ruleSpec) normalize(text string) string {
	ascii := !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if !r.MatchUnicode && !ascii {
		// BLEU and chrF, which heed case, keep punctuation too, so that they equal the standard tool's figures.
		if r.op.Takes("match_case") {
			text = strings.Map(plainPunctuation, text)
		}
		text = foldStyles(text)
	}
	if r.IgnoreCase || r.op.Takes("match_case") && !r.MatchCase {
		// Not eval.FoldRune: a score must take STRASSE for straße, and must not take kır for kir.
		if ascii {
			text = strings.ToLower(text)
		} else {
			text = cases.Fold().String(text)
		}
	}
	if r.op.Takes("match_space") && !r.MatchSpace {
		text = singleSpaced(text)
	}
	return text
}

// singleSpaced joins a text's words with one space each. It makes no list of them, which would outweigh the text.
func singleSpaced(text string) string {
	var joined strings.Builder
	joined.Grow(len(text))
	for word := range strings.FieldsSeq(text) {
		if joined.Len() > 0 {
			joined.WriteByte(' ')
		}
		joined.WriteString(word)
	}
	return joined.String()
}

// restyled lists the characters that Unicode's compatibility form (NFKC) changes only in style. That form also makes
// 102 of 10², 1 of ① and TM of ™, which a reader tells apart.
var restyled = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x00A0, Hi: 0x00A0, Stride: 1},    // no-break space
		{Lo: 0x00B5, Hi: 0x00B5, Stride: 1},    // µ
		{Lo: 0x0132, Hi: 0x0133, Stride: 1},    // ĳ
		{Lo: 0x0E33, Hi: 0x0EB3, Stride: 0x80}, // the Thai and Lao vowel am
		{Lo: 0x2000, Hi: 0x200A, Stride: 1},    // spaces
		{Lo: 0x2024, Hi: 0x2026, Stride: 1},    // …
		{Lo: 0x202F, Hi: 0x205F, Stride: 0x30}, // narrow spaces
		{Lo: 0x2103, Hi: 0x2109, Stride: 6},    // ℃ and ℉
		{Lo: 0x2160, Hi: 0x217F, Stride: 1},    // Roman numerals
		{Lo: 0x2F00, Hi: 0x3000, Stride: 1},    // Chinese radicals, which PDFs put for characters, and the wide space
		{Lo: 0x338E, Hi: 0x338F, Stride: 1},    // ㎎ and ㎏
		{Lo: 0x339C, Hi: 0x339E, Stride: 1},    // ㎜, ㎝ and ㎞
		{Lo: 0xFB00, Hi: 0xFFEE, Stride: 1},    // ligatures, Arabic letter shapes, and small, wide and narrow forms
	},
	R32: []unicode.Range32{{Lo: 0x1D400, Hi: 0x1D7FF, Stride: 1}}, // bold and italic letters
}

// foldStyles gives one spelling to the characters that a reader sees as the same.
func foldStyles(text string) string {
	var folded strings.Builder
	folded.Grow(len(text))
	for _, r := range text {
		switch {
		case r >= '！' && r <= '～': // wide ASCII, which fills Chinese text, needs no table
			folded.WriteRune(r - '！' + '!')
		case r >= utf8.RuneSelf && unicode.Is(restyled, r):
			folded.WriteString(norm.NFKC.String(string(r)))
		default:
			folded.WriteRune(r)
		}
	}
	return norm.NFC.String(folded.String())
}

// plainPunctuation straightens quotation marks and short dashes, and drops the characters that are not drawn.
func plainPunctuation(r rune) rune {
	switch r {
	case '‘', '’', '‛', 'ʼ', '′':
		return '\''
	case '“', '”', '‟', '″':
		return '"'
	case '‐', '‑', '‒', '–', '−':
		return '-'
	case '\u00ad', '\u200b', '\u200e', '\u200f', '\u2060', '\ufe0e', '\ufe0f', '\ufeff':
		return -1
	}
	return r
}
