package report

import (
	"context"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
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

// Words reads like "0.82 (95%: 0.76 to 0.87)".
func (e Estimate) Words() text.Message { return formatInterval(e.Mean, e.Low, e.High, FormatScore) }

// Bounds reads like "0.76 to 0.87".
func (e Estimate) Bounds() text.Message { return formatBounds(e.Low, e.High, FormatScore) }

// Scores sums up one metric over some rows.
type Scores struct {
	Estimate
	Scored int `json:"scored"`
	// Errors includes the application's.
	Errors int `json:"errors"`
	// Skipped counts the rows to which the metric does not apply.
	Skipped int `json:"skipped,omitempty"`
}

// Metric is one variant's figures on one metric.
type Metric struct {
	Scores
	// ErrorRange is nil unless the errors could move the mean out of its interval.
	ErrorRange *ErrorRange `json:"error_range,omitempty"`
	// Pass is nil unless the metric has a pass mark.
	Pass         *PassRate `json:"pass,omitempty"`
	Distribution []Bin     `json:"distribution,omitempty"`
	People       *People   `json:"people,omitempty"`
	// Repeats is nil unless each row was asked more than once.
	Repeats *Repeats `json:"repeats,omitempty"`
}

// PassRate is the share of the scored rows that Passes accepts.
type PassRate struct {
	Estimate
	Passed int `json:"passed"`
	Failed int `json:"failed"`
}

// newPassRate takes a sample of 1 for each pass and 0 for each failure.
func newPassRate(passes stats.Sample) *PassRate {
	return &PassRate{estimate(passes, 0, 1, stats.Alpha), int(passes.Sum), passes.N - int(passes.Sum)}
}

// tally counts one metric's scores, errors and skips. The rows of one cluster must follow each other.
type tally struct {
	scores          stats.Sample
	errors, skipped int
}

func (t *tally) add(m *eval.Measure, cluster, metric int) (float64, bool) {
	score, ok := m.Score(metric)
	if ok {
		t.scores.AddTo(cluster, score)
	} else if m.Failed(metric) {
		t.errors++
	} else if m.Skipped(metric) {
		t.skipped++
	}
	return score, ok
}

func (t *tally) result(metric eval.Metric) Scores {
	return Scores{estimate(t.scores, metric.Min, metric.Max, stats.Alpha), t.scores.N, t.errors, t.skipped}
}

// fullTally also counts a metric's distribution and passes.
type fullTally struct {
	tally
	scale  Scale
	bins   []Bin
	passes stats.Sample
}

// MetricByVariant returns each variant's figures on the metric of that index, without people's.
func MetricByVariant(ctx context.Context, f *eval.Frozen, src Source, index int) ([]Metric, error) {
	measures, clusters, err := loadRows(ctx, f, src)
	if err != nil {
		return nil, err
	}
	figures := make([]Metric, len(measures))
	for v, own := range measures {
		figures[v] = summarizeMetrics(f.RowMetrics()[:index+1], own, clusters)[f.Metrics[index].Name]
	}
	return figures, nil
}

// summarizeMetrics reads each measure once for all metrics: with many rows, the time goes on reaching memory.
func summarizeMetrics(metrics []eval.Metric, measures []eval.Measure, clusters eval.Clusters) map[string]Metric {
	tallies := make([]fullTally, len(metrics))
	for i, metric := range metrics {
		tallies[i].scale = NewScale(metric)
		tallies[i].bins = tallies[i].scale.Bins()
	}
	for position, cluster := range clusters.Rows(len(measures)) {
		for i := range tallies {
			t := &tallies[i]
			if score, ok := t.add(&measures[position], cluster, i); ok {
				t.bins[t.scale.BinOf(&measures[position], i)].Count++
				if metrics[i].Pass != nil {
					t.passes.AddTo(cluster, float64(count(Passes(metrics[i], score))))
				}
			}
		}
	}
	summaries := make(map[string]Metric, len(metrics))
	for i, t := range tallies {
		summary := Metric{Scores: t.result(metrics[i]), Distribution: t.bins}
		var failed unscored
		failed.add(t.errors, metrics[i].Min, metrics[i].Max)
		summary.ErrorRange = failed.rangeBeyond(summary.Estimate, t.scores)
		if metrics[i].Pass != nil {
			summary.Pass = newPassRate(t.passes)
		}
		summaries[metrics[i].Name] = summary
	}
	return summaries
}
