package call_test

import (
	"math"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

func TestCachedInputTokensHaveTheirOwnPrice(t *testing.T) {
	for name, cached := range map[string]string{
		"OpenAI":   `"prompt_tokens_details":{"cached_tokens":800}`,
		"DeepSeek": `"prompt_cache_hit_tokens":800`,
		"Moonshot": `"cached_tokens":800`,
	} {
		for price, want := range map[*float64]float64{nil: 2.8, new(200.0): 1.36, new(0.0): 1.2} {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Model.InputPrice, b.Model.CachedInputPrice, b.Model.OutputPrice = new(2000.0), price, new(8000.0)
				b.Always(response{Body: `{"usage":{"prompt_tokens":1000,"completion_tokens":100,` + cached + "}," + calltest.HiReply[1:]})
				if reply, err := b.Ask(&call.Caller{}, calltest.Hello(0)); math.Abs(reply.Usage.Cost-want) > 1e-9 || reply.Usage.Tokens() != 1100 {
					b.Errorf("%s: got %+v, %v; want a cost of %v", name, reply.Usage, err, want)
				}
			})
		}
	}
}

func TestACallWithoutCountsIsEstimatedButNotCounted(t *testing.T) {
	prompt := strings.Repeat("word", 100)
	thought := calltest.Events(`{"choices":[{"delta":{"reasoning_content":"a"}}]}`)
	for name, c := range map[string]struct {
		first   response
		request llm.Request
		output  int64
	}{
		"no usage":           {response{Text: strings.Repeat("word", 50), NoUsage: true}, llm.Request{}, 50},
		"a cut stream":       {response{Body: strings.Repeat(thought, 900)}, llm.Request{Stream: true}, 900},
		"a cut document":     {response{Body: `{"choices":"` + strings.Repeat("word", 47)}, llm.Request{}, 50},
		"a time-out":         {response{Hang: true}, llm.Request{}, 9000},
		"a limited time-out": {response{Hang: true}, llm.Request{Params: eval.Params{"max_tokens": 70}}, 70},
	} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Model.InputPrice, b.Model.OutputPrice = new(0.0), new(1e6)
			b.InTurn(c.first, response{Status: 401})
			c.request.User = prompt
			reply, _ := b.Ask(&call.Caller{}, c.request)
			want := eval.Usage{Calls: 1, Uncounted: 1, Unpriced: 1, EstimatedTokens: 100 + c.output, EstimatedCost: float64(c.output)}
			if reply.Usage != want || reply.Usage.TokensText().String() != "unknown" || reply.Usage.CostText().String() != "unknown" {
				b.Errorf("%s: got %+v, want %+v", name, reply.Usage, want)
			}
		})
	}
}
