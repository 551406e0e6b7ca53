package llm

import (
	"context"
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shortestSplit is the size, in bytes, under which a text cannot have been refused for its length.
const shortestSplit = 128

// embedApart embeds the texts of a batch one by one, so that the one which the server refuses can be found.
func (c *Client) embedApart(ctx context.Context, prefix string, texts []string) (vectors [][]float32, err error) {
	for _, text := range texts {
		vector, err := c.embedInParts(ctx, prefix, text)
		if err != nil {
			return vectors, err
		}
		vectors = append(vectors, vector)
	}
	return vectors, nil
}

// embedInParts embeds one text. If the server refuses it, the vector is the mean of its two halves' vectors.
// Servers have many ways to say "too long", so the evidence for that is that they take the halves.
func (c *Client) embedInParts(ctx context.Context, prefix, text string) ([]float32, error) {
	vectors, err := c.embedBatch(ctx, prefix, []string{text})
	if err == nil {
		return vectors[0], nil
	}
	if refused, ok := errors.AsType[RefusedText](err); !ok || refused.filtered || len(text) < shortestSplit {
		return nil, err
	}
	middle := breakNear(text, len(text)/2)
	halves, err := c.embedApart(ctx, prefix, []string{text[:middle], text[middle:]})
	if err == nil {
		err = c.checkLengths(halves)
	}
	if err != nil {
		return nil, err
	}
	mean := make([]float32, len(halves[0]))
	addDirection(mean, halves[0], float64(middle)/float64(len(text)))
	addDirection(mean, halves[1], 1-float64(middle)/float64(len(text)))
	return mean, nil
}

// breakNear returns the start of a character at or shortly before offset: a space, if there is one.
func breakNear(text string, offset int) int {
	for offset > 1 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	if space := strings.LastIndexFunc(text[:offset], unicode.IsSpace); space > offset*3/4 {
		return space
	}
	return offset
}

// addDirection adds vector to sum, scaled to the given length.
func addDirection(sum, vector []float32, length float64) {
	var squares float64
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return
	}
	scale := float32(length / math.Sqrt(squares))
	for i, x := range vector {
		sum[i] += scale * x
	}
}
