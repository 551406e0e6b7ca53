package report

import (
	"assay/eval"
	"assay/eval/stats"
)

// Estimate is a mean with its 95% interval. All three are nil where there is nothing to average.
type Estimate struct {
	Mean *float64 `json:"mean"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

func newEstimate(i stats.Interval) Estimate { return Estimate{&i.Value, &i.Low, &i.High} }

func estimate(sample stats.Sample, lowest, highest, alpha float64) Estimate {
	if sample.N == 0 {
		return Estimate{}
	}
	return newEstimate(sample.Interval(lowest, highest, alpha))
}

// String reads like "0.82 (95%: 0.76 to 0.87)".
func (e Estimate) String() string {
	if e.Mean == nil {
		return Missing
	}
	return FormatScore(*e.Mean) + " (95%: " + e.Bounds() + ")"
}

// Bounds reads like "0.76 to 0.87".
func (e Estimate) Bounds() string { return formatBounds(e.Low, e.High, FormatScore) }

// Scores sums up one metric over some rows.
type Scores struct {
	Estimate
	Scored int `json:"scored"`
	// Errors includes the application's.
	Errors int `json:"errors"`
}

// Metric is one variant's figures on one metric.
type Metric struct {
	Scores
	// Pass is nil unless the metric has a pass mark.
	Pass         *PassRate `json:"pass,omitempty"`
	Distribution []Bin     `json:"distribution,omitempty"`
	People       *People   `json:"people,omitempty"`
}

// PassRate is the share of the scored outputs that Passes accepts.
type PassRate struct {
	Estimate
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// tally counts one metric's scores and errors.
type tally struct {
	scores stats.Sample
	errors int
}

func (t *tally) add(m *eval.Measure, metric int) (float64, bool) {
	score, ok := m.Score(metric)
	if ok {
		t.scores.Add(score)
	} else if m.Failed(metric) {
		t.errors++
	}
	return score, ok
}

func (t *tally) result(metric eval.Metric) Scores {
	return Scores{estimate(t.scores, metric.Min, metric.Max, stats.Alpha), t.scores.N, t.errors}
}

func summarizeMetrics(metrics []eval.Metric, measures []eval.Measure) map[string]Metric {
	summaries := make(map[string]Metric, len(metrics))
	for i, metric := range metrics {
		summaries[metric.Name] = summarizeMetric(metric, i, measures)
	}
	return summaries
}

func summarizeMetric(metric eval.Metric, index int, measures []eval.Measure) Metric {
	var all tally
	var passes stats.Sample
	scale := NewScale(metric)
	bins := scale.Bins()
	for i := range measures {
		if score, ok := all.add(&measures[i], index); ok {
			bins[scale.Bin(score)].Count++
			if metric.Pass != nil {
				passes.Add(float64(count(Passes(metric, score))))
			}
		}
	}
	summary := Metric{Scores: all.result(metric), Distribution: bins}
	if metric.Pass != nil {
		passed := int(passes.Sum)
		summary.Pass = &PassRate{estimate(passes, 0, 1, stats.Alpha), passed, passes.N - passed}
	}
	return summary
}
