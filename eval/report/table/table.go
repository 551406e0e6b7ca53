// Package table describes the tables of a report once: their figures, the rows behind each count, and their charts.
// The page draws a table from its Groups; the terminal and the files, from its Rows.
// A table is made for one reader: it holds words, in the language of the context that it was made in.
package table

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
)

// Table is one part of a summary.
type Table struct {
	Title string
	Lines []Line
	// Detail marks a table that a short summary, such as the terminal's, leaves out.
	Detail bool
	holds  content
}

// Line is what one variant has on one subject.
type Line struct {
	Subject Subject
	Variant int
	Cells   []Cell
	Only    Medium
	// Minor marks a line that the page shows only beside a line on the same subject that is not minor.
	Minor bool
	// Conclusion, in a comparison, says whether the lead is clear.
	Conclusion *report.Conclusion
	// Split holds the good, neutral and bad counts that are drawn under the variant's name.
	Split [3]int
}

// Subject is what the page puts some lines under: a metric, a tag, a value of a column. It may be empty.
type Subject struct {
	Name, Note string
	// Metric is set if the subject is one.
	Metric *eval.Metric
	// Size, if set, counts the subject's rows.
	Size *Cell
	// Tone is "good", "warn" or "bad" if the subject is so. Part marks a part of the subject before it.
	Tone string
	Part bool
}

// Medium limits a line or a cell to where it suits. The zero Medium is everywhere.
type Medium int

// The media. Files include the terminal.
const (
	Page Medium = iota + 1
	Files
)

// All returns a summary's tables in the order of the files, without those that have no rows.
func All(ctx context.Context, s *report.Summary) []Table {
	tables := holding(machineTotals, Against(ctx, s), Means(ctx, s), Repeats(ctx, s), PassRates(ctx, s), Differences(ctx, s),
		Pairwise(ctx, s), NoFailedTurn(ctx, s))
	tables = append(tables, ByTurn(ctx, s))
	for _, kind := range score.Kinds {
		tables = append(tables, Diagnoses(ctx, s, kind.Diagnoses))
	}
	tables = slices.Concat(tables,
		holding(peopleTotals, Reviewed(ctx, s), agreementTable(ctx, s), Ratings(ctx, s), Preferences(ctx, s)),
		[]Table{Tags(ctx, s)}, holding(peopleTotals, Remarks(ctx, s)), []Table{Breakdown(ctx, s, s.Breakdown)},
		holding(machineTotals, Timings(ctx, s), Spending(ctx, s), Distributions(ctx, s)))
	for _, a := range Agreements(ctx, s) {
		tables = append(tables, holding(peopleTotals, a.ConfusionTable(ctx))...)
	}
	return withRows(tables)
}

func (t *Table) add(line Line, cells ...Cell) {
	line.Cells = append(line.Cells, cells...)
	t.Lines = append(t.Lines, line)
}

// Rows returns the table as a plain grid, for the terminal and the files. Any row's cells give the headings.
func (t Table) Rows() (rows [][]Cell) {
	for _, line := range t.Lines {
		if line.Only != Page {
			rows = append(rows, without(line.Cells, Page))
		}
	}
	return rows
}

// Group is the lines on one subject, with the cells that the page shows.
type Group struct {
	Subject
	Lines []Line
}

// Groups returns the table as the page shows it: the subjects that have a line that is not minor, in that line's order.
func (t Table) Groups() (groups []Group) {
	places := map[Subject]int{}
	for _, line := range t.Lines {
		if _, known := places[line.Subject]; !known && !line.Minor && line.Only != Files {
			places[line.Subject], groups = len(groups), append(groups, Group{Subject: line.Subject})
		}
	}
	for _, line := range t.Lines {
		if i, shown := places[line.Subject]; shown && line.Only != Files {
			line.Cells = without(line.Cells, Files)
			groups[i].Lines = append(groups[i].Lines, line)
		}
	}
	return groups
}

func without(cells []Cell, medium Medium) []Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return c.Only == medium })
}
