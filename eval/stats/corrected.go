package stats

import (
	"math"
	"slices"
)

// Pair is a person's and a judge's score for one item.
type Pair struct{ Person, Judge float64 }

// Corrected estimates the mean that people would give every item, by PPI++ (Angelopoulos, Duchi and Zrnic, 2023).
// pairs are a random, non-empty draw of the items, and rest holds the judge's scores for all the others.
// The judge weighs in as far as it predicts the people, so a poor one costs precision, never correctness.
func Corrected(pairs []Pair, rest Sample, lowest, highest float64) Interval {
	// Two imaginary disagreements keep a sample with few real ones from looking more certain than it is.
	padded := append(slices.Clip(pairs), Pair{lowest, highest}, Pair{highest, lowest})
	weight := judgeWeight(padded, rest)
	if weight == 0 {
		return residuals(pairs, 0).Interval(lowest, highest, Alpha)
	}
	predicted, missed := weight*rest.Mean(), residuals(padded, weight)
	variance := square(weight)*rest.Variance()/float64(rest.N) + missed.Variance()/float64(missed.N)
	margin := StudentT(Alpha, float64(missed.N-1)) * math.Sqrt(variance)
	return bounded(predicted+residuals(pairs, weight).Mean(), predicted+missed.Mean(), margin, lowest, highest)
}

// judgeWeight returns the weight, from 0 to 1, that gives the narrowest interval.
func judgeWeight(pairs []Pair, rest Sample) float64 {
	if rest.Variance() == 0 {
		return 0
	}
	var people, judge Sample
	pooled := rest
	for _, pair := range pairs {
		people.Add(pair.Person)
		judge.Add(pair.Judge)
		pooled.Add(pair.Judge)
	}
	n, covariance := float64(len(pairs)), 0.0
	for _, pair := range pairs {
		covariance += (pair.Person - people.Mean()) * (pair.Judge - judge.Mean()) / (n - 1)
	}
	return clip(covariance/((1+n/float64(rest.N))*pooled.Variance()), 0, 1)
}

func residuals(pairs []Pair, weight float64) Sample {
	var sample Sample
	for _, pair := range pairs {
		sample.Add(pair.Person - weight*pair.Judge)
	}
	return sample
}
