package report

import (
	"assay/eval"
	"assay/eval/stats"
)

// Standing says how one thing stands to another: a row's score to the baseline's, or a variant to the baseline.
type Standing string

// The standings. Of a variant, Better and Worse mean clearly so, and Same is never said.
const (
	NotCompared Standing = ""
	Better      Standing = "better"
	Same        Standing = "same"
	Worse       Standing = "worse"
	Unclear     Standing = "unclear"
)

// Versus says how an output's score on the metric of that index stands to the baseline's on the same row.
func Versus(baseline, variant eval.Measure, metric int) Standing {
	before, ok := baseline.Score(metric)
	after, also := variant.Score(metric)
	if !ok || !also {
		return NotCompared
	}
	return [...]Standing{Worse, Same, Better}[1+sign(after-before)]
}

func sign(difference float64) int { return count(difference > noise) - count(difference < -noise) }

// Finding is what the rows show of a variant's lead over the baseline. Its bounds are widened for the number of
// variants, so that trying more of them makes a false finding no likelier.
type Finding struct {
	AdjustedLow  *float64 `json:"adjusted_low"`
	AdjustedHigh *float64 `json:"adjusted_high"`
	Standing     Standing `json:"standing,omitempty"`
	// ErrorsCouldExplain says that the bounds exclude 0, but the leader's errors could account for its lead.
	// The standing is then Unclear.
	ErrorsCouldExplain bool `json:"errors_could_explain,omitempty"`
}

// Difference is a variant's score less the baseline's, over the rows that both have scored.
type Difference struct {
	Difference *float64 `json:"difference"`
	Low        *float64 `json:"low"`
	High       *float64 `json:"high"`
	// Paired is Better + Same + Worse, which count rows by Versus.
	Paired int `json:"paired"`
	Better int `json:"better"`
	Same   int `json:"same"`
	Worse  int `json:"worse"`
	Finding
}

// String reads like "+0.07 (95%: +0.02 to +0.12)".
func (d Difference) String() string { return formatLead(d.Difference, d.Low, d.High) }

// Bounds reads like "+0.02 to +0.12".
func (d Difference) Bounds() string { return formatBounds(d.Low, d.High, FormatDifference) }

func formatLead(lead, low, high *float64) string {
	if lead == nil {
		return Missing
	}
	return FormatDifference(*lead) + " (95%: " + formatBounds(low, high, FormatDifference) + ")"
}

// contest gathers a variant's lead over the baseline, row by row.
type contest struct {
	paired stats.Sample
	// forfeits holds the leads on rows where one side failed, were that side given the lowest score.
	// They only ever withhold a finding, and enter no reported figure.
	forfeits                      []float64
	baselineFailed, variantFailed bool
}

func (c *contest) forfeit(lead float64, byVariant bool) {
	c.forfeits = append(c.forfeits, lead)
	c.variantFailed = c.variantFailed || byVariant
	c.baselineFailed = c.baselineFailed || !byVariant
}

// finding judges leads that lie within span of 0, as one of so many comparisons.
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

func differences(metrics []eval.Metric, baseline, variant []eval.Measure, comparisons int) map[string]Difference {
	if len(metrics) == 0 {
		return nil
	}
	found := make(map[string]Difference, len(metrics))
	for i, metric := range metrics {
		found[metric.Name] = difference(metric, i, baseline, variant, comparisons)
	}
	return found
}

func difference(metric eval.Metric, index int, baseline, variant []eval.Measure, comparisons int) Difference {
	var c contest
	var signs [3]int
	for i := range variant {
		before, hasBefore := baseline[i].Score(index)
		after, hasAfter := variant[i].Score(index)
		switch {
		case hasBefore && hasAfter:
			c.paired.Add(after - before)
			signs[1+sign(after-before)]++
		case hasBefore && variant[i].Failed(index):
			c.forfeit(metric.Min-before, true)
		case hasAfter && baseline[i].Failed(index):
			c.forfeit(after-metric.Min, false)
		}
	}
	span := metric.Max - metric.Min
	lead := estimate(c.paired, -span, span, stats.Alpha)
	return Difference{
		Difference: lead.Mean, Low: lead.Low, High: lead.High, Finding: c.finding(span, comparisons),
		Paired: c.paired.N, Worse: signs[0], Same: signs[1], Better: signs[2],
	}
}
