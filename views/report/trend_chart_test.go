package report

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/report"
)

func TestATrendsAxisFitsItsIntervals(t *testing.T) {
	for _, c := range []struct {
		top, low, high float64
		want           string
	}{
		{1, 0.81, 0.94, "0.80 0.85 0.90 0.95"},
		{1, 0.02, 0.99, "0.0 0.5 1.0"},
		{1, 0.999, 1, "0.90 0.95 1.00"},
		{5, 3.1, 4.4, "3.0 3.5 4.0 4.5"},
		{100, 42, 77, "40 50 60 70 80"},
	} {
		metric := eval.Metric{Max: c.top}
		axis, ticks := trendAxis(report.Trend{{Means: []eval.BaselineMean{{Metric: metric, Mean: &c.low, Low: &c.low, High: &c.high}}}}, metric)
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, axis.Format(tick))
		}
		if got := strings.Join(labels, " "); got != c.want || axis.Min > c.low || axis.Max < c.high {
			t.Errorf("%v to %v: the ticks are %s from %v to %v, want %s", c.low, c.high, got, axis.Min, axis.Max, c.want)
		}
	}
}
