package llm

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"strings"
	"sync/atomic"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// Ollama cuts a prompt that is longer than its context, and answers as if it had read it all. Older versions cut it
// to the context's length, and newer ones to just over half of that. Only the count of prompt tokens shows it:
// every prompt that one server cuts has the same count.

// ollamaFingerprint marks each of Ollama's replies.
const ollamaFingerprint = "fp_ollama"

// errRefusedAsTooLong says that the server turns a long prompt down, and so does not cut one.
var errRefusedAsTooLong = errors.New("prompt refused as too long")

// cutCheck is what a client has learned from checking prompts.
type cutCheck struct {
	// wholePrompts counts the checks that found nothing wrong.
	wholePrompts atomic.Uint64
	measured     atomic.Pointer[cutLength]
}

// cutLength holds the least and the most tokens that a prompt can have once the server has cut it.
type cutLength struct {
	least, most int64
	// outages is the client's count of them at the time. A server that has been down may have another context.
	outages int64
}

// checkWholePrompt returns the row's error if Ollama read only part of a prompt, in which it counted tokens.
// Where that is in doubt it sends the prompt again with a few words added: a count that does not grow is a cut.
func (c *Client) checkWholePrompt(ctx context.Context, request Request, tokens int64) (eval.Usage, error) {
	if !c.mayBeCut(request, tokens) {
		return eval.Usage{}, nil
	}
	const fewWords = 4
	longer, usage, err := c.countPadded(ctx, request, fewWords)
	switch {
	case errors.Is(err, errRefusedAsTooLong):
	case err != nil:
		return usage, err
	case longer == tokens:
		return usage, text.Errorf("%s read only %d tokens of a longer prompt. "+
			"Raise Ollama's context length (OLLAMA_CONTEXT_LENGTH), or shorten the prompt.", c.endpoint.Subject(), tokens)
	}
	// In some sets every row is in doubt. One measurement spares the rest their checks, but it is a long prompt,
	// so it is made only at the 4th needless check, the 8th, the 16th and so on.
	if n := c.cuts.wholePrompts.Add(1); n >= 4 && bits.OnesCount64(n) == 1 {
		usage.Add(c.measureCut(ctx, request, tokens))
	}
	return usage, nil
}

// mayBeCut reports whether a count of tokens is one that a cut could have left.
func (c *Client) mayBeCut(request Request, tokens int64) bool {
	if known := c.cuts.measured.Load(); known != nil && known.outages == c.Outages() {
		if tokens < known.least || tokens > known.most {
			return false
		}
		if known.least == known.most {
			return true
		}
	}
	// Contexts come in round sizes, and a cut keeps a few tokens more than half. With a context of any other size,
	// what shows is that the tokens are few for the text.
	const smallestCut, usualBytesPerToken, slack = 64, 6, 16
	near := func(round int64) bool { return (tokens+1)%round <= slack }
	user := request.wholeUser()
	few := int64(len(request.System)+len(user)) > usualBytesPerToken*tokens ||
		int64(len(strings.Fields(request.System))+len(strings.Fields(user))) > tokens
	return tokens >= smallestCut && (few || near(500) || near(512))
}

// measureCut learns where the server cuts, from a whole prompt of so many tokens padded to three times its length.
// If that call fails, rows are still checked one by one.
func (c *Client) measureCut(ctx context.Context, request Request, tokens int64) eval.Usage {
	length := cutLength{most: math.MaxInt64, outages: c.Outages()}
	padded, usage, err := c.countPadded(ctx, request, 2*int(tokens))
	switch {
	case errors.Is(err, errRefusedAsTooLong):
		length.least = math.MaxInt64
	case err != nil, padded == 0:
		return usage
	case padded < 2*tokens:
		length.least, length.most = padded, padded
	default:
		// The context holds at least this many tokens, and a cut leaves at least half of the context.
		length.least = padded / 2
	}
	c.cuts.measured.Store(&length)
	return usage
}

// countPadded returns the tokens that the server counts in a request with words added. It asks for one token of reply.
func (c *Client) countPadded(ctx context.Context, request Request, words int) (int64, eval.Usage, error) {
	request.User += "\n" + strings.Repeat(" a", words)
	request.Params = withOneTokenLimit(request.Params).With(eval.Params{keyMaxTokens: 1})
	var tokens int64
	var tooLong bool
	var own adjustments
	usage, err := c.endpoint.Do(ctx, call.Call{
		Size: request.size(),
		Try: func(a *call.Attempt) error {
			done, err := c.chat(a, request, &own)
			f := call.FailureIn(err)
			tokens, tooLong = done.input, f != nil && f.Reason() == call.TooLong
			if tokens > 0 {
				return nil // only the count matters, however the reply ended
			}
			return err
		},
		Probe:    c.probe(request),
		Untraced: true, // a trial shows only the prompts that were answered
	})
	if tooLong {
		err = errRefusedAsTooLong
	}
	return tokens, usage, err
}
