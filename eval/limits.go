package eval

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits past which Assay refuses.
const (
	MaxSetBytes      = 100 << 20
	MaxUnpackedBytes = 1 << 30
	MaxSetRows       = 200_000
	MaxSetColumns    = 100
	MaxTaskSets      = 20
	MaxTaskRows      = 1_000_000
	MaxVariants      = 4   // beside the baseline
	MaxTurns         = 200 // in one conversation
	MaxRepeats       = 10
	MaxScorers       = 20
	MaxNameLength    = 100
	MaxReplyBytes    = 10 << 20
	MaxConcurrency   = 1000
)

// CheckName checks the name of a task, model or any other record. Its problem is on the field "name".
func CheckName(name string) error {
	switch length := utf8.RuneCountInString(name); {
	case strings.TrimSpace(name) == "":
		return Invalid("name", "Enter a name.")
	case length > MaxNameLength:
		return Invalid("name", "A name can have at most %d characters; this one has %d.", MaxNameLength, length)
	case strings.ContainsFunc(name, unicode.IsControl):
		return Invalid("name", "A name must be a single line of text.")
	}
	return nil
}

// Shorten cuts text to at most limit characters, the last of them an ellipsis where it was cut.
func Shorten(text string, limit int) string {
	count, cut := 0, 0
	for i := range text {
		if count == limit-1 {
			cut = i
		}
		if count++; count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}
