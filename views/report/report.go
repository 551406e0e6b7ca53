// Package report shows a task's summary, the comparison of two tasks, and an application's trend.
package report

import (
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/jobs"
	"assay/views"
	"assay/views/kit"
)

// TaskReport is what a task's report page shows.
type TaskReport struct {
	State   jobs.State
	Summary *report.Summary
	// Breakdown is by the column in the address, or else the task's own. It may be nil.
	Breakdown *report.Groups
	Errors    []eval.CommonError
	// Address is where a changing report fetches itself again.
	Address string
}

// figures is a summary, of one task or of two, as the sections of a page read it.
type figures struct {
	*report.Summary
	// address returns the list of the rows that a filter picks, or "" if there is no such list.
	address func(views.RowFilter) string
}

func (f figures) count(n int, filter views.RowFilter) kit.RowCount {
	if n == 0 {
		return kit.RowCount{}
	}
	return kit.RowCount{Rows: n, Address: f.address(filter)}
}

// outputs starts a filter on one variant's scores on one metric.
func (f figures) outputs(metric eval.Metric, variant int) views.RowFilter {
	return views.RowFilter{Variant: f.Variants[variant].Name, Metric: metric.Name}
}

func (f figures) compared() bool { return len(f.Variants) > 1 }

func (f figures) any(has func(report.Variant) bool) bool { return slices.ContainsFunc(f.Variants, has) }

// anyMetric reports whether some variant has something on some metric.
func (f figures) anyMetric(has func(report.Metric) bool) bool {
	return slices.ContainsFunc(f.Metrics, func(metric eval.Metric) bool { return f.anyOn(metric, has) })
}

func (f figures) anyOn(metric eval.Metric, has func(report.Metric) bool) bool {
	return f.any(func(v report.Variant) bool { return has(v.Metrics[metric.Name]) })
}

func hasScores(m report.Metric) bool   { return m.Scored > 0 }
func hasResults(m report.Metric) bool  { return m.Scored+m.Errors > 0 }
func hasPassRate(m report.Metric) bool { return m.Pass != nil && m.Scored > 0 }
func hasPeople(m report.Metric) bool   { return m.People != nil }

// primary returns the metric of the headline, if the task has a scorer.
func (f figures) primary() (eval.Metric, bool) {
	for _, metric := range f.Metrics {
		if metric.Name == f.Primary {
			return metric, true
		}
	}
	return eval.Metric{}, false
}

// bars starts a chart with a column for each variant.
func (f figures) bars(title, category string) kit.BarChart {
	chart := kit.BarChart{Title: title, Category: category, Columns: []string{"Rows"}}
	if f.compared() {
		chart.Columns = nil
		for _, v := range f.Variants {
			chart.Columns = append(chart.Columns, v.Name)
		}
	}
	return chart
}

// counts returns each variant's count of the rows that a filter picks.
func (f figures) counts(filter views.RowFilter, n func(report.Variant) int) []kit.RowCount {
	counts := make([]kit.RowCount, len(f.Variants))
	for i, v := range f.Variants {
		filter.Variant = v.Name
		counts[i] = f.count(n(v), filter)
	}
	return counts
}

func scoreAxis(metric eval.Metric) kit.Axis {
	return kit.Axis{Min: metric.Min, Max: metric.Max, Format: report.FormatScore}
}

func scaleText(metric eval.Metric) string {
	return fmt.Sprintf("%s to %s", report.FormatValue(metric.Min), report.FormatValue(metric.Max))
}

func scoreText(value *float64) string      { return report.Optional(value, report.FormatScore) }
func differenceText(value *float64) string { return report.Optional(value, report.FormatDifference) }
func shareText(value *float64) string      { return report.Optional(value, report.FormatPercent) }

var standingLooks = map[report.Standing]struct {
	label string
	tone  kit.Tone
}{
	report.Better:      {"Clearly better", kit.Good},
	report.Worse:       {"Clearly worse", kit.Bad},
	report.Unclear:     {"No clear difference", kit.Neutral},
	report.NotCompared: {"Not compared", kit.Neutral},
}

func standingClass(standing report.Standing) string {
	return "tone-" + string(standingLooks[standing].tone)
}
