package llm_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
)

// ollama answers as a server that cuts a prompt longer than its context, or refuses it if cutTo is 0.
// Each character but a space is a token.
func ollama(context, cutTo int) func(received) response {
	return func(request received) response {
		tokens := utf8.RuneCountInString(strings.ReplaceAll(request.User, " ", ""))
		if tokens > context {
			if tokens = cutTo; cutTo == 0 {
				return response{Status: 400, Body: `{"error":{"message":"the prompt is longer than the context length"}}`}
			}
		}
		return response{Body: fmt.Sprintf(`{"system_fingerprint":"fp_ollama","choices":[{"message":`+
			`{"content":"ok"},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":1}}`, tokens)}
	}
}

func TestOllamaCuttingThePromptIsAnError(t *testing.T) {
	for name, c := range map[string]struct{ context, cutTo int }{
		"cut to the context":    {4096, 4096},
		"cut to half":           {4096, 2050},
		"half, with a BOS kept": {4096, 2051},
		"a decimal context":     {10_000, 5002},
		"a small context":       {512, 512},
	} {
		t.Run(name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Respond = ollama(c.context, c.cutTo)
				for _, tokens := range []int{c.context + 1, 3 * c.context} {
					_, err := b.Ask(&call.Caller{}, llm.Request{User: strings.Repeat("退", tokens)})
					calltest.WantError(b, err, false, fmt.Sprint("only ", c.cutTo, " tokens"), "OLLAMA_CONTEXT_LENGTH")
				}
				for _, tokens := range []int{100, c.context/2 + 2, c.context/2 + 3, c.context - 50} {
					if reply, err := b.Ask(&call.Caller{}, llm.Request{User: strings.Repeat("退", tokens)}); reply.Text != "ok" {
						b.Errorf("a whole prompt of %d tokens: %v", tokens, err)
					}
				}
				if reply, _ := b.Ask(&call.Caller{}, llm.Request{User: strings.Repeat("退", 300)}); reply.Usage.Calls != 1 {
					b.Errorf("a prompt that is not in doubt took %d calls", reply.Usage.Calls)
				}
			})
		})
	}
}

func TestRowsThatAllLookCutAreNotEachPaidForTwice(t *testing.T) {
	// These spaces give each token as many bytes as it has in Hindi.
	const token = "退       "
	for name, c := range map[string]struct{ context, cutTo, tokens int }{
		"short rows":             {4096, 2050, 100},
		"rows near the cut":      {4096, 2050, 1900},
		"rows past the cut":      {4096, 2050, 3000},
		"an older version":       {4096, 4096, 3000},
		"an odd context":         {2700, 1352, 1000},
		"long prompts refused":   {4096, 0, 3000},
		"the context just holds": {4096, 0, 4047},
	} {
		t.Run(name, func(t *testing.T) {
			calltest.Run(t, func(b *calltest.Bubble) {
				b.Respond = ollama(c.context, c.cutTo)
				client := b.Client()
				var calls int64
				for row := range 50 {
					reply, err := client.Chat(b.Context(), llm.Request{User: strings.Repeat(token, c.tokens+row)})
					if reply.Text != "ok" {
						b.Fatalf("a whole prompt of %d tokens: %v", c.tokens+row, err)
					}
					calls += reply.Usage.Calls
				}
				if calls > 55 {
					b.Errorf("50 rows took %d calls", calls)
				}
				if _, err := client.Chat(b.Context(), llm.Request{User: strings.Repeat(token, c.context+1)}); err == nil {
					b.Error("a prompt longer than the context was answered")
				}
			})
		})
	}
}

func TestAWholePromptThatFillsOllamasContextIsNoError(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = ollama(4096, 0)
		if reply, err := b.Ask(&call.Caller{}, llm.Request{User: strings.Repeat("退", 4095)}); reply.Text != "ok" {
			b.Error(err)
		}
	})
}
