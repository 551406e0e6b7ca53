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
//
// Values that are not independent of each other form a cluster, which counts as one observation: their mean,
// weighted by their number. The weights are scaled to add up to Units.
type Sample struct {
	N   int
	Sum float64
	// squares adds up each cluster's size times its squared mean. They are taken about the first value,
	// so that a range far from 0 loses no precision.
	first, squares float64
	// pairs counts the ordered pairs of values that share a cluster.
	pairs float64
	// cluster is the one that the last value went to. It has size values, whose distances from first add up to total.
	cluster     int
	size, total float64
}

// Add takes in a value that is independent of all others.
func (s *Sample) Add(value float64) {
	s.size = 0
	s.AddTo(-1, value)
}

// AddTo takes in a value of a cluster. The values of one cluster must follow each other.
func (s *Sample) AddTo(cluster int, value float64) {
	if s.N == 0 {
		s.first = value
	}
	s.N++
	s.Sum += value
	distance := value - s.first
	if cluster != s.cluster || s.size == 0 {
		s.cluster, s.size, s.total = cluster, 1, distance
		s.squares += distance * distance
		return
	}
	s.squares += square(s.total+distance)/(s.size+1) - square(s.total)/s.size
	s.pairs += 2 * s.size
	s.size, s.total = s.size+1, s.total+distance
}

// Mean returns the mean of a sample that is not empty.
func (s Sample) Mean() float64 { return s.Sum / float64(s.N) }

// Units returns how many independent values the sample is worth: Kish's effective size. That is the number of
// clusters if they are equally large, and less otherwise.
func (s Sample) Units() float64 {
	if s.pairs == 0 {
		return float64(s.N)
	}
	return square(float64(s.N)) / (float64(s.N) + s.pairs)
}

// spread returns the weighted sum of the clusters' squared distances from a point.
func (s Sample) spread(from float64) float64 {
	mean, n := s.Mean(), float64(s.N)
	return max(0, s.squares+n*(square(mean-from)-square(mean-s.first))) * (s.Units() / n)
}

// Variance returns the unbiased variance between clusters, or 0 for fewer than two.
func (s Sample) Variance() float64 {
	if s.Units() <= 1 {
		return 0
	}
	return s.spread(s.Mean()) / (s.Units() - 1)
}

// Interval returns the mean of a non-empty sample whose values lie between lowest and highest, with bounds that
// miss the true mean with probability alpha. The bounds are Student's, on the padded sample.
func (s Sample) Interval(lowest, highest, alpha float64) Interval {
	centre, standardError, df := s.padded(padding, lowest, highest)
	return bounded(s.Mean(), centre, StudentT(alpha, df)*standardError, lowest, highest)
}

// PValue returns the smallest alpha at which Interval excludes 0, for differences that lie within span of 0.
func (s Sample) PValue(span float64) float64 {
	centre, standardError, df := s.padded(padding, -span, span)
	return mathext.RegIncBeta(df/2, 0.5, df/(df+square(centre/standardError)))
}

// padded returns the mean, its standard error and the degrees of freedom with so many values added at each of two points.
func (s Sample) padded(each, lowest, highest float64) (centre, standardError, df float64) {
	n := s.Units() + 2*each
	centre = (s.Sum*(s.Units()/float64(s.N)) + each*(lowest+highest)) / n
	spread := s.spread(centre) + each*(square(lowest-centre)+square(highest-centre))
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

// normal is StudentT for a very large sample.
func normal(alpha float64) float64 { return math.Sqrt2 * math.Erfinv(1-alpha) }

func square(x float64) float64 { return x * x }

func clip(x, lowest, highest float64) float64 { return max(lowest, min(highest, x)) }
