package eval

import (
	"strings"
	"unicode"
)

// MaxRowBytes is the size of the largest row that is read from a file. It bounds what a reader holds in memory.
const MaxRowBytes = 16 << 20

// RowTooLarge returns the error for a row of a file that has more than MaxRowBytes.
func RowTooLarge(number int) error {
	return Invalid("", "Row %d is larger than %d MB, the limit for one row.", number, MaxRowBytes>>20)
}

// Blank reports whether a cell shows nothing.
func Blank(cell string) bool { return strings.TrimLeftFunc(cell, Invisible) == "" }

// Invisible reports whether a character is a space or a formatting mark, such as a byte-order mark.
func Invisible(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}
