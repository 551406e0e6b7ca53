package eval

import (
	"time"

	"assay/eval/text"
)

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
