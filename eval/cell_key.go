package eval

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A cell of more than wholeKeyLength characters is known by its first keyStartLength, and a fingerprint.
const (
	wholeKeyLength = 300
	keyStartLength = 100
)

// CellKey returns a short text that stands for a cell where rows are grouped or filtered. Spaces around the cell do not
// count, since nobody can see them. A key is its own key.
func CellKey(cell string) string { return ExactKey(strings.TrimSpace(cell)) }

// ExactKey returns the cell itself or, for a long one, its start and a fingerprint of the whole. These keys are equal
// only if their cells are.
func ExactKey(cell string) string {
	if len(cell) <= wholeKeyLength || utf8.RuneCountInString(cell) <= wholeKeyLength {
		return cell
	}
	sum := sha256.Sum256([]byte(cell))
	return fmt.Sprintf("%s #%x", Shorten(cell, keyStartLength), sum[:12])
}
