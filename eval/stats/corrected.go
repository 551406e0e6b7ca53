package stats

import (
	"math"
	"slices"
)

// Item is a judge's score for one item, and a person's if it is Rated.
type Item struct {
	Person, Judge float64
	Cluster       int32
	Rated         bool
}

// Corrected estimates the mean that people would give every item, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023).
// The rated items are a random, non-empty draw of them all, and the items of one cluster follow each other.
// The judge weighs in as far as it predicts the people, so a poor one costs precision, never correctness.
func Corrected(items []Item, lowest, highest float64) Interval {
	var rated []Item
	var rest, pooled Sample
	for _, item := range items {
		if item.Rated {
			rated = append(rated, item)
		} else {
			rest.AddTo(int(item.Cluster), item.Judge)
			pooled.Add(item.Judge)
		}
	}
	// Two imaginary disagreements keep a sample with few real ones from looking more certain than it is.
	weight := judgeWeight(append(slices.Clip(rated), Item{Person: lowest, Judge: highest}, Item{Person: highest, Judge: lowest}), pooled)
	var missed Sample
	for _, item := range rated {
		missed.AddTo(int(item.Cluster), item.Person-weight*item.Judge)
	}
	if weight == 0 {
		return missed.Interval(lowest, highest, Alpha)
	}
	centre, standardError, df := missed.padded(1, lowest-weight*highest, highest-weight*lowest)
	variance := square(weight)*rest.Variance()/rest.Units() + square(standardError) +
		2*weight*max(0, sharedCovariance(items, weight, rest, missed))
	predicted := weight * rest.Mean()
	return bounded(predicted+missed.Mean(), predicted+centre, StudentT(Alpha, df)*math.Sqrt(variance), lowest, highest)
}

// judgeWeight returns the weight, from 0 to 1, that gives the narrowest interval. rest holds the unrated items' scores.
func judgeWeight(rated []Item, rest Sample) float64 {
	if rest.Variance() == 0 {
		return 0
	}
	var people, judge Sample
	pooled := rest
	for _, item := range rated {
		people.Add(item.Person)
		judge.Add(item.Judge)
		pooled.Add(item.Judge)
	}
	n, covariance := float64(len(rated)), 0.0
	for _, item := range rated {
		covariance += (item.Person - people.Mean()) * (item.Judge - judge.Mean()) / (n - 1)
	}
	return clip(covariance/((1+n/float64(rest.N))*pooled.Variance()), 0, 1)
}

// sharedCovariance returns the covariance of the two samples' means. It comes from the clusters that have items in both.
func sharedCovariance(items []Item, weight float64, rest, missed Sample) float64 {
	restMean, missedMean := rest.Mean(), missed.Mean()
	var sum, inRest, inMissed float64
	for i, item := range items {
		if item.Rated {
			inMissed += item.Person - weight*item.Judge - missedMean
		} else {
			inRest += item.Judge - restMean
		}
		if i+1 == len(items) || items[i+1].Cluster != item.Cluster {
			sum, inRest, inMissed = sum+inRest*inMissed, 0, 0
		}
	}
	return sum / float64(rest.N) / float64(missed.N)
}
