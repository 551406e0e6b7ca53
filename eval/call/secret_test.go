package call_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
)

func TestAnAnswerIsKeptAsItCameOrNotAtAll(t *testing.T) {
	header := func(name string, value eval.Secret) eval.Secrets {
		return eval.Secrets{Headers: map[string]eval.Secret{name: value}}
	}
	for _, c := range []struct {
		secrets eval.Secrets
		// advice is in the row's error. Without it the answer is kept.
		answer, advice string
	}{
		{header("X-Tenant", "acme-corp"), "Write to help@acme-corp.com.", "move X-Tenant from the secret headers to the plain"},
		{header("X-Api-Key", "acme-corp"), "It is acme-corp.", "Stop it from repeating that header"},
		{header("Authorization", "Basic dXNlcjpwYXNz"), "Sent dXNlcjpwYXNz", "secret header Authorization"},
		{header("X-Team", "Customer Support"), "Ask Support.", ""},
		{eval.Secrets{Key: "sk-1234"}, "Your key is sk-1234.", "its own key"},
		{eval.Secrets{Key: "hunter"}, "密钥是hunter。", "its own key"},
		{eval.Secrets{Key: "8812"}, "Order 188120 has left.", ""},
		{eval.Secrets{Key: "ollama"}, "Run ollama serve.", ""},
		{eval.Secrets{Key: "EMPTY"}, "The box is EMPTY.", ""},
		{eval.Secrets{Key: "x"}, "Solve for x.", ""},
	} {
		calltest.Run(t, func(b *calltest.Bubble) {
			b.Access.Store(&eval.Access{Secrets: c.secrets})
			b.Always(response{Text: c.answer})
			reply, err := b.Ask(&call.Caller{}, calltest.Hello(0))
			if c.advice != "" {
				calltest.WantError(b, err, false, c.advice)
			} else if reply.Text != c.answer {
				b.Errorf("%q became %q, %v", c.answer, reply.Text, err)
			}
		})
	}
}

func TestASecretInReasoningIsHiddenAndCostsNoAnswer(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Always(response{Text: "<think>I hold " + calltest.Key + ".</think>Hi"})
		if reply, err := b.Ask(&call.Caller{}, calltest.Hello(0)); reply.Text != "Hi" || reply.Reasoning != "I hold [hidden]." {
			b.Errorf("got %+v, %v", reply, err)
		}
	})
}

func TestAKeyThatCannotBeSentHalts(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Access.Store(&eval.Access{Secrets: eval.Secrets{Key: "two\nlines"}})
		_, err := b.Ask(&call.Caller{}, calltest.Hello(0))
		if calltest.WantError(b, err, true, "on one line"); strings.Contains(err.Error(), "lines") {
			b.Errorf("the key shows in %q", err)
		}
	})
}
