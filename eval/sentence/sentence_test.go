package sentence_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"assay/eval/sentence"
)

func TestSplit(t *testing.T) {
	const thai1, thai2 = "ลูกค้าสามารถคืนสินค้าได้ภายใน 30 วันนับจากวันที่ได้รับสินค้า", "บริษัทจะคืนเงินให้ภายในห้าวันทำการ โดยไม่มีค่าธรรมเนียม"
	for text, want := range map[string][]string{
		" \n":                                  nil,
		"👍":                                    {"👍"},
		"42.":                                  {"42."},
		"We open at 9. We close at 5! Why?":    {"We open at 9.", "We close at 5!", "Why?"},
		"No. It costs $3.50. See No. 7.":       {"No.", "It costs $3.50.", "See No. 7."},
		"Dr. J. Smith left on Jan. 5. It was.": {"Dr. J. Smith left on Jan. 5.", "It was."},
		"The U.S. Congress met. It voted.":     {"The U.S. Congress met.", "It voted."},
		"It is red.[1][2] It is big. [3] Yes.": {"It is red.[1][2]", "It is big. [3]", "Yes."},
		"It is red.\n\n[1] [2]\n\nIt is big.":  {"It is red.\n\n[1] [2]", "It is big."},
		"[1]\n\n- [2, 3]":                      {"[1]", "[2, 3]"},
		"A line that\r\nwraps. Next.\n\nLast":  {"A line that\r\nwraps.", "Next.", "Last"},
		"See https://a.example/?Q=1. Then go.": {"See https://a.example/?Q=1.", "Then go."},
		`He said "Go." She went.`:              {`He said "Go."`, "She went."},
		"他说：“可以退款。”需要五天！“真的吗？”是的。[1]好。": {"他说：“可以退款。”", "需要五天！", "“真的吗？”", "是的。[1]", "好。"},
		"步骤：\n1、打开设置\n2、点击退款":           {"步骤：", "1、打开设置", "2、点击退款"},
		thai1 + " " + thai2: {thai1, thai2},
		"# Refunds\n**Yes.** Do this:\n1. Open it. Wait.\n2. Pay\n- Fast\n  and free\n\n---\n> Quoted.": {
			"Refunds", "**Yes.**", "Do this:", "1. Open it.", "Wait.", "2. Pay", "Fast\n  and free", "Quoted.",
		},
		"| Plan | Price |\n|---|---|\n| Team | $5. Monthly |\nDone.": {"| Plan | Price |", "| Team | $5. Monthly |", "Done."},
		"Run:\n```sh\n# One. Two.\n\nls\n```\nDone.":                 {"Run:", "# One. Two.\n\nls", "Done."},
		"Plan | Price\n--- | ---\nTeam | $5\nPro | $9\nDone. Yes.":   {"Plan | Price", "Team | $5", "Pro | $9", "Done.", "Yes."},
		"```py title=a.py\nx = 1\n\ny = 2\n```\nDone. Yes.":          {"```py title=a.py\nx = 1\n\ny = 2", "Done.", "Yes."},
		"1. ```sh\nls```\nDone. Use ```ls``` now.":                   {"1. ```sh\nls```", "Done.", "Use ```ls``` now."},
		"1.打开设置\n2.点击退款\n① 等待\n② 确认":                                 {"1.打开设置", "2.点击退款", "① 等待", "② 确认"},
		"a) Open\nb) Pay\n✅ Fast\n· Free, at\n1.5 times":             {"a) Open", "b) Pay", "✅ Fast", "· Free, at\n1.5 times"},
		">65 years: 5 mg.\n\n>= 3 days\n\n> 1. Quoted":               {">65 years: 5 mg.", ">= 3 days", "1. Quoted"},
	} {
		var got []string
		for _, s := range sentence.Split(text) {
			got = append(got, s.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestEveryWordIsInExactlyOneSentence(t *testing.T) {
	pieces := []string{
		"Word", "word", "Dr", "7", ".", ". ", "?", "。", "“", "”", "(", "[1]", "**", " ", "\n", "\r\n", "\n\n", "\n- ", "\n1. ", "\n# ", "\n> ",
		"|", "\n-|-\n", "\n```\n", "\n``` ", "退款", "\u2028", "\xff", strings.Repeat("คืน", 20), strings.Repeat("长", 700),
	}
	random := rand.New(rand.NewPCG(1, 8))
	for range 2000 {
		text := ""
		for range random.IntN(14) {
			text += pieces[random.IntN(len(pieces))]
		}
		end, between := 0, ""
		for _, s := range sentence.Split(text) {
			if s.Start < end || text[s.Start:s.End()] != s.Text || s.Text == "" || utf8.RuneCountInString(s.Text) > 1000 {
				t.Fatalf("%q gives %+v after offset %d", text, s, end)
			}
			end, between = s.End(), between+text[end:s.Start]
		}
		if between += text[end:]; strings.ContainsFunc(between, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			t.Fatalf("%q leaves out %q", text, between)
		}
	}
}
