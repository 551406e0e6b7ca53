package report

import (
	"slices"
	"strings"
	"time"

	"assay/eval"
)

// Mean is a baseline's figures on one metric: all that is kept of a task for a Trend.
type Mean struct {
	Metric eval.Metric `json:"metric"`
	Scores
}

// Means returns the baseline's figures on each metric, the primary first.
func (s *Summary) Means() []Mean {
	var means []Mean
	for _, metric := range s.Metrics {
		place := len(means)
		if metric.Name == s.Primary {
			place = 0
		}
		means = slices.Insert(means, place, Mean{metric, s.Variants[0].Metrics[metric.Name].Scores})
	}
	return means
}

// Trend is one application's tasks, those with the oldest outputs first.
type Trend []TrendPoint

// TrendPoint is one task of a Trend.
type TrendPoint struct {
	TaskID int64
	Name   string
	// OutputsAt is when the outputs began to be made: by an earlier task, if this one is a Rescore.
	OutputsAt time.Time
	Rescore   bool
	Frozen    *eval.Frozen
	Means     []Mean
}

// Metrics lists the metrics of all the tasks, the newest task's first. A name on another scale is another metric.
func (t Trend) Metrics() []eval.Metric {
	var metrics []eval.Metric
	for _, point := range slices.Backward(t) {
		for _, mean := range point.Means {
			if mean.Mean != nil && !slices.ContainsFunc(metrics, mean.isOf) {
				metrics = append(metrics, mean.Metric)
			}
		}
	}
	return metrics
}

func (m Mean) isOf(metric eval.Metric) bool {
	return m.Metric.Name == metric.Name && m.Metric.Min == metric.Min && m.Metric.Max == metric.Max
}

// On returns the task's figures on a metric. They have no mean if the task lacks it.
func (p TrendPoint) On(metric eval.Metric) Scores {
	for _, mean := range p.Means {
		if mean.isOf(metric) {
			return mean.Scores
		}
	}
	return Scores{}
}

// Previous returns the index of the latest task before the ith that measured the metric in the same way, or -1.
// Means on other questions, or from another scorer, are not steps of one line.
func (t Trend) Previous(i int, metric eval.Metric) int {
	for earlier, point := range slices.Backward(t[:i]) {
		if point.On(metric).Mean != nil && t[i].changeFrom(point, metric) == "" {
			return earlier
		}
	}
	return -1
}

// Change says what keeps the ith task's mean from being compared with the one before it, or "" if nothing does.
func (t Trend) Change(i int, metric eval.Metric) string {
	for _, point := range slices.Backward(t[:i]) {
		if point.On(metric).Mean != nil && t[i].On(metric).Mean != nil {
			return t[i].changeFrom(point, metric)
		}
	}
	return ""
}

func (p TrendPoint) changeFrom(earlier TrendPoint, metric eval.Metric) string {
	before, after := earlier.Frozen, p.Frozen
	var changes []string
	switch {
	case !slices.EqualFunc(before.Sets, after.Sets, func(a, b eval.TaskSet) bool { return a.ID == b.ID }):
		changes = append(changes, "other sets")
	case before.Rows != after.Rows || after.Rows < after.SetRows() && before.Seed != after.Seed:
		changes = append(changes, "another sample")
	}
	if redefined(before, after, metric.Scorer) {
		changes = append(changes, "a changed scorer")
	}
	return strings.Join(changes, " and ")
}
