package report

import (
	"strconv"

	"assay/eval"
)

// table is a part of a summary laid out once for both the terminal and the workbook.
type table struct {
	title  string
	header []string
	rows   [][]cell
	// detail marks a table that the terminal leaves out.
	detail bool
}

// cell is a value as the terminal prints it, and as a spreadsheet holds it: a string, a number or nil.
type cell struct {
	text  string
	value any
	kind  Kind
}

// Kind says what a cell holds, and so how it is aligned and how a spreadsheet formats it.
type Kind int

// The kinds of cell.
const (
	KindText Kind = iota
	KindCount
	KindScore
	KindDifference
	KindPercent
	KindMS
	KindCost
)

// add appends a row.
func (t *table) add(cells ...cell) { t.rows = append(t.rows, cells) }

// textCell holds words.
func textCell(text string) cell { return cell{text, text, KindText} }

// countCell holds a whole number.
func countCell(n int) cell { return cell{eval.FormatCount(n), n, KindCount} }

func figureCell(value *float64, format func(float64) string, s Kind) cell {
	if value == nil {
		return cell{Missing, Missing, s}
	}
	return cell{format(*value), *value, s}
}

// scoreCell holds a mean or a bound, or Missing.
func scoreCell(value *float64) cell { return figureCell(value, FormatScore, KindScore) }

func differenceCell(value *float64) cell { return figureCell(value, FormatDifference, KindDifference) }

// percentCell holds a share, or Missing.
func percentCell(value *float64) cell { return figureCell(value, FormatPercent, KindPercent) }

func msCell(value *float64) cell {
	return figureCell(value, func(ms float64) string { return strconv.FormatFloat(ms, 'f', 1, 64) }, KindMS)
}

// tables lays out a summary, leaving out the tables that have no rows.
func (s *Summary) tables() []table {
	var tables []table
	for _, t := range append([]table{
		s.meansTable(), s.passTable(), s.differencesTable(), s.pairwiseTable(), s.diagnosisTable(),
		s.reviewedTable(), s.agreementTable(), s.ratingsTable(), s.preferencesTable(), s.tagsTable(), s.remarksTable(),
		s.breakdownTable(), s.timingTable(), s.spendingTable(), s.distributionTable(),
	}, s.confusionTables()...) {
		if len(t.rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// eachMetric visits every metric of every variant, keeping a metric's variants together.
func (s *Summary) eachMetric(visit func(name string, v *Variant, m Metric)) {
	for _, metric := range s.Metrics {
		for i := range s.Variants {
			visit(metric.Name, &s.Variants[i], s.Variants[i].Metrics[metric.Name])
		}
	}
}
