package eval

import (
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"assay/eval/text"
)

// FormatCount writes a whole number with thousands separators.
func FormatCount[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Plural writes a count with its noun: "1 row", "1,200 rows".
func Plural[N int | int64](n N, noun string) string {
	return FormatCount(n) + " " + english.PluralWord(int(n), noun, "")
}

// Roughly writes a span of time in one unit, as an estimate deserves.
func Roughly(span time.Duration) text.Message {
	in := func(unit time.Duration) int { return max(int(span.Round(unit)/unit), 1) }
	switch {
	case span >= 90*time.Minute:
		return text.Plural(in(time.Hour), "%d hour", "%d hours")
	case span >= 90*time.Second:
		return text.Plural(in(time.Minute), "%d minute", "%d minutes")
	}
	return text.Plural(in(time.Second), "%d second", "%d seconds")
}
