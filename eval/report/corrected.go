package report

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// MinBlindRows is how many outputs a blind review must have rated before there is a corrected estimate.
const MinBlindRows = 10

// rowsPerGap limits the unscored rows in a sample to one in so many.
const rowsPerGap = 10

// corrected returns how many outputs rated blind on a metric form a random sample, and the estimate that they give.
func (r *Reviews) corrected(measures []eval.Measure, clusters eval.Clusters, variant, index int, machine Scores) (int, *Estimate) {
	metric := r.frozen.Metrics[index]
	sample := r.blindSample(measures, variant, metric.Name)
	if len(sample) == 0 {
		return 0, nil
	}
	// The method holds for any prediction, so a constant one keeps outputs that the judge failed on in the estimate.
	guess := metric.Min
	if machine.Mean != nil {
		guess = *machine.Mean
	}
	items, rated := make([]stats.Item, 0, len(measures)), 0
	var gaps []int
	for position, cluster := range clusters.Rows(len(measures)) {
		if !measures[position].Reviewable(index) {
			continue
		}
		item := stats.Item{Judge: guess, Cluster: int32(cluster)}
		if score, ok := measures[position].Score(index); ok {
			item.Judge = score
		}
		if scores, sampled := sample[position]; len(scores) > 0 {
			item.Person, item.Rated = mean(scores), true
			rated++
		} else if sampled {
			gaps = append(gaps, len(items))
		}
		items = append(items, item)
	}
	if rated < MinBlindRows {
		return rated, nil
	}
	return rated, new(newEstimate(correctedAroundGaps(items, gaps, metric)))
}

// blindSample returns people's blind scores by position, for the outputs that form a random sample.
// An output of the sample that nobody has scored is there without scores.
//
// A review's rows lie in random order, so any number of its first rows are a random sample, however early it ends.
// The rows that people chose to score are not: they may have put off the hard ones. So each review gives its first
// rows, with the gaps, up to the last scored row at which the gaps are still few.
func (r *Reviews) blindSample(measures []eval.Measure, variant int, metric string) map[int][]float64 {
	queues := slices.DeleteFunc(slices.Clone(r.queues), func(q eval.Queue) bool { return q.Metric != metric })
	blindScore := func(a *eval.Annotation) (float64, bool) {
		score, ok := a.Scores[metric]
		return score, ok && slices.ContainsFunc(queues, func(q eval.Queue) bool { return q.ID == a.QueueID })
	}
	sample, index := map[int][]float64{}, r.frozen.MetricIndex(metric)
	for _, queue := range queues {
		answered := slices.DeleteFunc(slices.Clone(queue.Positions), func(p int) bool { return !measures[p].Reviewable(index) })
		scores, end, gaps := make([][]float64, len(answered)), 0, 0
		for i, position := range answered {
			// Someone who scores an output again in another review may have seen the machine's score in between.
			oldestFirst := slices.Clone(r.Annotations(position))
			slices.SortFunc(oldestFirst, func(a, b eval.Annotation) int { return cmp.Compare(a.ID, b.ID) })
			if scores[i] = votes(oldestFirst, variant, blindScore); len(scores[i]) == 0 {
				gaps++
			} else if gaps*rowsPerGap <= i+1 {
				end = i + 1
			}
		}
		for i, position := range answered[:end] {
			sample[position] = scores[i]
		}
	}
	return sample
}

// correctedAroundGaps widens the interval to hold whatever people would have given the sample's unscored outputs.
// gaps holds their indexes among the items, which it changes.
func correctedAroundGaps(items []stats.Item, gaps []int, metric eval.Metric) stats.Interval {
	interval := stats.Corrected(items, metric.Min, metric.Max)
	if gaps == nil {
		return interval
	}
	supposing := func(score float64) stats.Interval {
		for _, i := range gaps {
			items[i].Person, items[i].Rated = score, true
		}
		return stats.Corrected(items, metric.Min, metric.Max)
	}
	interval.Low, interval.High = min(interval.Low, supposing(metric.Min).Low), max(interval.High, supposing(metric.Max).High)
	return interval
}
