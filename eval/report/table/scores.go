package table

import (
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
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
func (m onMetric) line(note string) Line {
	return Line{
		Subject: Subject{Name: m.metric.Name, Note: note, Metric: m.metric}, Variant: m.variant,
		Cells: []Cell{name("Metric", m.metric.Name), name("Variant", m.rows.Variant)},
	}
}

func scaleText(metric *eval.Metric) string {
	return fmt.Sprintf("%s to %s", report.FormatValue(metric.Min), report.FormatValue(metric.Max))
}

// Means has each metric's mean.
func Means(s *report.Summary) Table {
	t := Table{Title: "Means"}
	for _, m := range byMetric(s) {
		line := m.line(scaleText(m.metric))
		line.Minor = m.Scored+m.Errors == 0
		t.add(line, scoreCells(m.Scores, m.metric, m.rows)...)
	}
	return t
}

func scoreCells(scores report.Scores, metric *eval.Metric, rows grid.Filter) []Cell {
	scored, failed := ScoreCounts(scores, rows)
	return append(estimate("Mean", KindScore, scores.Estimate, metric.Min, metric.Max), scored, failed)
}

// ScoreCounts counts the scores and the errors among the outputs that a filter picks.
func ScoreCounts(scores report.Scores, rows grid.Filter) (scored, failed Cell) {
	withScore, withError := rows, rows
	withScore.Score, withError.Errors = grid.Scored, grid.MetricError
	return linked("Scored", scores.Scored, withScore), linked("Errors", scores.Errors, withError)
}

// PassRates has a line for each metric with a pass mark.
func PassRates(s *report.Summary) Table {
	t := Table{Title: "Pass rates"}
	for _, m := range byMetric(s) {
		if m.Pass == nil {
			continue
		}
		line := m.line(fmt.Sprintf("passes at %s", report.FormatValue(*m.metric.Pass)))
		if m.Scored == 0 {
			line.Minor, line.Cells = true, append(line.Cells, gap("No scores"))
		}
		passed, failed := m.rows, m.rows
		passed.Score, failed.Score = grid.Passed, grid.Failed
		t.add(line, append(estimate("Pass rate", KindPercent, m.Pass.Estimate, 0, 1),
			linked("Passed", m.Pass.Passed, passed), linked("Failed", m.Pass.Failed, failed))...)
	}
	return t
}

// Breakdown has each metric's mean by the values of a column. by may be nil.
func Breakdown(s *report.Summary, by *report.Groups) Table {
	if by == nil {
		return Table{}
	}
	t := Table{Title: fmt.Sprintf("By %s", by.Column)}
	subjects := make([]Subject, len(by.Groups))
	for i, g := range by.Groups {
		size := linked("Rows", g.Rows, grid.Filter{Column: by.Column, Value: g.Value, Others: g.Others > 0})
		subjects[i] = Subject{Name: g.Label(), Size: &size}
	}
	for variants := range slices.Chunk(byMetric(s), len(s.Variants)) {
		for i, subject := range subjects {
			for _, m := range variants {
				line, rows := m.line(""), *subject.Size.Rows
				line.Subject, line.Cells = subject, slices.Insert(line.Cells, 0, name(by.Column, subject.Name))
				rows.Variant, rows.Metric = m.rows.Variant, m.rows.Metric
				t.add(line, scoreCells(by.Groups[i].Variants[m.variant][m.metric.Name], m.metric, rows)...)
			}
		}
	}
	return t
}

// Distributions has a line for each score of each metric, from the lowest, with a count for each variant.
func Distributions(s *report.Summary) Table {
	t := Table{Title: "Distributions", Detail: true}
	for variants := range slices.Chunk(byMetric(s), len(s.Variants)) {
		metric := variants[0].metric
		scored := anyScored(variants)
		for i, bin := range variants[0].Distribution {
			cells := []Cell{name("Metric", metric.Name), Text("Score", bin.Label)}
			for _, m := range variants {
				m.rows.Bin = &i
				cells = append(cells, linked(m.rows.Variant, m.Distribution[i].Count, m.rows))
			}
			t.add(Line{Subject: Subject{Name: metric.Name}, Minor: !scored}, cells...)
		}
	}
	return t
}
