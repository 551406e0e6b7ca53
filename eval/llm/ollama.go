package llm

import (
	"context"
	"fmt"
	"strings"

	"assay/eval"
)

// Ollama cuts a prompt that is longer than its context, and answers as if it had read it all. Older versions cut it
// to the context's length, and newer ones to just over half of that. Only the count of prompt tokens shows it.

// ollamaFingerprint marks each of Ollama's replies.
const ollamaFingerprint = "fp_ollama"

// checkWholePrompt returns the row's error if Ollama read only part of a prompt, in which it counted tokens.
// Where that is in doubt it sends the prompt again with words added: a count that does not grow is a cut.
func (c *Client) checkWholePrompt(ctx context.Context, request Request, tokens int64) (eval.Usage, error) {
	prompt := request.System + " " + request.User
	if !mayBeCut(prompt, tokens) {
		return eval.Usage{}, nil
	}
	cut := fmt.Errorf("%s read only %d tokens of a longer prompt. "+
		"Raise Ollama's context length (OLLAMA_CONTEXT_LENGTH), or shorten the prompt.", c.endpoint.subject, tokens)
	if int64(len(strings.Fields(prompt))) > tokens {
		return eval.Usage{}, cut
	}
	request.User += "\n\nThese words test the length."
	request.Params = withOneTokenLimit(request.Params).With(eval.Params{keyMaxTokens: 1})
	longer, usage, err := c.call(ctx, request)
	if err == nil && longer.input == tokens {
		err = cut
	}
	return usage, err
}

// mayBeCut reports whether a count of tokens is few for a prompt, or lies just where a cut would leave it.
// Contexts come in round sizes, and a cut keeps a few tokens more than half.
func mayBeCut(prompt string, tokens int64) bool {
	const smallestCut, usualBytesPerToken, slack = 64, 6, 16
	near := func(round int64) bool { return (tokens+1)%round <= slack }
	return tokens >= smallestCut && (int64(len(prompt)) > usualBytesPerToken*tokens || near(500) || near(512))
}
