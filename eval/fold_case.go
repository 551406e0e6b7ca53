package eval

import (
	"encoding/binary"
	"unicode"
	"unicode/utf8"
)

// FoldRune takes the case out of a character, for every kind of search: Σ, σ and ς all become σ, and I, i and ı all
// become i. A search may find too much, so this is too loose for names, which use Fold, and for scores, which use
// Unicode's full case folding. Both keep ı and i apart, as Turkish does.
func FoldRune(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// AppendFolded appends text with FoldRune applied to each character. It is several times faster than bytes.Map on
// Chinese.
func AppendFolded(to, text []byte) []byte {
	for len(text) > 0 {
		to, text = appendFoldedWords(to, text)
		n := caseless(text)
		from := len(to)
		to, text = append(to, text[:n]...), text[n:]
		for i, b := range to[from:] {
			to[from+i] = lowerASCII[b]
		}
		if len(text) > 0 {
			r, size := utf8.DecodeRune(text)
			to, text = utf8.AppendRune(to, FoldRune(r)), text[size:]
		}
	}
	return to
}

// appendFoldedWords folds eight bytes at a time for as long as caseless would take them all, and returns the rest of text.
func appendFoldedWords(to, text []byte) (folded, rest []byte) {
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		if word&(bytesBetween(word, 0xC0, 0xE2)|bytesBetween(word, 0xEA, 0xFF)) != 0 {
			break
		}
		capitals := bytesBetween(word, 'A', 'Z') &^ word
		to = binary.LittleEndian.AppendUint64(to, word|capitals>>2) // 0x20 makes a capital small
	}
	return to, text
}

// bytesBetween returns a word with 0x80 for each byte that is from low to high. Top bits are left out of the comparison.
func bytesBetween(word, low, high uint64) uint64 {
	const each, seven = 0x0101010101010101, 0x7F
	word &= each * seven
	return (word + each*(0x80-low&seven)) &^ (word + each*(seven-high&seven)) & (each * 0x80)
}

var lowerASCII = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b)
		if b < utf8.RuneSelf {
			table[b] = byte(FoldRune(rune(b)))
		}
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
