package report

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Means returns the baseline's figures on each metric, the primary first.
func (s *Summary) Means() []eval.BaselineMean {
	var means []eval.BaselineMean
	for _, metric := range s.Metrics {
		place := len(means)
		if metric.Name == s.Primary {
			place = 0
		}
		m := s.Variants[0].Metrics[metric.Name]
		means = slices.Insert(means, place,
			eval.BaselineMean{Metric: metric, Mean: m.Mean, Low: m.Low, High: m.High, Scored: m.Scored, Errors: m.Errors})
	}
	return means
}

// Trend is one application's tasks, those with the oldest outputs first.
type Trend []eval.TrendPoint

// Metrics lists the metrics of all the tasks, the newest task's first. A name on another scale is another metric.
func (t Trend) Metrics() []eval.Metric {
	var metrics []eval.Metric
	for _, point := range slices.Backward(t) {
		for _, mean := range point.Means {
			listed := slices.ContainsFunc(metrics, func(m eval.Metric) bool { return sameNameAndScale(m, mean.Metric) })
			if mean.Mean != nil && !listed {
				metrics = append(metrics, mean.Metric)
			}
		}
	}
	return metrics
}

func sameNameAndScale(a, b eval.Metric) bool {
	return a.Name == b.Name && a.Min == b.Min && a.Max == b.Max
}

// On returns the ith task's figures on a metric. They have no mean if the task lacks it.
func (t Trend) On(i int, metric eval.Metric) Scores {
	for _, mean := range t[i].Means {
		if sameNameAndScale(mean.Metric, metric) {
			return Scores{Estimate: Estimate{mean.Mean, mean.Low, mean.High}, Scored: mean.Scored, Errors: mean.Errors}
		}
	}
	return Scores{}
}

// Previous returns the index of the latest task before the ith that measured the metric in the same way, or -1.
// Means on mostly other questions, or from another scorer, are not steps of one line.
func (t Trend) Previous(i int, metric eval.Metric) int {
	for earlier := range slices.Backward(t[:i]) {
		if t.On(earlier, metric).Mean != nil && t.changeBetween(earlier, i, metric).IsZero() {
			return earlier
		}
	}
	return -1
}

// Change says what keeps the ith task's mean from being compared with the one before it, if anything does.
func (t Trend) Change(i int, metric eval.Metric) text.Message {
	for earlier := range slices.Backward(t[:i]) {
		if t.On(earlier, metric).Mean != nil && t.On(i, metric).Mean != nil {
			return t.changeBetween(earlier, i, metric)
		}
	}
	return text.Message{}
}

// RowsDiffer reports whether two tasks ran on different versions, files or samples.
func (t Trend) RowsDiffer(earlier, later int) bool {
	before, after := t[earlier].Frozen, t[later].Frozen
	return t[later].SharedRows[earlier] < max(before.Rows, after.Rows) ||
		!slices.EqualFunc(before.Sets, after.Sets, func(a, b eval.TaskSet) bool { return a.ID == b.ID && a.Version == b.Version })
}

// changeBetween lets a line go on through edits, for as long as each task shares most of its rows with the other.
func (t Trend) changeBetween(earlier, later int, metric eval.Metric) text.Message {
	before, after := t[earlier].Frozen, t[later].Frozen
	var changes []text.Message
	switch {
	case 2*t[later].SharedRows[earlier] > max(before.Rows, after.Rows):
	case before.Rows < before.SetRows() || after.Rows < after.SetRows():
		changes = append(changes, text.New("another sample"))
	default:
		changes = append(changes, text.New("mostly other rows"))
	}
	task := func(i int) eval.Task {
		return eval.Task{ID: t[i].TaskID, Frozen: t[i].Frozen, EditionsBehind: t[i].EditionsBehind}
	}
	if redefined(task(earlier), task(later), metric.Scorer) {
		changes = append(changes, text.New("a changed scorer"))
	}
	return text.And(changes)
}
