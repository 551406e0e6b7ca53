package grid_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/grid"
)

func spelled(pieces []grid.Piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		around := map[grid.Mark][2]string{grid.Removed: {"[-", "]"}, grid.Added: {"[+", "]"}}[piece.Mark]
		text.WriteString(around[0] + piece.Text + around[1])
	}
	return text.String()
}

func TestDifferences(t *testing.T) {
	for _, c := range [][3]string{
		{"It takes five days.", "It takes ten days.", "It takes [-five ][+ten ]days."},
		{"退款需要五天。", "退款需要十五个工作日。", "退款需要[+十]五[-天][+个工作日]。"},
		{"same  words", " same\nwords", " same\nwords"},
		{"cafe\u0301 open", "cafe open", "[-cafe\u0301 ][+cafe ]open"},
		{"", "new", "[+new]"},
		{"old", "", "[-old]"},
	} {
		if pieces, _ := grid.Differences(c[0], c[1]); spelled(pieces) != c[2] {
			t.Errorf("%q to %q gives %q, want %q", c[0], c[1], spelled(pieces), c[2])
		}
	}
	if pieces, _ := grid.Differences("a b c", "a long word c"); spelled(grid.Shorten(pieces, 9)) != "a [-b ][+long…]" {
		t.Errorf("shortened, they are %q", spelled(grid.Shorten(pieces, 9)))
	}
	if _, ok := grid.Differences(strings.Repeat("字", 50_000), strings.Repeat("字", 50_000)); ok {
		t.Error("texts past the limit were compared")
	}
}

func randomChinese(random *rand.Rand, length, alphabet int) string {
	text := make([]rune, length)
	for i := range text {
		text[i] = '一' + rune(random.IntN(alphabet))
	}
	return string(text)
}

func commonLength(a, b []rune) int {
	row := make([]int, len(b)+1)
	for _, r := range a {
		diagonal := 0
		for j := range b {
			best := max(row[j], row[j+1])
			if r == b[j] {
				best = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], best
		}
	}
	return row[len(b)]
}

func TestDifferencesKeepBothTextsAndMarkTheFewestWords(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		alphabet := 1 + random.IntN(40)
		before, after := randomChinese(random, random.IntN(300), alphabet), randomChinese(random, random.IntN(300), alphabet)
		pieces, _ := grid.Differences(before, after)
		without := func(mark, also grid.Mark) (text string) {
			for _, piece := range pieces {
				if piece.Mark != mark && piece.Mark != also {
					text += piece.Text
				}
			}
			return text
		}
		kept := len([]rune(without(grid.Added, grid.Removed)))
		if without(grid.Added, grid.Added) != before || without(grid.Removed, grid.Removed) != after ||
			kept != commonLength([]rune(before), []rune(after)) {
			t.Fatalf("%q to %q gives %q", before, after, spelled(pieces))
		}
	}
}

func TestFindEvidenceThatAJudgeQuoted(t *testing.T) {
	const passage = "İade: we don’t charge a fee.\nRefunds take FIVE days. 退款需要五天。"
	for evidence, want := range map[string]string{
		`"We don't charge"`:            "İade: [we don’t charge] a fee.\nRefunds take FIVE days. 退款需要五天。",
		"a fee. Refunds ... five days": "İade: we don’t charge [a fee.\nRefunds] take [FIVE days]. 退款需要五天。",
		"需要五天":                         "İade: we don’t charge a fee.\nRefunds take FIVE days. 退款[需要五天]。",
		"ten days":                     passage,
		"a":                            passage,
		"":                             passage,
	} {
		claims := []eval.Statement{{Evidence: evidence}, {Evidence: "Refunds take", Checks: []eval.Check{{Passed: false}}}}
		got := passage
		for _, found := range slices.Backward(grid.FindEvidence(1, passage, claims)) {
			got = got[:found.Start] + "[" + got[found.Start:found.End] + "]" + got[found.End:]
		}
		if got != want {
			t.Errorf("%q gives %q", evidence, got)
		}
	}
}

func BenchmarkDifferences(b *testing.B) {
	random := rand.New(rand.NewPCG(5, 6))
	before, after := randomChinese(random, 30_000, 3000), randomChinese(random, 30_000, 3000)
	for b.Loop() {
		grid.Differences(before, after)
	}
}
