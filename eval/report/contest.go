package report

import (
	"assay/eval"
	"assay/eval/stats"
)

// testTerms says how a lead is tested.
type testTerms struct {
	// Leads lie within span of 0. They are multiples of step, unless that is 0.
	span, step float64
	// The chance of a false conclusion is shared among the variants compared, and the looks at a sample that grew.
	comparisons, looks int
}

func newTestTerms(f *eval.Frozen, span, step float64) testTerms {
	return testTerms{span: span, step: step, comparisons: len(f.Variants) - 1 + f.OtherComparisons, looks: f.LookCount()}
}

func (t testTerms) alpha() float64 { return stats.Alpha / float64(t.comparisons*t.looks) }

// contest gathers a variant's lead over the baseline, row by row. The rows of one cluster must follow each other.
type contest struct {
	paired stats.Sample
	// signs counts the negative, zero and positive leads.
	signs [3]int
	// unpaired holds the rows that an error keeps from being compared, and skipped counts those that the metric skips.
	unpaired unscored
	skipped  int
	// withForfeits is empty until one side fails on a row. It then holds the paired leads, and the lead on each such
	// row were that side given the lowest score. It only ever withholds a conclusion.
	withForfeits                        stats.Sample
	baselineForfeited, variantForfeited bool
}

func (c *contest) add(cluster int, lead float64) {
	c.paired.AddTo(cluster, lead)
	c.signs[1+sign(lead)]++
	if c.withForfeits.N > 0 {
		c.withForfeits.AddTo(cluster, lead)
	}
}

// addLosing is add for a row on which an application failed in some repeats. forfeit is the lead were each of those
// given the lowest score.
func (c *contest) addLosing(cluster int, lead, forfeit float64, baseline, variant *eval.Measure) {
	c.forfeit(cluster, forfeit)
	c.paired.AddTo(cluster, lead)
	c.signs[1+sign(lead)]++
	c.baselineForfeited = c.baselineForfeited || baseline.LostPercent > 0
	c.variantForfeited = c.variantForfeited || variant.LostPercent > 0
}

// lost returns the share of a row's repeats that the application failed on.
func lost(m *eval.Measure) float64 { return float64(m.LostPercent) / 100 }

// variantFailed adds a row that only the baseline has a result for, with the leads that the row could have had.
func (c *contest) variantFailed(cluster int, lowest, highest float64) {
	c.unpaired.add(1, lowest, highest)
	c.forfeit(cluster, lowest)
	c.variantForfeited = true
}

// baselineFailed is variantFailed for a row that only the variant has a result for.
func (c *contest) baselineFailed(cluster int, lowest, highest float64) {
	c.unpaired.add(1, lowest, highest)
	c.forfeit(cluster, highest)
	c.baselineForfeited = true
}

func (c *contest) forfeit(cluster int, lead float64) {
	if c.withForfeits.N == 0 {
		c.withForfeits = c.paired
	}
	c.withForfeits.AddTo(cluster, lead)
}

func (c *contest) difference(t testTerms) Difference {
	lead := estimate(c.paired, -t.span, t.span, stats.Alpha)
	return Difference{
		Difference: lead.Mean, Low: lead.Low, High: lead.High, Conclusion: c.conclusion(t),
		Paired: c.paired.N, Worse: c.signs[0], Same: c.signs[1], Better: c.signs[2], newErrors: c.variantForfeited,
	}
}

func (c *contest) conclusion(t testTerms) Conclusion {
	if c.paired.N == 0 {
		return Conclusion{}
	}
	adjusted, p := estimate(c.paired, -t.span, t.span, t.alpha()), c.pValue(t.span)
	conclusion := Conclusion{
		AdjustedLow: adjusted.Low, AdjustedHigh: adjusted.High, Standing: Unclear, PValue: &p,
		ErrorRange: c.unpaired.rangeBeyond(adjusted, c.paired),
	}
	switch {
	case c.paired.PValue(t.span) >= t.alpha():
		conclusion.RowsNeeded = c.rowsNeeded(t)
	case p >= t.alpha():
		conclusion.ErrorsCouldExplain = true
	case c.paired.Sum > 0:
		conclusion.Standing = Better
	default:
		conclusion.Standing = Worse
	}
	return conclusion
}

// pValue tests the lead. Where the leader has errors, the lead must also hold with every forfeit counted.
func (c *contest) pValue(span float64) float64 {
	p, variantLeads := c.paired.PValue(span), c.paired.Sum > 0
	if variantLeads && !c.variantForfeited || !variantLeads && !c.baselineForfeited {
		return p
	}
	if (c.withForfeits.Sum > 0) != variantLeads {
		return 1
	}
	return max(p, c.withForfeits.PValue(span))
}
