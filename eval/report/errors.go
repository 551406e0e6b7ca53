package report

import (
	"context"
	"strings"
	"unicode"

	"assay/eval"
	"assay/eval/text"
)

// DescribeError words a common error for a terminal.
func DescribeError(ctx context.Context, e eval.CommonError) string {
	return Printable(text.Plural(e.Count, "Error in %[2]s, on %[1]d output: %[3]s", "Error in %[2]s, on %[1]d outputs: %[3]s",
		eval.StepLabel(e.Source), e.Message).In(ctx))
}

// Printable keeps users' text from moving a terminal's cursor or changing its colours.
func Printable(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, words)
}
