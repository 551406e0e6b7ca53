package knowledge

import (
	"cmp"
	"maps"
	"slices"
)

// FusionDepth is how far down each ranking is worth reading before they are fused.
const FusionDepth = 50

// fusionDamping is the customary constant of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009).
const fusionDamping = 60

// Fuse merges rankings of passages, given by position, into one: each counts the reciprocal of its rank in each.
// Of two that tie, the earlier passage comes first.
func Fuse(rankings ...[]int) []int {
	scores := map[int]float64{}
	for _, ranking := range rankings {
		for rank, position := range ranking {
			scores[position] += 1 / float64(fusionDamping+rank+1)
		}
	}
	return slices.SortedFunc(maps.Keys(scores), func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}
