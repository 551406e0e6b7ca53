package llm

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"assay/eval"
)

// embedBatch is how many texts go in one call: the most that DashScope takes, which has the lowest limit.
const embedBatch = 10

// Embed returns a vector for each text, in order and all of one length. It makes as many calls as that takes.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, embedBatch) {
		var found [][]float32
		_, err := c.endpoint.Do(ctx, Call{
			Size: len(strings.Join(batch, "")),
			Try: func(a *Attempt) (err error) {
				found, err = c.embed(a, batch)
				return err
			},
			Probe: func(a *Attempt) error {
				_, err := c.embed(a, []string{"Hello"})
				return err
			},
		})
		if err != nil {
			return nil, err
		}
		vectors = append(vectors, found...)
	}
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) != len(vectors[0]) }) {
		return nil, fmt.Errorf("%s gave vectors of different lengths. %s", c.endpoint.subject, fixEmbedding)
	}
	return vectors, nil
}

const fixEmbedding = "Check that it is an embedding model."

func (c *Client) embed(a *Attempt, texts []string) ([][]float32, error) {
	params := eval.Params{}
	if dimensions := c.params["dimensions"]; dimensions != nil {
		params["dimensions"] = dimensions
	}
	api, t := c.open(a, params)
	response, err := api.CreateEmbeddings(a.ctx, openai.EmbeddingRequest{Input: texts, Model: openai.EmbeddingModel(c.model)})
	if err != nil {
		return nil, t.explain(err)
	}
	a.Bill(int64(max(response.Usage.PromptTokens, response.Usage.TotalTokens)), 0)
	// The sort is stable because Gemini leaves the indexes out.
	slices.SortStableFunc(response.Data, func(a, b openai.Embedding) int { return a.Index - b.Index })
	var vectors [][]float32
	for _, item := range response.Data {
		if len(item.Embedding) > 0 {
			vectors = append(vectors, item.Embedding)
		}
	}
	if len(vectors) != len(texts) {
		return nil, Unusable(fmt.Sprintf("gave %d vectors for %d texts", len(vectors), len(texts)), "", fixEmbedding)
	}
	return vectors, nil
}
