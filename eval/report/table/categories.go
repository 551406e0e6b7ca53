package table

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

// Categories is the part of Distributions that counts named categories. A short summary needs it too, since their
// mean does not say which kinds of answer there were.
func Categories(ctx context.Context, s *report.Summary) Table {
	t := Distributions(ctx, s)
	t.Title, t.Detail = text.T(ctx, "Categories"), false
	t.Lines = slices.DeleteFunc(t.Lines, func(line Line) bool {
		return !slices.ContainsFunc(s.Metrics, func(m eval.Metric) bool { return m.Name == line.Subject.Name && m.Categories != nil })
	})
	return t
}
