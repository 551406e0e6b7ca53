package stats

import "math"

// LogFisher returns the logarithm of the p-value of Fisher's exact test, one-sided: the chance that a group of size
// items would hold at least so many hits, if they fell at random among it and the others. The logarithm keeps very
// small chances apart. It is 0 for a group that has no more than its share.
func LogFisher(hits, size, otherHits, others int) float64 {
	if hits*others <= otherHits*size {
		return 0
	}
	allHits := hits + otherHits
	first := logChoose(size, hits) + logChoose(others, otherHits) - logChoose(size+others, allHits)
	// Each further term of the tail follows from the one before, and is smaller.
	sum, term := 1.0, 1.0
	for k := hits; k < min(size, allHits) && term > 1e-12; k++ {
		term *= float64(size-k) * float64(allHits-k) / (float64(k+1) * float64(others-allHits+k+1))
		sum += term
	}
	return first + math.Log(sum)
}

func logChoose(n, k int) float64 {
	whole, _ := math.Lgamma(float64(n + 1))
	chosen, _ := math.Lgamma(float64(k + 1))
	left, _ := math.Lgamma(float64(n - k + 1))
	return whole - chosen - left
}
