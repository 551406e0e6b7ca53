package report

import "assay/eval/stats"

// contest gathers a variant's lead over the baseline, row by row.
type contest struct {
	paired stats.Sample
	// signs counts the negative, zero and positive leads.
	signs [3]int
	// unpaired holds the rows that an error keeps from being compared.
	unpaired unscored
	// forfeits holds the leads on rows where one side failed, were that side given the lowest score.
	// They only ever withhold a finding.
	forfeits                            []float64
	baselineForfeited, variantForfeited bool
}

func (c *contest) add(lead float64) {
	c.paired.Add(lead)
	c.signs[1+sign(lead)]++
}

// variantFailed adds a row that only the baseline has a result for, with the leads that the row could have had.
func (c *contest) variantFailed(lowest, highest float64) {
	c.unpaired.add(1, lowest, highest)
	c.forfeits, c.variantForfeited = append(c.forfeits, lowest), true
}

// baselineFailed is variantFailed for a row that only the variant has a result for.
func (c *contest) baselineFailed(lowest, highest float64) {
	c.unpaired.add(1, lowest, highest)
	c.forfeits, c.baselineForfeited = append(c.forfeits, highest), true
}

// difference sums up leads that lie within span of 0, as one of so many comparisons.
func (c *contest) difference(span float64, comparisons int) Difference {
	lead := estimate(c.paired, -span, span, stats.Alpha)
	return Difference{
		Difference: lead.Mean, Low: lead.Low, High: lead.High, Finding: c.finding(span, comparisons),
		Paired: c.paired.N, Worse: c.signs[0], Same: c.signs[1], Better: c.signs[2],
	}
}

func (c *contest) finding(span float64, comparisons int) Finding {
	if c.paired.N == 0 {
		return Finding{}
	}
	alpha := stats.Alpha / float64(comparisons)
	adjusted, p := estimate(c.paired, -span, span, alpha), c.pValue(span)
	finding := Finding{
		AdjustedLow: adjusted.Low, AdjustedHigh: adjusted.High, Standing: Unclear, PValue: &p,
		ErrorRange: c.unpaired.rangeBeyond(adjusted, c.paired),
	}
	switch {
	case p >= alpha:
		finding.ErrorsCouldExplain = c.paired.PValue(span) < alpha
	case c.paired.Sum > 0:
		finding.Standing = Better
	default:
		finding.Standing = Worse
	}
	return finding
}

// pValue tests the lead. Where the leader has errors, the lead must also hold with every forfeit counted.
func (c *contest) pValue(span float64) float64 {
	p, variantLeads := c.paired.PValue(span), c.paired.Sum > 0
	if variantLeads && !c.variantForfeited || !variantLeads && !c.baselineForfeited {
		return p
	}
	all := c.paired
	for _, lead := range c.forfeits {
		all.Add(lead)
	}
	if (all.Sum > 0) != variantLeads {
		return 1
	}
	return max(p, all.PValue(span))
}
