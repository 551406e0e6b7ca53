package table

import (
	"context"

	"github.com/dustin/go-humanize"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/eval/text"
)

// Cell is one figure or name, under its column's heading.
type Cell struct {
	Heading, Text string
	// Value is what a spreadsheet holds: a string, a number or nil.
	Value any
	Kind  Kind
	Only  Medium
	// Key marks the figure that its line is about.
	Key bool
	// Rows picks the rows that a count counts, if they can be listed.
	Rows *grid.Filter
	// Interval is set in a cell of KindInterval.
	Interval *Interval
	// Bars has the counts of a cell of KindSpread, each headed by its score. It is nil if nothing is scored.
	Bars []Cell
}

// Kind says what a cell holds, and so how it is aligned, formatted or drawn.
type Kind int

// The kinds of cell.
const (
	KindText Kind = iota
	KindCount
	KindScore
	KindDifference
	KindPercent
	// KindPoints is a difference between two shares, in percentage points.
	KindPoints
	KindMS
	KindCost
	// KindInterval is a chart, KindConclusion is the line's Conclusion, and KindGap says why a line has no more figures.
	// KindSpread is a small distribution. Only the page has these four.
	KindInterval
	KindConclusion
	KindGap
	KindSpread
)

// Interval is an estimate on an axis.
type Interval struct {
	report.Estimate
	Min, Max float64
	Format   func(float64) string
}

// Text holds words.
func Text(heading, words string) Cell { return Cell{Heading: heading, Text: words, Value: words} }

// Count holds a whole number.
func Count(heading string, n int) Cell {
	return Cell{Heading: heading, Text: humanize.Comma(int64(n)), Value: n, Kind: KindCount}
}

var formats = map[Kind]func(float64) string{
	KindScore: report.FormatScore, KindDifference: report.FormatDifference, KindPercent: report.FormatPercent,
	KindPoints: report.FormatPoints,
}

// Figure holds a score, a difference or a share. If value is nil, it holds report.Missing.
func Figure(heading string, kind Kind, value *float64) Cell {
	c := Cell{Heading: heading, Text: report.Missing, Value: report.Missing, Kind: kind}
	if value != nil {
		c.Text, c.Value = formats[kind](*value), *value
	}
	return c
}

// name holds a line's subject or variant. The page shows those from the Line itself.
func name(heading, words string) Cell { return Text(heading, words).only(Files) }

// linked counts the rows that a filter picks.
func linked(heading string, n int, rows grid.Filter) Cell {
	c := Count(heading, n)
	c.Rows = &rows
	return c
}

func share(heading string, part, whole int) Cell {
	return Figure(heading, KindPercent, new(float64(part)/float64(whole)))
}

// estimate is a figure and its 95% interval: two more columns in a file, and on the page a chart from low to high.
func estimate(ctx context.Context, heading string, kind Kind, e report.Estimate, low, high float64) []Cell {
	return []Cell{
		Figure(heading, kind, e.Mean).key(),
		Figure(text.T(ctx, "95%% low"), kind, e.Low).only(Files), Figure(text.T(ctx, "95%% high"), kind, e.High).only(Files),
		{Heading: text.T(ctx, "95%% interval"), Kind: KindInterval, Only: Page, Interval: &Interval{e, low, high, formats[kind]}},
	}
}

// estimateOn is estimate for a mean or a difference on a metric. The page writes a rate's as percentages.
// The files keep the scale from 0 to 1, on which gates and formulas work.
func estimateOn(ctx context.Context, metric *eval.Metric, heading string, kind Kind, e report.Estimate, low, high float64) []Cell {
	cells := estimate(ctx, heading, kind, e, low, high)
	if !report.IsRate(*metric) {
		return cells
	}
	onPage := estimate(ctx, heading, map[Kind]Kind{KindScore: KindPercent, KindDifference: KindPoints}[kind], e, low, high)
	if kind == KindDifference && e.Mean != nil {
		onPage[0].Text = report.LeadOn(*metric, *e.Mean).In(ctx)
	}
	return []Cell{onPage[0].only(Page), cells[0].only(Files), cells[1], cells[2], onPage[3]}
}

func conclusionCell(ctx context.Context) Cell {
	return Cell{Heading: text.T(ctx, "Verdict"), Kind: KindConclusion, Only: Page}
}

func gap(why string) Cell { return Cell{Text: why, Kind: KindGap, Only: Page} }

func (c Cell) key() Cell {
	c.Key = true
	return c
}

func (c Cell) only(medium Medium) Cell {
	c.Only = medium
	return c
}
