package report

import "assay/eval/stats"

// contest gathers a variant's lead over the baseline, row by row.
type contest struct {
	paired stats.Sample
	// signs counts the negative, zero and positive leads.
	signs [3]int
	// forfeits holds the leads on rows where one side failed, were that side given the lowest score.
	// They only ever withhold a finding, and enter no reported figure.
	forfeits                      []float64
	baselineFailed, variantFailed bool
}

func (c *contest) add(lead float64) {
	c.paired.Add(lead)
	c.signs[1+sign(lead)]++
}

func (c *contest) forfeit(lead float64, byVariant bool) {
	c.forfeits = append(c.forfeits, lead)
	c.variantFailed = c.variantFailed || byVariant
	c.baselineFailed = c.baselineFailed || !byVariant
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
	all := c.paired
	for _, lead := range c.forfeits {
		all.Add(lead)
	}
	paired, withErrors := c.paired.Interval(-span, span, alpha), all.Interval(-span, span, alpha)
	finding := Finding{AdjustedLow: &paired.Low, AdjustedHigh: &paired.High, Standing: Unclear}
	switch {
	case paired.Low > 0 && c.variantFailed && withErrors.Low <= 0,
		paired.High < 0 && c.baselineFailed && withErrors.High >= 0:
		finding.ErrorsCouldExplain = true
	case paired.Low > 0:
		finding.Standing = Better
	case paired.High < 0:
		finding.Standing = Worse
	}
	return finding
}
