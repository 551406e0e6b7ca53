// Package report shows a task's summary, the comparison of two tasks, and an application's trend.
package report

import (
	"assay/eval"
	"assay/eval/report"
	"assay/eval/report/table"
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
	// BreakdownAsked says that the address names a breakdown, which the page then unfolds.
	BreakdownAsked bool
	Errors         []eval.CommonError
	// Earlier is set if the summary has been paired with an earlier task.
	Earlier *Earlier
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

// link is a count of a table, leading to its rows.
func (f figures) link(c table.Cell) kit.RowCount {
	return f.count(c.Value.(int), views.RowFilter(*c.Rows))
}

func (f figures) compared() bool { return len(f.Variants) > 1 }

// primary returns the metric of the headline, if the task has a scorer.
func (f figures) primary() (eval.Metric, bool) {
	for _, metric := range f.Metrics {
		if metric.Name == f.Primary {
			return metric, true
		}
	}
	return eval.Metric{}, false
}

func scoreText(value *float64) string      { return report.Optional(value, report.FormatScore) }
func differenceText(value *float64) string { return report.Optional(value, report.FormatDifference) }
func shareText(value *float64) string      { return report.Optional(value, report.FormatPercent) }

var standingTones = map[report.Standing]kit.Tone{
	report.Better: kit.Good, report.Worse: kit.Bad, report.Unclear: kit.Neutral, report.NotCompared: kit.Neutral,
}

func standingClass(standing report.Standing) string {
	return "tone-" + string(standingTones[standing])
}
