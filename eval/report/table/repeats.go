package table

import (
	"context"

	"assay/eval/grid"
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
		line, always, unstable := m.line(ctx, ""), m.rows, m.rows
		line.Minor = m.Scored == 0
		always.Stability, unstable.Stability = grid.AlwaysPassed, grid.Unstable
		var share report.Estimate
		passed := Figure(text.T(ctx, "Rows that did"), KindCount, nil)
		if every := m.Repeats.EveryTime; every != nil {
			share, passed = every.Estimate, linked(passed.Heading, every.Passed, always)
		}
		line.Cells = append(line.Cells, Figure(text.T(ctx, "Mean"), KindScore, m.Mean))
		t.add(line, append(estimate(ctx, text.T(ctx, "Passed every time"), KindPercent, share, 0, 1), passed,
			linked(text.T(ctx, "Unstable rows"), m.Repeats.Unstable, unstable),
			Count(text.T(ctx, "Repeats with errors"), m.Repeats.Errors))...)
	}
	return t
}
