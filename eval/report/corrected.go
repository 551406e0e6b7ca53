package report

import (
	"assay/eval"
	"assay/eval/stats"
)

// MinBlindRows is how many outputs a blind review must have rated before there is a corrected estimate.
const MinBlindRows = 10

// corrected returns how many outputs were rated blind on a metric, and the estimate that they give.
func (r *Reviews) corrected(measures []eval.Measure, variant, index int, machine Scores) (int, *Estimate) {
	metric, blind := r.frozen.Metrics[index], map[int64]bool{}
	for _, queue := range r.queues {
		if queue.Metric == metric.Name {
			blind[queue.ID] = true
		}
	}
	if len(blind) == 0 {
		return 0, nil
	}
	blindScore := func(a *eval.Annotation) (float64, bool) {
		score, ok := a.Scores[metric.Name]
		return score, ok && blind[a.QueueID]
	}
	// The method holds for any prediction, so a constant one keeps outputs that the judge failed on in the estimate.
	guess := metric.Min
	if machine.Mean != nil {
		guess = *machine.Mean
	}
	var pairs []stats.Pair
	var rest stats.Sample
	for position, m := range measures {
		if !m.Is(eval.Answered) {
			continue
		}
		prediction, ok := m.Score(index)
		if !ok {
			prediction = guess
		}
		if scores := votes(r.Annotations(position), variant, blindScore); len(scores) > 0 {
			pairs = append(pairs, stats.Pair{Person: mean(scores), Judge: prediction})
		} else {
			rest.Add(prediction)
		}
	}
	if len(pairs) < MinBlindRows {
		return len(pairs), nil
	}
	return len(pairs), new(newEstimate(stats.Corrected(pairs, rest, metric.Min, metric.Max)))
}
