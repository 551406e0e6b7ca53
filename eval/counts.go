package eval

import (
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"time"
)

// FormatCount writes a whole number with thousands separators.
func FormatCount[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun: "1 row", "1,200 rows".
func Plural[N int | int64](n N, noun string) string {
	return FormatCount(n) + " " + english.PluralWord(int(n), noun, "")
}

// Roughly writes a span of time in one unit, as an estimate deserves.
func Roughly(span time.Duration) string {
	unit, word := time.Second, "second"
	if span >= 90*time.Minute {
		unit, word = time.Hour, "hour"
	} else if span >= 90*time.Second {
		unit, word = time.Minute, "minute"
	}
	return Plural(max(int(span.Round(unit)/unit), 1), word)
}
