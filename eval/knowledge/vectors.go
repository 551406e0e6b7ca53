package knowledge

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/blas/blas32"
)

// Vectors holds the embedding of each passage by its position. Each has been normalized.
type Vectors [][]float32

// Normalize scales an embedding to length 1, so that products of two are their cosine.
func Normalize(vector []float32) {
	if length := blas32.Nrm2(strided(vector)); length > 0 {
		blas32.Scal(1/length, strided(vector))
	}
}

// sameCosine is the least cosine between two embeddings of one text by one model. Rounding and batching move an
// embedding by far less.
const sameCosine = 0.98

// SameEmbedding reports whether two vectors can be one model's embeddings of one text.
func SameEmbedding(a, b []float32) bool {
	if len(a) != len(b) {
		return false
	}
	lengths := blas32.Nrm2(strided(a)) * blas32.Nrm2(strided(b))
	return slices.Equal(a, b) || lengths > 0 && blas32.Dot(strided(a), strided(b)) >= sameCosine*lengths
}

// Fit reports whether every vector has the size of query, as Nearest requires.
func (v Vectors) Fit(query []float32) bool {
	return !slices.ContainsFunc(v, func(vector []float32) bool { return len(vector) != len(query) })
}

// Nearest returns the positions of the k passages nearest to query, nearest first.
// Of two that tie, the earlier comes first.
func (v Vectors) Nearest(query []float32, k int) []int {
	cosines := make([]float32, len(v))
	best := make([]int, 0, k+1)
	for position, vector := range v {
		cosine := blas32.Dot(strided(vector), strided(query))
		cosines[position] = cosine
		if rank := sort.Search(len(best), func(i int) bool { return cosines[best[i]] < cosine }); rank < k {
			best = slices.Insert(best, rank, position)
			best = best[:min(len(best), k)]
		}
	}
	return best
}

func strided(vector []float32) blas32.Vector {
	return blas32.Vector{N: len(vector), Inc: 1, Data: vector}
}
