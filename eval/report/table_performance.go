package report

import "assay/eval"

func (s *Summary) timingTable() Table {
	t := Table{Title: "Time taken, in milliseconds",
		Header: []string{"Time to", "Variant", "Median", "95th percentile", "Measured"}}
	add := func(name, variant string, timing *Timing) {
		if timing != nil {
			t.Add(TextCell(name), TextCell(variant), msCell(&timing.MedianMS), msCell(&timing.P95MS),
				CountCell(timing.Measured))
		}
	}
	for _, v := range s.Variants {
		add("whole output", v.Name, v.Latency)
	}
	for _, v := range s.Variants {
		add("first token", v.Name, v.FirstToken)
	}
	return t
}

func (s *Summary) spendingTable() Table {
	t := Table{Title: "Tokens and cost",
		Header: []string{"Spent on", "Variant", "Calls", "Tokens in", "Tokens out", "Cost"}}
	add := func(name, variant string, u Usage) {
		if u.Calls > 0 {
			t.Add(TextCell(name), TextCell(variant), CountCell(int(u.Calls)),
				u.tokensCell(u.InputTokens), u.tokensCell(u.OutputTokens), u.costCell())
		}
	}
	for _, v := range s.Variants {
		add("application", v.Name, v.Spending.App)
	}
	for _, v := range s.Variants {
		add("judges", v.Name, v.Spending.Judge)
	}
	return t
}

// InputText writes the input tokens of a Usage that has calls, as TokensText does their total.
func (u Usage) InputText() string { return u.tokensCell(u.InputTokens).Text }

// OutputText is InputText for the output tokens.
func (u Usage) OutputText() string { return u.tokensCell(u.OutputTokens).Text }

// tokensCell holds a number only if the count is complete, so that a spreadsheet cannot sum a guess.
func (u Usage) tokensCell(tokens *int64) Cell {
	if u.Uncounted == 0 {
		return CountCell(int(*tokens))
	}
	part := eval.Usage{Calls: u.Calls, Uncounted: u.Uncounted}
	if tokens != nil {
		part.InputTokens = *tokens
	}
	return Cell{part.TokensText(), part.TokensText(), KindCount}
}

func (u Usage) costCell() Cell {
	if u.Unpriced == 0 {
		return Cell{u.CostText, *u.Cost, KindCost}
	}
	return Cell{u.CostText, u.CostText, KindCost}
}
