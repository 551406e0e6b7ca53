package sentence_test

import (
	"strings"
	"testing"

	"assay/eval/sentence"
)

func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"Dr. A came. 他来了。\n\n# H\n1. a\n- b\n| x | y |\n|--|--|\n```go\nc\n```", "“Yes.” [1] (No!) 3.5 สวัสดี ครับ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		sentences, end := sentence.Split(text), 0
		for _, s := range sentences {
			if s.Start < end || s.Text == "" || text[s.Start:s.End()] != s.Text {
				t.Fatalf("%q gave %+v", text, sentences)
			}
			end = s.End()
		}
		if len(sentences) == 0 && strings.TrimSpace(text) != "" {
			t.Errorf("%q has no sentence", text)
		}
	})
}
