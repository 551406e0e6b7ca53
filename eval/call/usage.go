package call

import (
	"cmp"
	"context"
	"errors"

	"assay/eval"
)

// bill is what an attempt used.
type bill struct {
	// billed says that the server took the call, so that it was probably paid for.
	billed bool
	// These are the server's counts. cached is the part of input that it had in its prompt cache.
	input, cached, output int64
	// written is an estimate of the output tokens, where more is known than the size of the text that was kept.
	written int64
}

// prices are for a million tokens.
type prices struct{ input, cached, output float64 }

// pricesOf returns nil for a model without prices.
func pricesOf(model eval.Model) *prices {
	if !model.Priced() {
		return nil
	}
	return &prices{*model.InputPrice, *cmp.Or(model.CachedInputPrice, model.InputPrice), *model.OutputPrice}
}

func (p *prices) cost(input, cached, output int64) float64 {
	return (float64(input-cached)*p.input + float64(cached)*p.cached + float64(output)*p.output) / 1e6
}

// Bill records the tokens that the server counted, of which cached are a part of input. Without it, or with no input
// tokens, they are estimated.
func (a *Attempt) Bill(input, cached, output int64) {
	a.input, a.cached, a.output = input, cached, max(output, 0)
}

// NotBilled says that the reply, whatever its status, did not come from anything that charges for calls.
func (a *Attempt) NotBilled() { a.billed = false }

// Wrote says that the model wrote at least so many tokens. It serves the estimate, if the server gives no counts.
func (a *Attempt) Wrote(tokens int64) { a.written = max(a.written, tokens) }

func (a *Attempt) usage() eval.Usage {
	switch {
	case a.input > 0:
	case a.billed:
		return a.estimate()
	default:
		return eval.Usage{}
	}
	usage := eval.Usage{Calls: 1, InputTokens: a.input, OutputTokens: a.output, Unpriced: 1}
	if prices := a.call.prices; prices != nil {
		usage.Cost, usage.Unpriced = prices.cost(a.input, min(max(a.cached, 0), a.input), a.output), 0
	}
	return usage
}

// estimate returns the usage of a call that the server took but gave no counts for.
func (a *Attempt) estimate() eval.Usage {
	tokens := func(size int) int64 { return int64(size+eval.BytesPerToken-1) / eval.BytesPerToken }
	input, output := tokens(a.call.size), max(tokens(a.kept), a.written)
	usage := eval.Usage{Calls: 1, Uncounted: 1, Unpriced: 1, EstimatedTokens: input + output}
	if prices := a.call.prices; prices != nil {
		usage.EstimatedCost = prices.cost(input, 0, output)
	}
	return usage
}

// WroteUnseen is Wrote for a call that was not streamed, and failed after received bytes of its reply. A model that
// ran out of time was writing all the while, up to its tokenLimit.
func (a *Attempt) WroteUnseen(received int, tokenLimit int64) {
	const tokensPerSecond = 30
	tokens := int64(received / eval.BytesPerToken)
	if errors.Is(context.Cause(a.ctx), errDeadline) {
		tokens = max(tokens, int64(a.timeLimit().Seconds()*tokensPerSecond))
	}
	a.Wrote(min(tokens, tokenLimit))
}
