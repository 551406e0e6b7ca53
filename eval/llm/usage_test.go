package llm

import (
	"math"
	"strings"
	"testing"

	"assay/eval"
)

func TestCachedInputTokensHaveTheirOwnPrice(t *testing.T) {
	for name, cached := range map[string]string{
		"OpenAI":   `"prompt_tokens_details":{"cached_tokens":800}`,
		"DeepSeek": `"prompt_cache_hit_tokens":800`,
		"Moonshot": `"cached_tokens":800`,
	} {
		for price, want := range map[*float64]float64{nil: 2.8, new(200.0): 1.36, new(0.0): 1.2} {
			inBubble(t, func(b *bubble) {
				b.model.InputPrice, b.model.CachedInputPrice, b.model.OutputPrice = new(2000.0), price, new(8000.0)
				b.always(response{Body: `{"usage":{"prompt_tokens":1000,"completion_tokens":100,` + cached + "}," + hiReply[1:]})
				if reply, err := b.ask(&Caller{}, hello(0)); math.Abs(reply.Usage.Cost-want) > 1e-9 || reply.Usage.Tokens() != 1100 {
					b.Errorf("%s: got %+v, %v; want a cost of %v", name, reply.Usage, err, want)
				}
			})
		}
	}
}

func TestACallWithoutCountsIsEstimatedButNotCounted(t *testing.T) {
	prompt := strings.Repeat("word", 100)
	thought := events(`{"choices":[{"delta":{"reasoning_content":"a"}}]}`)
	for name, c := range map[string]struct {
		first   response
		request Request
		output  int64
	}{
		"no usage":           {response{Text: strings.Repeat("word", 50), NoUsage: true}, Request{}, 50},
		"a cut stream":       {response{Body: strings.Repeat(thought, 900)}, Request{Stream: true}, 900},
		"a cut document":     {response{Body: `{"choices":"` + strings.Repeat("word", 47)}, Request{}, 50},
		"a time-out":         {response{Hang: true}, Request{}, 9000},
		"a limited time-out": {response{Hang: true}, Request{Params: eval.Params{"max_tokens": 70}}, 70},
	} {
		inBubble(t, func(b *bubble) {
			b.model.InputPrice, b.model.OutputPrice = new(0.0), new(1e6)
			b.inTurn(c.first, response{Status: 401})
			c.request.User = prompt
			reply, _ := b.ask(&Caller{}, c.request)
			want := eval.Usage{Calls: 1, Uncounted: 1, Unpriced: 1, EstimatedTokens: 100 + c.output, EstimatedCost: float64(c.output)}
			if reply.Usage != want || reply.Usage.TokensText() != "unknown" || reply.Usage.CostText() != "unknown" {
				b.Errorf("%s: got %+v, want %+v", name, reply.Usage, want)
			}
		})
	}
}
