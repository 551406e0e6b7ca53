package table

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// onMetric is one variant's figures on one metric.
type onMetric struct {
	report.Metric
	metric  *eval.Metric
	variant int
	// rows picks the variant's outputs, and names the metric for any further test.
	rows grid.Filter
}

// byMetric lists every metric of every variant, keeping a metric's variants together.
func byMetric(s *report.Summary) (list []onMetric) {
	for i, metric := range s.Metrics {
		for v, variant := range s.Variants {
			rows := grid.Filter{Variant: variant.Name, Metric: metric.Name}
			list = append(list, onMetric{variant.Metrics[metric.Name], &s.Metrics[i], v, rows})
		}
	}
	return list
}

// HasScores reports whether any variant has a score on any metric.
func HasScores(s *report.Summary) bool { return anyScored(byMetric(s)) }

func anyScored(list []onMetric) bool {
	return slices.ContainsFunc(list, func(m onMetric) bool { return m.Scored > 0 })
}

// line starts a line with the names of the metric and the variant.
func (m onMetric) line(ctx context.Context, note string) Line {
	return Line{
		Subject: Subject{Name: m.metric.Name, Note: note, Metric: m.metric}, Variant: m.variant,
		Cells: []Cell{name(text.T(ctx, "Metric"), eval.MetricLabel(m.metric.Name).In(ctx)), name(text.T(ctx, "Variant"), eval.VariantLabel(m.rows.Variant).In(ctx))},
	}
}

func scaleText(ctx context.Context, metric *eval.Metric) string {
	return report.FormatRange(metric.Min, metric.Max).In(ctx)
}

// Means has each metric's mean.
func Means(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Means")}
	for _, m := range byMetric(s) {
		line := m.line(ctx, "")
		if !report.IsRate(*m.metric) {
			line.Subject.Note = scaleText(ctx, m.metric)
		}
		line.Minor = m.Scored+m.Errors == 0
		cells := scoreCells(ctx, m.Scores, m.metric, m.rows)
		t.add(line, slices.Insert(cells, len(cells)-2, m.spread(ctx))...) // before the two counts
	}
	return t
}

func (m onMetric) spread(ctx context.Context) Cell {
	c := Cell{Heading: text.T(ctx, "Scores"), Kind: KindSpread, Only: Page}
	for i, bin := range m.Distribution {
		if m.rows.Bin = &i; m.Scored > 0 {
			c.Bars = append(c.Bars, linked(bin.Label.In(ctx), bin.Count, m.rows))
		}
	}
	return c
}

// CountsSuffice reports whether a metric's distribution is just the rows that passed and those that failed.
func CountsSuffice(s *report.Summary, metric eval.Metric) bool {
	return report.IsRate(metric) && metric.Categories == nil && s.Repeats <= 1 && !report.Passes(metric, 0)
}

func scoreCells(ctx context.Context, scores report.Scores, metric *eval.Metric, rows grid.Filter) []Cell {
	scored, failed := ScoreCounts(ctx, scores, rows)
	return append(estimateOn(ctx, metric, text.T(ctx, "Mean"), KindScore, scores.Estimate, metric.Min, metric.Max), scored, failed)
}

// ScoreCounts counts the scores and the errors among the outputs that a filter picks.
func ScoreCounts(ctx context.Context, scores report.Scores, rows grid.Filter) (scored, failed Cell) {
	withScore, withError := rows, rows
	withScore.Score, withError.Errors = grid.Scored, grid.MetricError
	return linked(text.T(ctx, "Scored"), scores.Scored, withScore), linked(text.T(ctx, "Errors"), scores.Errors, withError)
}

// PassRates has a line for each metric with a pass mark.
func PassRates(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Pass rates")}
	for _, m := range byMetric(s) {
		if m.Pass == nil {
			continue
		}
		line := m.line(ctx, text.T(ctx, "passes at %s", report.FormatValue(*m.metric.Pass)))
		if m.Scored == 0 {
			line.Minor, line.Cells = true, append(line.Cells, gap(text.T(ctx, "No scores")))
		}
		passed, failed := m.rows, m.rows
		passed.Score, failed.Score = grid.Passed, grid.Failed
		t.add(line, append(estimate(ctx, text.T(ctx, "Pass rate"), KindPercent, m.Pass.Estimate, 0, 1),
			linked(text.T(ctx, "Passed"), m.Pass.Passed, passed), linked(text.T(ctx, "Failed@@rows"), m.Pass.Failed, failed))...)
	}
	return t
}

// Breakdown has each metric's mean by the values of a column. by may be nil.
func Breakdown(ctx context.Context, s *report.Summary, by *report.Groups) Table {
	if by == nil {
		return Table{}
	}
	t := Table{Title: text.T(ctx, "By %s", by.Column)}
	subjects := make([]Subject, len(by.Groups))
	for i, g := range by.Groups {
		size := linked(text.T(ctx, "Rows"), g.Rows, grid.Filter{Column: by.Column, Value: g.Value, Others: g.Others > 0})
		subjects[i] = Subject{Name: g.Label().In(ctx), Size: &size}
	}
	for variants := range slices.Chunk(byMetric(s), len(s.Variants)) {
		for i, subject := range subjects {
			for _, m := range variants {
				line, rows := m.line(ctx, ""), *subject.Size.Rows
				line.Subject, line.Cells = subject, slices.Insert(line.Cells, 0, name(by.Column, subject.Name))
				rows.Variant, rows.Metric = m.rows.Variant, m.rows.Metric
				t.add(line, scoreCells(ctx, by.Groups[i].Variants[m.variant][m.metric.Name], m.metric, rows)...)
			}
		}
	}
	return t
}

// Distributions has a line for each score of each metric, from the lowest, with a count for each variant.
func Distributions(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Distributions"), Detail: true}
	for variants := range slices.Chunk(byMetric(s), len(s.Variants)) {
		metric := variants[0].metric
		scored := anyScored(variants)
		for i, bin := range variants[0].Distribution {
			cells := []Cell{name(text.T(ctx, "Metric"), eval.MetricLabel(metric.Name).In(ctx)), Text(text.T(ctx, "Score"), bin.Label.In(ctx))}
			for _, m := range variants {
				m.rows.Bin = &i
				cells = append(cells, linked(eval.VariantLabel(m.rows.Variant).In(ctx), m.Distribution[i].Count, m.rows))
			}
			t.add(Line{Subject: Subject{Name: metric.Name}, Minor: !scored || CountsSuffice(s, *metric)}, cells...)
		}
	}
	return t
}
