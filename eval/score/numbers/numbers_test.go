package numbers

import (
	"math/big"
	"strings"
	"testing"
)

// describe writes what Find returns: each value, with % for a percentage and ! for a marked answer.
func describe(text string) string {
	var all []string
	for _, n := range Find(text) {
		written := strings.TrimSuffix(strings.TrimRight(n.Value.FloatString(6), "0"), ".")
		if n.Percent {
			written += "%"
		}
		if n.Answer {
			written += "!"
		}
		all = append(all, written)
	}
	return strings.Join(all, " ")
}

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"42":                          "42",
		"It is 42.":                   "42",
		"42. That is all.":            "42",
		"007 and 010":                 "7 10",
		"about .5":                    "0.5",
		"Done.5 left":                 "5",
		"-3, −4, -$5, $-6, minus 7":   "-3 -4 -5 -6 -7",
		"- 3 apples":                  "3",
		"3-5 days":                    "3 5",
		"COVID-19, B12 and USD40":     "19 40",
		"$1,234.50":                   "1234.5",
		"1.234,50 €":                  "1234.5",
		"1.234.567":                   "1234567",
		"1,234":                       "1234",
		"1.234":                       "1.234",
		"3,14 and 0,125":              "3.14 0.125",
		"12,34,567":                   "1234567",
		"1 234 567,8 or 1'000":        "1234567.8 1000",
		"in 2020 100 people":          "2020 100",
		"1,2,3":                       "1 2 3",
		"3/4/2021":                    "3 4 2021",
		"3/4":                         "0.75",
		"2 1/2 or 1½":                 "2.5 1.5",
		"1/0":                         "1 0",
		`\frac{1}{8}`:                 "0.125",
		"1.5e3, 2E-2, 3 × 10^4":       "1500 0.02 30000",
		"12% or 13 per cent":          "12% 13%",
		"2.5 million, 3bn, 4k, $5M":   "2500000 3000000000 4000 5000000",
		"5M of cable at 300K, 4kg":    "5 300 4",
		"共１２件，300元":                   "12 300",
		"约1.5万元，负3度":                  "15000 -3",
		"๔๒ ٤٢ ४२":                    "42 42 42",
		"30 days [1][2]":              "30",
		"[7]":                         "7",
		"1. Open it\n2. Pay 9":        "9",
		"12345678901234567891":        "12345678901234567891",
		"Two plus 2. The answer is 4": "2 4!",
		"**Answer:** $18, for 2":      "18! 2",
		"The answer is 3 or 4":        "3 4",
		"Answer: 2 + 3 = 5":           "2 3 5!",
		`so \boxed{1{,}200} in 3`:     "1200! 3",
		"答案是7，不是8":                    "7! 8",
		"Forty-two":                   "42",
		"two hundred and five days":   "205",
		"one million two thousand":    "1002000",
		"three or four":               "3 4",
		"ten percent":                 "10%",
		"Fourteen days [2]":           "14",
		"No one knows.":               "",
		"two and a half":              "",
		"三十天":                         "30",
		"一般是十五天":                      "15",
		"三百零五、三百五、两万三千": "305 350 23000",
		"二〇二四年":         "2024",
		"I cannot say.": "",
	} {
		if got := describe(text); got != want {
			t.Errorf("Find(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("-$1,234.5e3 million 2 1/2% [1] 三百五 one hundred and two")
	f.Fuzz(func(t *testing.T, text string) {
		for _, n := range Find(text) {
			if n.Text == "" || !n.Near(n, new(big.Rat)) {
				t.Errorf("found %+v in %q", n, text)
			}
		}
	})
}
