package table

import (
	"context"
	"strconv"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
)

// Timings has the application's time to the whole output, and to its first token.
func Timings(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Time taken, in milliseconds")}
	add := func(onPage, inFiles string, variant int, timing *report.Timing) {
		line := Line{Subject: Subject{Name: onPage}, Variant: variant}
		if timing == nil {
			line.Minor, line.Only = true, Page
			t.add(line, gap(text.T(ctx, "Not measured")))
			return
		}
		t.add(line, name(text.T(ctx, "Time to"), inFiles), name(text.T(ctx, "Variant"), eval.VariantLabel(s.Variants[variant].Name).In(ctx)),
			milliseconds(text.T(ctx, "Median"), timing.MedianMS).key(),
			milliseconds(text.T(ctx, "95th percentile"), timing.P95MS),
			Count(text.T(ctx, "Measured"), timing.Measured).only(Files),
			Count(text.T(ctx, "Outputs timed"), timing.Measured).only(Page))
	}
	for i, v := range s.Variants {
		add(text.T(ctx, "Whole output"), text.T(ctx, "whole output"), i, v.Latency)
	}
	for i, v := range s.Variants {
		add(text.T(ctx, "First token"), text.T(ctx, "first token"), i, v.FirstToken)
	}
	return t
}

func milliseconds(heading string, ms float64) Cell {
	return Cell{Heading: heading, Text: strconv.FormatFloat(ms, 'f', 1, 64), Value: ms, Kind: KindMS}
}

// Spending has the calls, tokens and cost of the application and of the judges. A cell holds a number only if the
// total is complete, so that a spreadsheet cannot sum a guess.
func Spending(ctx context.Context, s *report.Summary) Table {
	t := Table{Title: text.T(ctx, "Tokens and cost")}
	add := func(onPage, inFiles string, variant int, u report.Usage) {
		line := Line{Subject: Subject{Name: onPage}, Variant: variant}
		if u.Calls == 0 {
			line.Minor, line.Only = true, Page
			t.add(line, gap(text.T(ctx, "No calls")))
			return
		}
		cost := Cell{Heading: text.T(ctx, "Cost"), Text: u.CostText.In(ctx), Value: u.CostText.In(ctx), Kind: KindCost, Key: true}
		if u.Unpriced == 0 {
			cost.Value = *u.Cost
		}
		t.add(line, name(text.T(ctx, "Spent on"), inFiles), name(text.T(ctx, "Variant"), eval.VariantLabel(s.Variants[variant].Name).In(ctx)),
			Count(text.T(ctx, "Calls"), int(u.Calls)),
			tokens(ctx, text.T(ctx, "Tokens in"), u, u.InputTokens),
			tokens(ctx, text.T(ctx, "Tokens out"), u, u.OutputTokens), cost)
	}
	for i, v := range s.Variants {
		add(text.T(ctx, "Application"), text.T(ctx, "application"), i, v.Spending.App)
	}
	for i, v := range s.Variants {
		add(text.T(ctx, "Judges"), text.T(ctx, "judges"), i, v.Spending.Judge)
	}
	return t
}

func tokens(ctx context.Context, heading string, u report.Usage, n *int64) Cell {
	if u.Uncounted == 0 {
		return Count(heading, int(*n))
	}
	part := eval.Usage{Calls: u.Calls, Uncounted: u.Uncounted}
	if n != nil {
		part.InputTokens = *n
	}
	return Cell{Heading: heading, Text: part.TokensText().In(ctx), Value: part.TokensText().In(ctx), Kind: KindCount}
}
