package table

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

// Main returns the tables behind the verdict, for a summary that must be short.
func Main(ctx context.Context, s *report.Summary) []Table {
	return withRows([]Table{Against(ctx, s), Means(ctx, s), Differences(ctx, s), Pairwise(ctx, s)})
}

// Shared returns those of All that a read-only link shows. With blind, it leaves out whatever counts people's scores.
func Shared(ctx context.Context, s *report.Summary, shown eval.Shown, blind bool) []Table {
	return slices.DeleteFunc(All(ctx, s), func(t Table) bool {
		return t.holds != machineTotals && (blind || t.holds != peopleTotals && !shown.Breakdowns)
	})
}

// content says what a table tells its reader. Unless it is marked, a table counts as a breakdown of the rows, which may
// quote their values, so a new table is not shown to outsiders by oversight.
type content int

const (
	machineTotals content = iota + 1
	peopleTotals
)

func holding(holds content, tables ...Table) []Table {
	for i := range tables {
		tables[i].holds = holds
	}
	return tables
}

func withRows(tables []Table) []Table {
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows()) == 0 })
}

// Readable is Rows for a file that people read and no formula works on. It has estimates as the page has them: a rate
// as a percentage, an interval in one cell, and a conclusion in words. A lone variant is not named.
func (t Table) Readable(ctx context.Context, s *report.Summary) (rows [][]Cell) {
	variant := text.T(ctx, "Variant")
	for _, line := range t.Lines {
		if line.Only == Page {
			continue
		}
		estimated := slices.ContainsFunc(line.Cells, func(c Cell) bool { return c.Kind == KindInterval })
		var row []Cell
		for _, c := range line.Cells {
			switch {
			case c.Kind == KindInterval:
				c.Text = c.Interval.bounds().In(ctx)
			case c.Kind == KindConclusion:
				c.Text, c.Kind = line.Conclusion.Standing.Label().In(ctx), KindText
			case c.Only == Page && !c.Key,
				c.Only == Files && estimated && c.Kind != KindText && c.Kind != KindCount,
				c.Only == Files && c.Kind == KindText && c.Heading == variant && len(s.Variants) == 1:
				continue
			case line.Subject.Metric != nil && c.Heading == text.T(ctx, "Metric"):
				c.Text = report.Title(line.Subject.Name).In(ctx)
			}
			row = append(row, c)
		}
		rows = append(rows, row)
	}
	return rows
}

func (i Interval) bounds() text.Message {
	if i.Low == nil || i.High == nil {
		return text.Verbatim(report.Missing)
	}
	return text.New("%s to %s", i.Format(*i.Low), i.Format(*i.High))
}
