package llm_test

import (
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

func TestReadsEveryShapeOfReply(t *testing.T) {
	for name, body := range map[string]string{
		"whole":                     calltest.HiReply,
		"Azure's empty first chunk": calltest.Events(`{"choices":[],"prompt_filter_results":[]}`, calltest.HiChunk, calltest.StopChunk, "[DONE]"),
		"Ollama's reasoning":        calltest.Events(`{"choices":[{"delta":{"reasoning":"Hm"}}]}`, calltest.HiChunk, calltest.StopChunk),
		"DeepSeek's reasoning":      `{"choices":[{"message":{"reasoning_content":"Hm","content":"Hi"}}]}`,
		"DeepSeek's blank lines":    strings.Repeat("\n", 50_000) + calltest.HiReply,
		"DeepSeek's comments":       strings.Repeat(": keep-alive\n\n", 5000) + calltest.Events(calltest.HiChunk, calltest.StopChunk),
		"a think block":             `{"choices":[{"message":{"content":"<think>Hm</think>\n\nHi"}}]}`,
		"only the closing tag": calltest.Events(`{"choices":[{"delta":{"content":"Hm</th"}}]}`,
			`{"choices":[{"delta":{"content":"ink>"}}]}`, calltest.HiChunk, calltest.StopChunk),
		"content in parts": `{"choices":[{"message":{"content":[{"type":"thinking"},{"type":"text","text":"Hi"}]}}]}`,
		"chunk content in parts": calltest.Events(`{"choices":[{"delta":{"content":[{"type":"text","text":"Hi"}]}}]}`,
			calltest.StopChunk),
		"loose types":                  `{"id":7,"created":1.5,"usage":{"prompt_tokens":"?"},` + calltest.HiReply[1:],
		"a refusal":                    `{"choices":[{"message":{"content":null,"refusal":"Hi"}}]}`,
		"a null error":                 calltest.Events(`{"error":null,"choices":[{"delta":{"content":"Hi"},"finish_reason":"stop"}]}`),
		"no blank lines, CRLF, no end": "\uFEFFdata:" + calltest.HiChunk + "\r\ndata:" + calltest.StopChunk,
		"a very long line":             calltest.Events(`{"pad":"`+strings.Repeat("x", 100_000)+`",`+calltest.HiChunk[1:], calltest.StopChunk),
	} {
		for _, request := range []llm.Request{{User: "?", Stream: true}, {User: "?", Schema: verdict}} {
			t.Run(name, func(t *testing.T) {
				calltest.Run(t, func(b *calltest.Bubble) {
					b.Always(response{Body: body})
					reply, err := b.Ask(&call.Caller{}, request)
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
		"vLLM":     calltest.Events(`{"choices":[{"delta":{"reasoning":"Hm","reasoning_content":"Hm"}}]}`, calltest.HiChunk, calltest.StopChunk),
		"Mistral": `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},` +
			`{"type":"text","text":"Hi"}]}}]}`,
		"in tags": `{"choices":[{"message":{"content":"<seed:think>Hm</seed:think>Hi"}}]}`,
	} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Always(response{Body: body})
			if reply, err := b.Ask(&call.Caller{}, calltest.Hello(0)); reply.Text != "Hi" || reply.Reasoning != "Hm" {
				b.Errorf("%s: got %+v, %v", name, reply, err)
			}
		})
	}
}

func TestAReplyIsDecodedByItsCharset(t *testing.T) {
	for charset, c := range map[string][2]string{"GBK": {"\xcd\xcb\xbf\xee", "退款"}, "ISO-8859-1": {"caf\xe9", "café"}} {
		for _, body := range []string{calltest.HiReply, calltest.Events(calltest.HiChunk, calltest.StopChunk)} {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Always(response{
					Body: strings.Replace(body, "Hi", c[0], 1), Header: http.Header{"Content-Type": {"text/plain; charset=" + charset}},
				})
				if reply, err := b.Ask(&call.Caller{}, calltest.Hello(0)); reply.Text != c[1] {
					b.Errorf("%s: got %q, %v", charset, reply.Text, err)
				}
			})
		}
	}
}

func TestAStreamsFramingDoesNotCountTowardTheLimit(t *testing.T) {
	const tokens = 34_000
	thought := calltest.Events(`{"id":"` + strings.Repeat("x", 300) + `","choices":[{"delta":{"reasoning_content":" hm"}}]}`)
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Body: strings.Repeat(thought, tokens) + calltest.Events(calltest.HiChunk, calltest.StopChunk)})
		reply, err := b.Ask(&call.Caller{}, llm.Request{User: "?", Stream: true})
		if len(thought)*tokens <= eval.MaxReplyBytes || reply.Text != "Hi" || strings.Count(reply.Reasoning, "hm") != tokens {
			b.Errorf("got %q after %d bytes of reasoning, %v", reply.Text, len(reply.Reasoning), err)
		}
	})
}

func TestAStreamCutAtAnyByteIsNeverAnAnswer(t *testing.T) {
	whole := calltest.Events(calltest.HiChunk, calltest.HiChunk, calltest.StopChunk, "[DONE]")
	for _, body := range []string{whole, strings.Replace(calltest.HiReply, "Hi", "HiHi", 1)} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Always(response{Body: body})
			_, _ = b.Ask(&call.Caller{}, calltest.Hello(0))
			for cut := 1; cut < len(body); cut++ {
				first := int(b.Calls.Load()) + 1
				b.Respond = func(c received) response {
					if c.Number == first {
						return response{Body: body[:cut]}
					}
					return response{Body: body}
				}
				if reply, err := b.Ask(&call.Caller{}, llm.Request{User: "?", Stream: true}); err != nil || reply.Text != "HiHi" {
					b.Fatalf("cut at %d: %q, %v", cut, reply.Text, err)
				}
			}
		})
	}
}

func TestAServerThatNeverSendsAFinishReasonIsNotStreamed(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(c received) response {
			if c.Stream {
				return response{Body: calltest.Events(calltest.HiChunk, "[DONE]")}
			}
			return response{Text: "Hi there"}
		}
		if reply, err := b.Ask(&call.Caller{}, llm.Request{User: "?", Stream: true}); reply.Text != "Hi there" {
			b.Errorf("got %q, %v", reply.Text, err)
		}
	})
}

func TestTextSurvivesAnyChunking(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab \n\r\t\"\\{}:退款🙂\u2028")
	calltest.Run(t, func(b *calltest.Bubble) {
		for range 100 {
			text := make([]rune, 1+random.IntN(60))
			for i := range text {
				text[i] = alphabet[random.IntN(len(alphabet))]
			}
			chunks := random.IntN(9)
			b.Respond = func(c received) response { return response{Text: c.User, Chunks: chunks} }
			if reply, err := b.Ask(&call.Caller{}, llm.Request{User: string(text), Stream: chunks > 0}); reply.Text != string(text) {
				b.Fatalf("got %q, %v; want %q", reply.Text, err, string(text))
			}
		}
	})
}

func TestTimingsAndCostLeaveOutOurOwnWaiting(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Model.InputPrice, b.Model.OutputPrice = new(2.0), new(8.0)
		b.InTurn(response{Status: 500, Delay: time.Minute}, response{Text: "lost", Cut: true}, response{
			Text: "abc", Chunks: 3, Delay: time.Second, ChunkDelay: time.Second, InputTokens: 500_000, OutputTokens: 250_000,
			FinishReason: "length",
		})
		caller := &call.Caller{Trace: true}
		reply, err := b.Ask(caller, llm.Request{System: "S", User: "U", Stream: true})
		usage := eval.Usage{
			Calls: 2, InputTokens: 500_000, OutputTokens: 250_000, Cost: 3, Uncounted: 1, Unpriced: 1,
			EstimatedTokens: 2, EstimatedCost: 10 / 1e6,
		}
		want := llm.Reply{Text: "abc", Cut: true, Latency: 3 * time.Second, FirstToken: time.Second, Usage: usage}
		if err != nil || !reflect.DeepEqual(reply, want) {
			b.Errorf("got %+v, %v", reply, err)
		}
		if caller.TakeUsage() != usage || caller.TakeUsage() != (eval.Usage{}) {
			b.Error("the caller's usage is wrong, or was not reset")
		}
		if got := caller.TakeExchanges(); !slices.Equal(
			got,
			[]call.Exchange{{System: "S", User: "U", Reply: "abc", Latency: 3 * time.Second, Tokens: 750_000}},
		) {
			b.Errorf("exchanges: %+v", got)
		}
	})
}

func TestEmbed(t *testing.T) {
	texts := strings.Fields("a b c d e f g h i j k l m n o p q r s t u v w")
	calltest.Run(t, func(b *calltest.Bubble) {
		b.InTurn(response{Status: 500}, response{})
		vectors, err := b.Client().Embed(b.Context(), texts)
		if err != nil || !slices.EqualFunc(vectors, texts, func(v []float32, text string) bool {
			return slices.Equal(v, llmtest.Embedding(text))
		}) {
			b.Errorf("got %d vectors, %v", len(vectors), err)
		}
		b.Always(response{Body: `{"data":[{"index":1,"embedding":[2]},{"index":0,"embedding":[1]}]}`})
		if vectors, err = b.Client().Embed(b.Context(), texts[:2]); err != nil || vectors[0][0] != 1 {
			b.Errorf("out of order: got %v, %v", vectors, err)
		}
		_, err = b.Client().Embed(b.Context(), texts[:3])
		calltest.WantError(b, err, false, "2 vectors for 3 texts")
		b.Always(response{Vectors: [][]float32{{1}, {1, 2}}})
		_, err = b.Client().Embed(b.Context(), texts[:2])
		calltest.WantError(b, err, false, "different lengths")
	})
}
