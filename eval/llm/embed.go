package llm

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// embedBatchSize is how many texts go in one call: the most that DashScope takes, which has the lowest limit.
const embedBatchSize = 10

// RefusedText is the error for a text that a server will not embed, whole or in parts.
type RefusedText struct {
	error
	// filtered says that a content filter refused it.
	filtered bool
}

// Words returns what users are told.
func (r RefusedText) Words() text.Message { return text.Of(r.error) }

// Embed returns a vector for each text, in order and all of one length. It makes as many calls as that takes.
// A text that is too long for the model is embedded in parts. With an error, Embed returns the vectors of the texts
// before the one that failed.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return c.EmbedPrefixed(ctx, "", texts)
}

// EmbedPrefixed is Embed for a model that wants a prefix before each text, and so before each part of one.
func (c *Client) EmbedPrefixed(ctx context.Context, prefix string, texts []string) ([][]float32, error) {
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, embedBatchSize) {
		var found [][]float32
		var err error
		if len(batch) > 1 {
			found, err = c.embedBatch(ctx, prefix, batch)
		}
		if _, refused := errors.AsType[RefusedText](err); refused || len(batch) == 1 {
			found, err = c.embedApart(ctx, prefix, batch)
		}
		vectors = append(vectors, found...)
		if err := c.checkLengths(vectors); err != nil {
			return nil, err
		}
		if err != nil {
			return vectors, err
		}
	}
	return vectors, nil
}

// embedBatch makes one call. Its error is a RefusedText if the server may object to one of the texts.
func (c *Client) embedBatch(ctx context.Context, prefix string, texts []string) (vectors [][]float32, err error) {
	inputs := make([]string, len(texts))
	for i, text := range texts {
		inputs[i] = prefix + text
	}
	var last *call.Failure
	_, err = c.endpoint.Do(ctx, call.Call{
		Size: len(strings.Join(inputs, "")),
		Try: func(a *call.Attempt) (err error) {
			vectors, err = c.embed(a, inputs)
			// A server may crash on one text. If that lasts, the probe tells whether it takes others.
			if last = call.FailureIn(err); last != nil && crashed(last) {
				last.ProbeFirst()
			}
			return err
		},
		Probe: func(a *call.Attempt) error {
			_, err := c.embed(a, []string{prefix + "Hello"})
			return err
		},
	})
	if last != nil && mayBeAboutText(last) && !eval.Halts(err) && call.Interrupted(ctx) == nil {
		return nil, RefusedText{err, last.Reason() == call.Filtered}
	}
	return vectors, err
}

// crashed reports whether the server itself, rather than a proxy before it, failed for no cause that Assay knows.
func crashed(f *call.Failure) bool {
	return f.Reason() == call.ServerFault && f.Status == http.StatusInternalServerError
}

// mayBeAboutText reports whether the server might take a request with other texts.
func mayBeAboutText(f *call.Failure) bool {
	return crashed(f) || f.Status != 0 && f.Reason() != call.ServerFault && f.Reason() != call.Unrelated
}

var fixEmbedding = text.New("Check that it is an embedding model.")

func (c *Client) checkLengths(vectors [][]float32) error {
	if slices.ContainsFunc(vectors, func(vector []float32) bool { return len(vector) != len(vectors[0]) }) {
		return text.Sentences(text.New("%s gave vectors of different lengths.", c.endpoint.Subject()), fixEmbedding).Err()
	}
	return nil
}

func (c *Client) embed(a *call.Attempt, texts []string) ([][]float32, error) {
	request := openai.EmbeddingRequest{Input: texts, Model: openai.EmbeddingModel(c.model)}
	params := c.params.ForEmbedding()
	// The library decodes the reply by the format that its own request names.
	if format, ok := params["encoding_format"].(string); ok {
		request.EncodingFormat = openai.EmbeddingEncodingFormat(format)
		delete(params, "encoding_format")
	}
	request.ExtraBody = params
	api, t := c.open(a, nil)
	response, err := api.CreateEmbeddings(a.Context(), request)
	if err != nil {
		return nil, t.explain(err)
	}
	a.Bill(int64(max(response.Usage.PromptTokens, response.Usage.TotalTokens)), 0, 0)
	// The sort is stable because Gemini leaves the indexes out.
	slices.SortStableFunc(response.Data, func(a, b openai.Embedding) int { return a.Index - b.Index })
	var vectors [][]float32
	for _, item := range response.Data {
		if len(item.Embedding) > 0 {
			vectors = append(vectors, item.Embedding)
		}
	}
	if len(vectors) != len(texts) {
		return nil, call.Unusable(call.NewCause("%s gave %d vectors for %d texts", len(vectors), len(texts)), "", fixEmbedding)
	}
	return vectors, nil
}
