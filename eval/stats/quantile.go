package stats

import (
	"math/rand/v2"
	"slices"
)

// Quantile returns the q-th quantile of values, interpolating as a spreadsheet's PERCENTILE does.
// It reorders values, which must not be empty, and takes linear time.
func Quantile(values []float32, q float64) float64 {
	place := q * float64(len(values)-1)
	k := int(place)
	settle(values, k)
	below := float64(values[k])
	if k+1 == len(values) {
		return below
	}
	return below + (place-float64(k))*(float64(slices.Min(values[k+1:]))-below)
}

// settle moves the k-th smallest value to index k, with none smaller after it.
func settle(values []float32, k int) {
	for left, right := 0, len(values)-1; left < right; {
		pivot, i, j := values[left+rand.IntN(right-left+1)], left, right
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			left = i
		}
		if k < i {
			right = j
		}
	}
}
