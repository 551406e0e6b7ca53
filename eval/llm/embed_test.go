package llm_test

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call/calltest"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

func TestATextTooLongToEmbedIsEmbeddedInParts(t *testing.T) {
	for _, refusal := range []response{
		{Status: 400, Text: "This model's maximum context length is 512 tokens."},
		{Status: 500, Text: "input is too large to process. increase the physical batch size"},
		{Status: 500, Text: "input (842 tokens) is too large to process. increase the physical batch size"},
		{Status: 500, Text: "Internal Server Error"},
		{Status: 413, Text: "`inputs` must have less than 512 tokens. Given: 1062"},
		{Status: 400, Text: "Bad parameter."},
	} {
		calltest.Run(t, func(b *calltest.Bubble) {
			var taken []string
			b.Respond = func(c received) response {
				if slices.ContainsFunc(c.Input, func(text string) bool { return len(text) > 400 }) {
					return refusal
				}
				if slices.Equal(c.Input, []string{"passage: Hello"}) {
					return response{} // the probe
				}
				for _, input := range c.Input {
					text, prefixed := strings.CutPrefix(input, "passage: ")
					if taken = append(taken, text); !prefixed || !utf8.ValidString(text) {
						b.Errorf("was sent %q", input)
					}
				}
				return response{}
			}
			texts := []string{"Tea.", strings.Repeat("退款", 100) + strings.Repeat(" refund", 120), "Milk."}
			vectors, err := b.Client().EmbedPrefixed(b.Context(), "passage: ", texts)
			if err != nil || len(vectors) != 3 || !slices.Equal(vectors[2], llmtest.Embedding("passage: Milk.")) {
				b.Fatalf("%s: %d vectors, %v", refusal.Text, len(vectors), err)
			}
			if strings.Join(taken, "") != strings.Join(texts, "") {
				b.Errorf("the parts are not the texts, each once: %q", taken)
			}
			if word := slices.Index(llmtest.Embedding("refund"), 1); vectors[1][word] != slices.Max(vectors[1]) {
				b.Errorf("the end of the text is lost from its vector: %v", vectors[1])
			}
		})
	}
}

func TestABrokenEmbeddingServerIsNotBlamedOnTheText(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Respond = func(received) response { return response{Status: 500, Text: "Internal Server Error"} }
		_, err := b.Client().Embed(b.Context(), []string{"Tea.", "Milk."})
		if _, refused := errors.AsType[llm.RefusedText](err); refused || !eval.Halts(err) {
			b.Errorf("got %v", err)
		}
	})
}

func TestAFilteredTextIsNotCutUpToPassTheFilter(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.InTurn(response{Status: 400, Text: "content_filter"}, response{}, response{Status: 400, Text: "content_filter"})
		vectors, err := b.Client().Embed(b.Context(), []string{"Tea.", strings.Repeat("word ", 100)})
		if _, refused := errors.AsType[llm.RefusedText](err); !refused || len(vectors) != 1 || b.Calls.Load() != 3 {
			b.Errorf("%d vectors after %d calls, %v", len(vectors), b.Calls.Load(), err)
		}
	})
}

func TestAnEmbeddingCallCarriesTheModelsParameters(t *testing.T) {
	calltest.Run(t, func(b *calltest.Bubble) {
		b.Model.Temperature, b.Model.MaxTokens = new(0.5), 9
		b.Model.Params = eval.Params{"task": "retrieval", "dimensions": 2, "encoding_format": "base64", "user": nil}
		b.Respond = func(c received) response {
			keys := strings.Fields("dimensions encoding_format input model task")
			var sent []string
			for key := range gjson.ParseBytes(c.Body).ForEach {
				sent = append(sent, key.Str)
			}
			if !slices.Equal(slices.Sorted(slices.Values(sent)), keys) {
				b.Errorf("sent %s", c.Body)
			}
			packed, _ := binary.Append(nil, binary.LittleEndian, []float32{3, 4})
			return response{Body: `{"data":[{"embedding":"` + base64.StdEncoding.EncodeToString(packed) + `"}]}`}
		}
		if vectors, err := b.Client().Embed(b.Context(), []string{"Tea."}); err != nil || !slices.Equal(vectors[0], []float32{3, 4}) {
			b.Errorf("got %v, %v", vectors, err)
		}
	})
}
