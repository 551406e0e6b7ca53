package report

import (
	"fmt"
	"strings"
	"unicode"

	"assay/eval"
)

// DescribeError words a common error for a terminal.
func DescribeError(e eval.CommonError) string {
	return printable(fmt.Sprintf("Error in %s, on %s: %s", e.Source, eval.Plural(e.Count, "output"), e.Message))
}

// printable keeps users' text from moving a terminal's cursor or changing its colours.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
