package llm

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOllamaCuttingThePromptIsAnError(t *testing.T) {
	for name, c := range map[string]struct{ context, cutTo int }{
		"cut to the context":    {4096, 4096},
		"cut to half":           {4096, 2050},
		"half, with a BOS kept": {4096, 2051},
		"a decimal context":     {10_000, 5002},
		"a small context":       {512, 512},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(b *bubble) {
				// Each character is a token, and there are no spaces to count words by.
				b.respond = func(request call) response {
					tokens := utf8.RuneCountInString(request.User)
					if tokens > c.context {
						tokens = c.cutTo
					}
					return response{Body: fmt.Sprintf(`{"system_fingerprint":"fp_ollama","choices":[{"message":`+
						`{"content":"ok"},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":1}}`, tokens)}
				}
				for _, tokens := range []int{c.context + 1, 3 * c.context} {
					_, err := b.ask(&Caller{}, Request{User: strings.Repeat("退", tokens)})
					wantError(b, err, false, fmt.Sprint("only ", c.cutTo, " tokens"), "OLLAMA_CONTEXT_LENGTH")
				}
				for _, tokens := range []int{100, c.context/2 + 2, c.context/2 + 3, c.context - 50} {
					if reply, err := b.ask(&Caller{}, Request{User: strings.Repeat("退", tokens)}); reply.Text != "ok" {
						b.Errorf("a whole prompt of %d tokens: %v", tokens, err)
					}
				}
				if reply, _ := b.ask(&Caller{}, Request{User: strings.Repeat("退", 300)}); reply.Usage.Calls != 1 {
					b.Errorf("a prompt that is not in doubt took %d calls", reply.Usage.Calls)
				}
			})
		})
	}
}
