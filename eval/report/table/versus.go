package table

import (
	"context"
	"math"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// Differences sets each variant against the baseline, on each metric.
func Differences(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Against the baseline, on rows that both have scored")}
	scored, zoom := HasScores(s), differenceZoom(s)
	for _, m := range byMetric(s) {
		d, ok := s.Variants[m.variant].VersusBaseline[m.metric.Name]
		if !ok {
			continue
		}
		count := func(heading string, n int, standing report.Standing) Cell {
			m.rows.Versus = standing
			return linked(heading, n, m.rows)
		}
		line, reach := m.line(ctx, ""), zoom*(m.metric.Max-m.metric.Min)
		line.Minor, line.Conclusion = !scored, &d.Conclusion
		lead := report.Estimate{Mean: d.Difference, Low: d.Low, High: d.High}
		t.add(line, append(estimateOn(ctx, m.metric, text.T(ctx, "Difference"), KindDifference, lead, -reach, reach), conclusionCell(ctx),
			count(text.T(ctx, "Better"), d.Better, report.Better), count(text.T(ctx, "Same"), d.Same, report.Same),
			count(text.T(ctx, "Worse"), d.Worse, report.Worse))...)
	}
	return t
}

// differenceZoom is the share of its scale that each metric's chart shows on either side of zero. All metrics have
// the same, so that equal shares of their scales look equal.
func differenceZoom(s *report.Summary) float64 {
	zoom := 0.01
	for _, metric := range s.Metrics {
		for _, v := range s.Variants {
			if d := v.VersusBaseline[metric.Name]; d.Difference != nil {
				zoom = max(zoom, max(math.Abs(*d.Low), math.Abs(*d.High))/(metric.Max-metric.Min))
			}
		}
	}
	return zoom
}

// Pairwise has the pairwise judge's verdicts on each variant.
func Pairwise(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Pairwise judge, against the baseline")}
	for i, v := range s.Variants {
		p := v.Pairwise
		if p == nil {
			continue
		}
		rank := report.Missing
		if place := s.Rank(v.Name); place > 0 {
			rank = text.T(ctx, "%d of %d", place, len(s.Ranking))
		}
		line := Line{
			Variant: i, Conclusion: &p.Conclusion, Split: [3]int{p.Wins, p.Ties, p.Losses},
			Cells: []Cell{name(text.T(ctx, "Variant"), v.Name), Text(text.T(ctx, "Rank"), rank).only(Files)},
		}
		if p.Wins+p.Ties+p.Losses+p.Errors == 0 {
			line.Only = Files
		}
		count := func(heading string, n int, outcome eval.Outcome) Cell {
			return linked(heading, n, grid.Filter{Variant: v.Name, Outcome: outcome})
		}
		lead := report.Estimate{Mean: p.NetWinRate, Low: p.Low, High: p.High}
		t.add(line, append(estimate(ctx, text.T(ctx, "Net win rate"), KindDifference, lead, -1, 1), conclusionCell(ctx),
			count(text.T(ctx, "Wins"), p.Wins, eval.Win), count(text.T(ctx, "Ties"), p.Ties, eval.Tie),
			count(text.T(ctx, "Losses"), p.Losses, eval.Loss),
			count(text.T(ctx, "Errors"), p.Errors, eval.Undecided),
			Count(text.T(ctx, "Order flips"), p.Flipped).only(Files))...)
	}
	return t
}
