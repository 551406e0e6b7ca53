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
	style style
}

func (t *table) add(cells ...cell) { t.rows = append(t.rows, cells) }

func textCell(text string) cell { return cell{text, text, styleText} }

func countCell(n int) cell { return cell{eval.FormatCount(n), n, styleCount} }

func figureCell(value *float64, format func(float64) string, s style) cell {
	if value == nil {
		return cell{Missing, Missing, s}
	}
	return cell{format(*value), *value, s}
}

func scoreCell(value *float64) cell { return figureCell(value, FormatScore, styleScore) }

func differenceCell(value *float64) cell { return figureCell(value, FormatDifference, styleDifference) }

func percentCell(value *float64) cell { return figureCell(value, FormatPercent, stylePercent) }

func msCell(value *float64) cell {
	return figureCell(value, func(ms float64) string { return strconv.FormatFloat(ms, 'f', 1, 64) }, styleMS)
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
