package report

import (
	"slices"
	"strconv"

	"assay/eval"
)

// Table is a part of a summary laid out once for both the terminal and the workbook.
type Table struct {
	Title  string
	Header []string
	Rows   [][]Cell
	// Detail marks a table that the terminal leaves out.
	Detail bool
}

// Cell is a value as the terminal prints it, and as a spreadsheet holds it: a string, a number or nil.
type Cell struct {
	Text  string
	Value any
	Kind  Kind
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

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// TextCell holds words.
func TextCell(text string) Cell { return Cell{text, text, KindText} }

// CountCell holds a whole number.
func CountCell(n int) Cell { return Cell{eval.FormatCount(n), n, KindCount} }

func figureCell(value *float64, format func(float64) string, s Kind) Cell {
	if value == nil {
		return Cell{Missing, Missing, s}
	}
	return Cell{format(*value), *value, s}
}

// ScoreCell holds a mean or a bound, or Missing.
func ScoreCell(value *float64) Cell { return figureCell(value, FormatScore, KindScore) }

func differenceCell(value *float64) Cell { return figureCell(value, FormatDifference, KindDifference) }

// PercentCell holds a share, or Missing.
func PercentCell(value *float64) Cell { return figureCell(value, FormatPercent, KindPercent) }

func msCell(value *float64) Cell {
	return figureCell(value, func(ms float64) string { return strconv.FormatFloat(ms, 'f', 1, 64) }, KindMS)
}

// Tables lays out a summary, leaving out the tables that have no rows.
func (s *Summary) Tables() []Table {
	var tables []Table
	for _, t := range slices.Concat([]Table{
		s.meansTable(), s.passTable(), s.differencesTable(), s.pairwiseTable(),
	}, s.diagnosisTables(), []Table{
		s.reviewedTable(), s.agreementTable(), s.ratingsTable(), s.preferencesTable(), s.tagsTable(), s.remarksTable(),
		s.breakdownTable(), s.timingTable(), s.spendingTable(), s.distributionTable(),
	}, s.confusionTables()) {
		if len(t.Rows) > 0 {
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
