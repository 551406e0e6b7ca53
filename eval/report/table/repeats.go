package table

import (
	"context"

	"assay/eval/report"
	"assay/eval/text"
)

// Repeats says how steady each metric is when a row is asked several times.
func Repeats(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Repeats")}
	for _, m := range byMetric(s) {
		if m.Repeats == nil {
			continue
		}
		line := m.line(ctx, "")
		line.Minor = m.Scored == 0
		var share report.Estimate
		passed := Figure(text.T(ctx, "Rows that did"), KindCount, nil)
		if every := m.Repeats.EveryTime; every != nil {
			share, passed = every.Estimate, Count(passed.Heading, every.Passed)
		}
		line.Cells = append(line.Cells, Figure(text.T(ctx, "Mean"), KindScore, m.Mean))
		t.add(line, append(estimate(ctx, text.T(ctx, "Passed every time"), KindPercent, share, 0, 1), passed,
			Count(text.T(ctx, "Unstable rows"), m.Repeats.Unstable),
			Count(text.T(ctx, "Repeats with errors"), m.Repeats.Errors))...)
	}
	return t
}
