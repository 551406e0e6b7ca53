package report

import (
	"fmt"
	"strings"
	"unicode"

	"assay/eval"
)

// DescribeError words a common error for a terminal.
func DescribeError(e eval.CommonError) string {
	return Printable(fmt.Sprintf("Error in %s, on %s: %s", e.Source, eval.Plural(e.Count, "output"), e.Message))
}

// Printable keeps users' text from moving a terminal's cursor or changing its colours.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
