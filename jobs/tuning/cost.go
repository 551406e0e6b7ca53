package tuning

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// Cost is what a request would spend, apart from calls that have to be made again.
type Cost struct {
	Calls int `json:"calls"`
	// Tokens and Cost are estimates. Cost is nil for a model without prices.
	Tokens int      `json:"tokens"`
	Cost   *float64 `json:"cost"`
}

// Words gives the cost in a line.
func (c Cost) Words() text.Message {
	switch {
	case c.Calls == 0:
		return text.New("No calls: the replies are already stored.")
	case c.Cost == nil:
		return text.Plural(c.Calls, "%d call, about %d tokens. The model has no prices.",
			"%d calls, about %d tokens. The model has no prices.", text.Count(c.Tokens))
	}
	return text.Plural(c.Calls, "%d call, about %d tokens, costing about %s.", "%d calls, about %d tokens, costing about %s.",
		text.Count(c.Tokens), eval.FormatCost(*c.Cost))
}

const (
	// addedTokens is about what Assay adds to a prompt, and replyTokens the length of a verdict where none was counted.
	addedTokens, replyTokens = 80, 100
	// sampledOutputs is how many outputs are read to find the usual length of a call.
	sampledOutputs = 20
)

// Cost estimates what a request would spend. It calls nothing.
func (s *Session) Cost(ctx context.Context, request Request) (Cost, error) {
	try, err := s.prepare(ctx, request)
	if err != nil || try.Status != eval.Running {
		return Cost{}, err
	}
	model := try.Frozen.Models[try.CalledModel()]
	if try.Kind == eval.TryProposal {
		if slices.ContainsFunc(s.tries, func(t eval.JudgeTry) bool { return t.Fingerprint == try.Fingerprint && t.Proposed != "" }) {
			return Cost{}, nil
		}
		return NewCost(model, 1, len(try.Request)/eval.BytesPerToken+3*addedTokens, len(try.Scorer.Prompt)/eval.BytesPerToken+replyTokens), nil
	}
	verdicts, err := s.verdicts(ctx, try)
	left := slices.DeleteFunc(try.Outputs, func(key eval.OutputKey) bool { return verdicts[key].Settled() && verdicts[key].Error.IsZero() })
	if err != nil || len(left) == 0 {
		return Cost{}, err
	}
	input, output, err := s.tokensPerCall(ctx, try.Scorer.Prompt, left)
	return NewCost(model, len(left)*s.subject.callsPerOutput(s.Judge), input, output), err
}

// NewCost prices calls that each take and give so many tokens.
func NewCost(model eval.Model, calls, input, output int) Cost {
	c := Cost{Calls: calls, Tokens: calls * (input + output)}
	if model.Priced() {
		c.Cost = new(float64(calls) * model.Cost(int64(input), int64(output)))
	}
	return c
}

// tokensPerCall goes by the length of the prompt as the outputs fill it, and otherwise by the task's own judges' calls.
func (s *Session) tokensPerCall(ctx context.Context, prompt string, outputs []eval.OutputKey) (input, output int, err error) {
	spending, err := s.results.Spending(ctx)
	if err != nil {
		return 0, 0, err
	}
	var spent eval.Usage
	for _, variant := range spending {
		spent.Add(variant.Judge)
	}
	output = replyTokens
	if counted := spent.Calls - spent.Uncounted; counted > 0 {
		if input, output = int(spent.InputTokens/counted), int(spent.OutputTokens/counted); prompt == "" {
			return input, output, nil
		}
	}
	bytes, sampled := 0, min(len(outputs), sampledOutputs)
	for i := range sampled {
		key := outputs[i*len(outputs)/sampled]
		line, err := s.results.LineAt(ctx, key.Position, key.Repeat)
		if err != nil {
			return 0, 0, err
		}
		if prompt == "" {
			bytes += line.Size()
			continue
		}
		scope := eval.Scope{Header: line.Row.Header, Output: true, Passages: true, Pair: true, ToolCalls: true}
		bytes += len(score.Preview(prompt, scope, s.subject.asCase(line, key.Variant)))
	}
	return bytes/sampled/eval.BytesPerToken + addedTokens, output, nil
}
