package llm

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/llm/llmtest"
)

func events(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }

const (
	hiChunk   = `{"choices":[{"delta":{"content":"Hi"}}]}`
	stopChunk = `{"choices":[{"delta":{},"finish_reason":"stop"}]}`
	hiReply   = `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`
)

func TestReadsEveryShapeOfReply(t *testing.T) {
	for name, body := range map[string]string{
		"whole":                     hiReply,
		"Azure's empty first chunk": events(`{"choices":[],"prompt_filter_results":[]}`, hiChunk, stopChunk, "[DONE]"),
		"Ollama's reasoning":        events(`{"choices":[{"delta":{"reasoning":"Hm"}}]}`, hiChunk, stopChunk),
		"DeepSeek's reasoning":      `{"choices":[{"message":{"reasoning_content":"Hm","content":"Hi"}}]}`,
		"DeepSeek's blank lines":    strings.Repeat("\n", 50_000) + hiReply,
		"DeepSeek's comments":       strings.Repeat(": keep-alive\n\n", 5000) + events(hiChunk, stopChunk),
		"a think block":             `{"choices":[{"message":{"content":"<think>Hm</think>\n\nHi"}}]}`,
		"only the closing tag": events(`{"choices":[{"delta":{"content":"Hm</th"}}]}`,
			`{"choices":[{"delta":{"content":"ink>"}}]}`, hiChunk, stopChunk),
		"content in parts": `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"Hi"}]}}]}`,
		"chunk content in parts": events(`{"choices":[{"delta":{"content":[{"type":"text","text":"Hi"}]}}]}`,
			stopChunk),
		"loose types":                  `{"id":7,"created":1.5,"usage":{"prompt_tokens":"?"},` + hiReply[1:],
		"a refusal":                    `{"choices":[{"message":{"content":null,"refusal":"Hi"}}]}`,
		"a null error":                 events(`{"error":null,"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`),
		"no blank lines, CRLF, no end": "\uFEFFdata:" + hiChunk + "\r\ndata:" + stopChunk,
		"a very long line":             events(`{"pad":"`+strings.Repeat("x", 100_000)+`",`+hiChunk[1:], stopChunk),
	} {
		for _, request := range []Request{{User: "?", Stream: true}, {User: "?", Schema: verdict}} {
			t.Run(name, func(t *testing.T) {
				inBubble(t, func(b *bubble) {
					b.always(response{Body: body})
					reply, err := b.ask(&Caller{}, request)
					if err != nil || reply.Text != "Hi" || reply.Usage.Calls != 1 || reply.Usage.Uncounted != 1 {
						b.Errorf("got %+v, %v", reply, err)
					}
				})
			})
		}
	}
}

func TestReasoningIsKeptBesideTheAnswer(t *testing.T) {
	for name, body := range map[string]string{
		"DeepSeek": `{"choices":[{"message":{"reasoning_content":"Hm","content":"Hi"}}]}`,
		"vLLM":     events(`{"choices":[{"delta":{"reasoning":"Hm","reasoning_content":"Hm"}}]}`, hiChunk, stopChunk),
		"Mistral": `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},` +
			`{"type":"text","text":"Hi"}]}}]}`,
		"in tags": `{"choices":[{"message":{"content":"<seed:think>Hm</seed:think>Hi"}}]}`,
	} {
		inBubble(t, func(b *bubble) {
			b.always(response{Body: body})
			if reply, err := b.ask(&Caller{}, hello(0)); reply.Text != "Hi" || reply.Reasoning != "Hm" {
				b.Errorf("%s: got %+v, %v", name, reply, err)
			}
		})
	}
}

func TestAReplyIsDecodedByItsCharset(t *testing.T) {
	for charset, c := range map[string][2]string{"GBK": {"\xcd\xcb\xbf\xee", "退款"}, "ISO-8859-1": {"caf\xe9", "café"}} {
		for _, body := range []string{hiReply, events(hiChunk, stopChunk)} {
			inBubble(t, func(b *bubble) {
				b.always(response{
					Body: strings.Replace(body, "Hi", c[0], 1), Header: http.Header{"Content-Type": {"text/plain; charset=" + charset}},
				})
				if reply, err := b.ask(&Caller{}, hello(0)); reply.Text != c[1] {
					b.Errorf("%s: got %q, %v", charset, reply.Text, err)
				}
			})
		}
	}
}

func TestAStreamsFramingDoesNotCountTowardTheLimit(t *testing.T) {
	const tokens = 34_000
	thought := events(`{"id":"` + strings.Repeat("x", 300) + `","choices":[{"delta":{"reasoning_content":" hm"}}]}`)
	inBubble(t, func(b *bubble) {
		b.always(response{Body: strings.Repeat(thought, tokens) + events(hiChunk, stopChunk)})
		reply, err := b.ask(&Caller{}, Request{User: "?", Stream: true})
		if len(thought)*tokens <= eval.MaxReplyBytes || reply.Text != "Hi" || strings.Count(reply.Reasoning, "hm") != tokens {
			b.Errorf("got %q after %d bytes of reasoning, %v", reply.Text, len(reply.Reasoning), err)
		}
	})
}

func TestAStreamCutAtAnyByteIsNeverAnAnswer(t *testing.T) {
	whole := events(hiChunk, hiChunk, stopChunk, "[DONE]")
	for _, body := range []string{whole, strings.Replace(hiReply, "Hi", "HiHi", 1)} {
		inBubble(t, func(b *bubble) {
			b.always(response{Body: body})
			_, _ = b.ask(&Caller{}, hello(0))
			for cut := 1; cut < len(body); cut++ {
				first := int(b.calls.Load()) + 1
				b.respond = func(c call) response {
					if c.Number == first {
						return response{Body: body[:cut]}
					}
					return response{Body: body}
				}
				if reply, err := b.ask(&Caller{}, Request{User: "?", Stream: true}); err != nil || reply.Text != "HiHi" {
					b.Fatalf("cut at %d: %q, %v", cut, reply.Text, err)
				}
			}
		})
	}
}

func TestAServerThatNeverSendsAFinishReasonIsNotStreamed(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.respond = func(c call) response {
			if c.Stream {
				return response{Body: events(hiChunk, "[DONE]")}
			}
			return response{Text: "Hi there"}
		}
		if reply, err := b.ask(&Caller{}, Request{User: "?", Stream: true}); reply.Text != "Hi there" {
			b.Errorf("got %q, %v", reply.Text, err)
		}
	})
}

func TestTextSurvivesAnyChunking(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab \n\r\t\"\\{}:退款🙂\u2028")
	inBubble(t, func(b *bubble) {
		for range 100 {
			text := make([]rune, 1+random.IntN(60))
			for i := range text {
				text[i] = alphabet[random.IntN(len(alphabet))]
			}
			chunks := random.IntN(9)
			b.respond = func(c call) response { return response{Text: c.User, Chunks: chunks} }
			if reply, err := b.ask(&Caller{}, Request{User: string(text), Stream: chunks > 0}); reply.Text != string(text) {
				b.Fatalf("got %q, %v; want %q", reply.Text, err, string(text))
			}
		}
	})
}

func TestTimingsAndCostLeaveOutOurOwnWaiting(t *testing.T) {
	inBubble(t, func(b *bubble) {
		b.model.InputPrice, b.model.OutputPrice = new(2.0), new(8.0)
		b.inTurn(response{Status: 500, Delay: time.Minute}, response{Text: "lost", Cut: true}, response{
			Text: "abc", Chunks: 3, Delay: time.Second, ChunkDelay: time.Second, InputTokens: 500_000, OutputTokens: 250_000,
			FinishReason: "length",
		})
		caller := &Caller{Trace: true}
		reply, err := b.ask(caller, Request{System: "S", User: "U", Stream: true})
		usage := eval.Usage{
			Calls: 2, InputTokens: 500_000, OutputTokens: 250_000, Cost: 3, Uncounted: 1, Unpriced: 1,
			EstimatedTokens: 2, EstimatedCost: 10 / 1e6,
		}
		want := Reply{Text: "abc", Cut: true, Latency: 3 * time.Second, FirstToken: time.Second, Usage: usage}
		if err != nil || reply != want {
			b.Errorf("got %+v, %v", reply, err)
		}
		if caller.TakeUsage() != usage || caller.TakeUsage() != (eval.Usage{}) {
			b.Error("the caller's usage is wrong, or was not reset")
		}
		if got := caller.TakeExchanges(); !slices.Equal(
			got,
			[]Exchange{{System: "S", User: "U", Reply: "abc", Latency: 3 * time.Second, Tokens: 750_000}},
		) {
			b.Errorf("exchanges: %+v", got)
		}
	})
}

func TestEmbed(t *testing.T) {
	texts := strings.Fields("a b c d e f g h i j k l m n o p q r s t u v w")
	inBubble(t, func(b *bubble) {
		b.inTurn(response{Status: 500}, response{})
		vectors, err := b.client().Embed(b.Context(), texts)
		if err != nil || !slices.EqualFunc(vectors, texts, func(v []float32, text string) bool {
			return slices.Equal(v, llmtest.Embedding(text))
		}) {
			b.Errorf("got %d vectors, %v", len(vectors), err)
		}
		b.always(response{Body: `{"data":[{"index":1,"embedding":[2]},{"index":0,"embedding":[1]}]}`})
		if vectors, err = b.client().Embed(b.Context(), texts[:2]); err != nil || vectors[0][0] != 1 {
			b.Errorf("out of order: got %v, %v", vectors, err)
		}
		_, err = b.client().Embed(b.Context(), texts[:3])
		wantError(b, err, false, "2 vectors for 3 texts")
		b.always(response{Vectors: [][]float32{{1}, {1, 2}}})
		_, err = b.client().Embed(b.Context(), texts[:2])
		wantError(b, err, false, "different lengths")
	})
}
