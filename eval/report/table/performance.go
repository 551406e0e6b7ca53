package table

import (
	"strconv"

	"assay/eval"
	"assay/eval/report"
)

// Timings has the application's time to the whole output, and to its first token.
func Timings(s *report.Summary) Table {
	t := Table{Title: "Time taken, in milliseconds"}
	add := func(onPage, inFiles string, variant int, timing *report.Timing) {
		line := Line{Subject: Subject{Name: onPage}, Variant: variant}
		if timing == nil {
			line.Minor, line.Only = true, Page
			t.add(line, gap("Not measured"))
			return
		}
		t.add(line, name("Time to", inFiles), name("Variant", s.Variants[variant].Name),
			milliseconds("Median", timing.MedianMS).key(), milliseconds("95th percentile", timing.P95MS),
			Count("Measured", timing.Measured).only(Files), Count("Outputs timed", timing.Measured).only(Page))
	}
	for i, v := range s.Variants {
		add("Whole output", "whole output", i, v.Latency)
	}
	for i, v := range s.Variants {
		add("First token", "first token", i, v.FirstToken)
	}
	return t
}

func milliseconds(heading string, ms float64) Cell {
	return Cell{Heading: heading, Text: strconv.FormatFloat(ms, 'f', 1, 64), Value: ms, Kind: KindMS}
}

// Spending has the calls, tokens and cost of the application and of the judges. A cell holds a number only if the
// total is complete, so that a spreadsheet cannot sum a guess.
func Spending(s *report.Summary) Table {
	t := Table{Title: "Tokens and cost"}
	add := func(onPage, inFiles string, variant int, u report.Usage) {
		line := Line{Subject: Subject{Name: onPage}, Variant: variant}
		if u.Calls == 0 {
			line.Minor, line.Only = true, Page
			t.add(line, gap("No calls"))
			return
		}
		cost := Cell{Heading: "Cost", Text: u.CostText, Value: u.CostText, Kind: KindCost, Key: true}
		if u.Unpriced == 0 {
			cost.Value = *u.Cost
		}
		t.add(line, name("Spent on", inFiles), name("Variant", s.Variants[variant].Name), Count("Calls", int(u.Calls)),
			tokens("Tokens in", u, u.InputTokens), tokens("Tokens out", u, u.OutputTokens), cost)
	}
	for i, v := range s.Variants {
		add("Application", "application", i, v.Spending.App)
	}
	for i, v := range s.Variants {
		add("Judges", "judges", i, v.Spending.Judge)
	}
	return t
}

func tokens(heading string, u report.Usage, n *int64) Cell {
	if u.Uncounted == 0 {
		return Count(heading, int(*n))
	}
	part := eval.Usage{Calls: u.Calls, Uncounted: u.Uncounted}
	if n != nil {
		part.InputTokens = *n
	}
	return Cell{Heading: heading, Text: part.TokensText(), Value: part.TokensText(), Kind: KindCount}
}
