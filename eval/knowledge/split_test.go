package knowledge_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/eval/knowledge"
)

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"blank":      {" \n\n\t", nil},
		"paragraphs": {"One.\r\n \r\nTwo.\nStill two.\n\n\n---\n\nThree.", []string{"One.", "Two.\nStill two.", "Three."}},
		"headings lead their passages": {
			"Intro.\n# Shop\n## Refunds\nIn 30 days.\n\nBy card.\n## Shipping\nFree.\n# Jobs\nNone.",
			[]string{"Intro.", "Shop > Refunds\nIn 30 days.", "Shop > Refunds\nBy card.", "Shop > Shipping\nFree.", "Jobs\nNone."},
		},
		"a heading alone": {"# Closed on Sundays\n# Open\nAt nine.", []string{"Closed on Sundays", "Open\nAt nine."}},
		"not a heading":   {"#1 seller.\n\n#hashtag.", []string{"#1 seller.", "#hashtag."}},
		"code stays whole": {
			"Run this.\n\n```sh\n# install\n\nmake\n```\n\nDone.",
			[]string{"Run this.\n\n```sh\n# install\n\nmake\n```", "Done."},
		},
		"code between tildes": {
			"Setup\n~~~~~\n\nRun this.\n\n~~~sh\n# install\n\nmake\n~~~\n\n# Next\nDone.",
			[]string{"Setup\n~~~~~", "Run this.\n\n~~~sh\n# install\n\nmake\n~~~", "Next\nDone."},
		},
		"question and answer": {"Can I pay cash?\n\nNo.\n\n能退货吗？\n\n可以。", []string{"Can I pay cash?\n\nNo.", "能退货吗？\n\n可以。"}},
		"list": {"Bring these.\n\n1. A pen.\n\n2. A card.\n\nThen wait.",
			[]string{"Bring these.\n\n1. A pen.\n\n2. A card.", "Then wait."}},
	} {
		if got := knowledge.Split(c.text); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLongParagraphsAreCutBetweenSentences(t *testing.T) {
	for _, sentence := range []string{
		"Dr. Li paid 3.50 for it, e.g. by card, and said \"thanks.\" ",
		"退款会在三个工作日内到账，请耐心等待。",
		"店員は「返品できます。」",
		"पैसे तीन दिन में वापस मिलते हैं। ",
		"هل يمكنني إرجاع هذا المنتج؟ ",
		"คืนเงินภายในสามวันทำการ ",
	} {
		passages := knowledge.Split(strings.Repeat(sentence, 200))
		if len(passages) < 3 {
			t.Errorf("%q: only %d passages", sentence, len(passages))
		}
		for _, passage := range passages {
			if rest := strings.ReplaceAll(passage, strings.TrimSpace(sentence), ""); strings.TrimSpace(rest) != "" {
				t.Errorf("%q was cut inside, leaving %q", sentence, rest)
			}
		}
	}
}

func TestSplitLosesNothingAndBoundsPassages(t *testing.T) {
	parts := []string{"word", " ", ". ", "\n", "\n\n", "。", "漢字", "é", "ที่", "?", "`", "- x", "😀", strings.Repeat("x", 900),
		strings.Repeat("界", 700), strings.Repeat(" ", 1600)}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var text strings.Builder
		for range random.IntN(80) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		passages := knowledge.Split(text.String())
		if squeeze(strings.Join(passages, "")) != squeeze(text.String()) {
			t.Fatalf("the passages of %q differ from it", text.String())
		}
		for _, passage := range passages {
			if passage == "" || len(passage) > 1502 || !utf8.ValidString(passage) {
				t.Fatalf("bad passage of %d bytes: %q", len(passage), passage)
			}
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	text := strings.Repeat("One long paragraph goes on. ", knowledge.MaxDocumentBytes/28)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		knowledge.Split(text)
	}
}
