// Package stats holds the statistics behind Assay's reports: intervals for bounded scores, agreement between raters,
// and a judge's mean corrected by people. It knows nothing of tasks.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Alpha is the share of intervals that may miss the truth: ours are 95% intervals.
const Alpha = 0.05

// padding is how many imaginary values an interval adds at each end of the range. Without them, a small sample
// that happens to hold no rare value gets an interval of no width.
const padding = 1.5

// Interval is an estimate with its bounds.
type Interval struct{ Value, Low, High float64 }

// Sample accumulates values in constant memory. Its zero value is empty.
type Sample struct {
	N   int
	Sum float64
	// Squares are taken about the first value, so that a range far from 0 loses no precision.
	first, squares float64
}

// Add takes in one value.
func (s *Sample) Add(value float64) {
	if s.N == 0 {
		s.first = value
	}
	s.N++
	s.Sum += value
	s.squares += (value - s.first) * (value - s.first)
}

// Mean returns the mean of a sample that is not empty.
func (s Sample) Mean() float64 { return s.Sum / float64(s.N) }

// spread returns the sum of squared distances from a point.
func (s Sample) spread(from float64) float64 {
	mean := s.Mean()
	return max(0, s.squares+float64(s.N)*(square(mean-from)-square(mean-s.first)))
}

// Variance returns the unbiased variance, or 0 for fewer than two values.
func (s Sample) Variance() float64 {
	if s.N < 2 {
		return 0
	}
	return s.spread(s.Mean()) / float64(s.N-1)
}

// Interval returns the mean of a non-empty sample whose values lie between lowest and highest, with bounds that
// miss the true mean with probability alpha. The bounds are Student's, on the padded sample.
func (s Sample) Interval(lowest, highest, alpha float64) Interval {
	centre, standardError, df := s.padded(lowest, highest)
	return bounded(s.Mean(), centre, StudentT(alpha, df)*standardError, lowest, highest)
}

// PValue returns the smallest alpha at which Interval excludes 0, for differences that lie within span of 0.
func (s Sample) PValue(span float64) float64 {
	centre, standardError, df := s.padded(-span, span)
	return mathext.RegIncBeta(df/2, 0.5, df/(df+square(centre/standardError)))
}

// padded returns the mean, its standard error and the degrees of freedom once the padding is added.
func (s Sample) padded(lowest, highest float64) (centre, standardError, df float64) {
	n := float64(s.N) + 2*padding
	centre = (s.Sum + padding*(lowest+highest)) / n
	spread := s.spread(centre) + padding*(square(lowest-centre)+square(highest-centre))
	return centre, math.Sqrt(spread / (n - 1) / n), n - 1
}

// bounded keeps an interval inside the range and around its estimate.
func bounded(value, centre, margin, lowest, highest float64) Interval {
	value = clip(value, lowest, highest)
	return Interval{value, clip(centre-margin, lowest, value), clip(centre+margin, value, highest)}
}

// StudentT returns the value that Student's t with df degrees of freedom exceeds, either way, with probability alpha.
func StudentT(alpha, df float64) float64 {
	x := mathext.InvRegIncBeta(0.5, df/2, 1-alpha)
	return math.Sqrt(df * x / (1 - x))
}

func square(x float64) float64 { return x * x }

func clip(x, lowest, highest float64) float64 { return max(lowest, min(highest, x)) }
