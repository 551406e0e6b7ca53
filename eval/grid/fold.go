package grid

import (
	"unicode"
	"unicode/utf8"
)

// AppendFolded appends text with the case of every script taken out: Σ, σ and ς all become σ.
// bytes.ToLower keeps the last two apart, and is several times slower on Chinese.
func AppendFolded(to, text []byte) []byte {
	for len(text) > 0 {
		n := caseless(text)
		from := len(to)
		to, text = append(to, text[:n]...), text[n:]
		for i, b := range to[from:] {
			to[from+i] = lowerASCII[b]
		}
		if len(text) > 0 {
			r, size := utf8.DecodeRune(text)
			to, text = utf8.AppendRune(to, unicode.ToLower(unicode.ToUpper(r))), text[size:]
		}
	}
	return to
}

var lowerASCII = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b + 32*oneIf(b >= 'A' && b <= 'Z'))
	}
	return table
}()

// caseless returns how many bytes at the start of text are ASCII, or characters from U+3000 to U+9FFF, which have no case.
func caseless(text []byte) int {
	for i, b := range text {
		if b >= 0xC0 && (b < 0xE3 || b > 0xE9) {
			return i
		}
	}
	return len(text)
}
