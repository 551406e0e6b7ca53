package eval

import (
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// FormatCount writes a whole number with thousands separators.
func FormatCount[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun: "1 row", "1,200 rows".
func Plural[N int | int64](n N, noun string) string {
	return FormatCount(n) + " " + english.PluralWord(int(n), noun, "")
}
