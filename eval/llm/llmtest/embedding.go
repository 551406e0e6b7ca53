package llmtest

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
)

// Dimensions is the length of an Embedding.
const Dimensions = 64

// Embedding returns the provider's unit vector for a text. Texts that share words are close to each other.
func Embedding(text string) []float32 {
	vector := make([]float32, Dimensions)
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	if len(words) == 0 {
		words = []string{text}
	}
	for _, word := range words {
		vector[xxhash.Sum64String(word)%Dimensions]++
	}
	var squares float64
	for _, x := range vector {
		squares += float64(x * x)
	}
	for i := range vector {
		vector[i] /= float32(math.Sqrt(squares))
	}
	return vector
}

func writeEmbeddings(w io.Writer, call Call, r Response) {
	vectors := r.Vectors
	if vectors == nil {
		for _, text := range call.Input {
			vectors = append(vectors, Embedding(text))
		}
	}
	data := make([]map[string]any, len(vectors))
	for i, vector := range vectors {
		data[i] = map[string]any{"object": "embedding", "index": i, "embedding": vector}
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"object": "list", "data": data, "usage": json.RawMessage(usage(call, r))})
}
