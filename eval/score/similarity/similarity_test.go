package similarity

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var measures = map[string]func(output, reference string) float64{
	"edit": toTheEnd(Edit), "token_f1": TokenF1, "rouge_l": toTheEnd(RougeL), "bleu": BLEU, "chrf": ChrF,
}

func TestScriptsWithoutSpaces(t *testing.T) {
	for _, c := range []struct{ reference, near, far string }{
		{"退款将在七个工作日内到账。", "退款会在七个工作日内到账。", "请联系客服修改地址"},
		{"返金は七営業日以内に行われます。", "返金は五営業日以内に行われます。", "パスワード変更"},
		{"เราจะคืนเงินภายในเจ็ดวันทำการ", "เราจะคืนเงินภายในห้าวันทำการ", "ขอบคุณ"},
		{"好的", "好的。", "不"},
	} {
		for name, measure := range measures {
			// The trailing space keeps the measure from seeing two equal strings.
			if got := measure(c.reference+" ", c.reference); name != "edit" && math.Abs(got-1) > 1e-12 {
				t.Errorf("%s of %q with itself = %v", name, c.reference, got)
			}
			if near, far := measure(c.near, c.reference), measure(c.far, c.reference); near < 0.5 || far > 0.2 {
				t.Errorf("%s on %q: near text %v, far text %v", name, c.reference, near, far)
			}
		}
	}
}

func TestWords(t *testing.T) {
	for text, want := range map[string][]string{
		"Don't pay $5.50!": {"Don", "t", "pay", "5", "50"},
		"用iPhone15付款。":     {"用", "iPhone15", "付", "款"},
		"น้ำดี":            {"น้", "ำ", "ดี"},
		"हिन्दी भाषा":      {"हिन्दी", "भाषा"},
		"환불 안내":            {"환불", "안내"},
	} {
		if got := words(text); !slices.Equal(got, want) {
			t.Errorf("words(%q) = %q, want %q", text, got, want)
		}
	}
	for text, want := range map[string]int{"Don't pay - it's $5.50!": 4, "退款，OK。": 3, " ": 0} {
		if got := CountWords(text); got != want {
			t.Errorf("CountWords(%q) = %d, want %d", text, got, want)
		}
	}
}

func randomText(r *rand.Rand, alphabet []rune, length int) string {
	text := make([]rune, length)
	for i := range text {
		text[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(text)
}

// byTable computes the edit distance and the longest common subsequence the slow, plain way.
func byTable(a, b []rune) (distance, common int) {
	edits, commons := make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range edits {
		edits[j] = j
	}
	for i := range a {
		lastEdits, lastCommons := slices.Clone(edits), slices.Clone(commons)
		edits[0] = i + 1
		for j := range b {
			edits[j+1], commons[j+1] = min(edits[j], lastEdits[j+1], lastEdits[j])+1, max(commons[j], lastCommons[j+1])
			if a[i] == b[j] {
				edits[j+1], commons[j+1] = lastEdits[j], lastCommons[j]+1
			}
		}
	}
	return edits[len(b)], commons[len(b)]
}

func TestBitParallelAgreesWithTheTable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	lengths := []int{0, 1, 2, 63, 64, 65, 127, 128, 129, 200}
	for range 500 {
		alphabet := []rune("ab款dé")[:1+r.IntN(5)]
		a := []rune(randomText(r, alphabet, lengths[r.IntN(len(lengths))]))
		b := []rune(randomText(r, alphabet, r.IntN(200)))
		p := number(a, b)
		if distance, common := byTable(a, b); p.editDistance(t.Context()) != distance || p.longestCommon(t.Context()) != common {
			t.Fatalf("%q and %q: distance %d, common %d; want %d, %d",
				string(a), string(b), p.editDistance(t.Context()), p.longestCommon(t.Context()), distance, common)
		}
	}
}

func TestEveryMeasureStaysInRange(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	alphabet := []rune("ab 1.,-\n款。น้👍")
	for range 2000 {
		a, b := randomText(r, alphabet, r.IntN(9)), randomText(r, alphabet, r.IntN(9))
		for name, measure := range measures {
			if got := measure(a, b); !(got >= 0 && got <= 1) || measure(a, a) != 1 {
				t.Fatalf("%s(%q, %q) = %v; with itself %v", name, a, b, got, measure(a, a))
			}
		}
	}
}

func BenchmarkLongCells(b *testing.B) {
	var han []rune
	for r := rune(0x4E00); r < 0x4E00+3000; r++ {
		han = append(han, r)
	}
	for script, alphabet := range map[string][]rune{"latin": []rune(strings.Repeat(" ", 5) + "abcdefghijklmnopqrstuvwxyz."), "han": han} {
		r := rand.New(rand.NewPCG(5, 6))
		output, reference := randomText(r, alphabet, 30_000), randomText(r, alphabet, 30_000)
		for name, measure := range measures {
			b.Run(script+"/"+name, func(b *testing.B) {
				for b.Loop() {
					measure(output, reference)
				}
			})
		}
	}
}

func toTheEnd(measure func(context.Context, string, string) (float64, error)) func(string, string) float64 {
	return func(output, reference string) float64 {
		alike, _ := measure(context.Background(), output, reference) // only the context can fail
		return alike
	}
}
