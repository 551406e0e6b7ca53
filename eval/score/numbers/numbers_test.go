package numbers

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// describe writes each value, with % for a percentage, and each expression in its canonical form between ‹ and ›.
func describe(found []Number) string {
	var all []string
	for _, n := range found {
		written := "‹" + canonical(n.Text) + "›"
		if n.Value != nil {
			written = strings.TrimSuffix(strings.TrimRight(n.Value.FloatString(6), "0"), ".")
		}
		if n.Percent {
			written += "%"
		}
		all = append(all, written)
	}
	return strings.Join(all, " ")
}

func TestAllNumbersOfAText(t *testing.T) {
	for text, want := range map[string]string{
		"42":                        "42",
		"It is 42.":                 "42",
		"42. That is all.":          "42",
		"007 and 010":               "7 10",
		"about .5":                  "0.5",
		"Done.5 left":               "5",
		"-3, −4, -$5, $-6, minus 7": "-3 -4 -5 -6 -7",
		"- 3 apples":                "3",
		"3-5 days":                  "‹3-5›",
		"COVID-19, B12 and USD40":   "19 40",
		"$1,234.50":                 "1234.5",
		"1.234,50 €":                "1234.5",
		"1.234.567":                 "1234567",
		"1,234":                     "1234",
		"1.234":                     "1.234",
		"3,14 and 0,125":            "3.14 0.125",
		"12,34,567":                 "1234567",
		"1 234 567,8 or 1'000":      "1234567.8 1000",
		"in 2020 100 people":        "2020 100",
		"1,2,3":                     "‹1,2,3›",
		"3/4/2021":                  "‹3/4/2021›",
		"3/4":                       "0.75",
		"2 1/2 or 1½":               "2.5 1.5",
		"1/0":                       "‹1/0›",
		`\frac{1}{8}`:               "0.125",
		"1.5e3, 2E-2, 3 × 10^4":     "1500 0.02 30000",
		"12% or 13 per cent":        "12% 13%",
		"2.5 million, 3bn, 4k, $5M": "2500000 3000000000 4000 5000000",
		"5M of cable at 300K, 4kg":  "5 300 4",
		"共１２件，300元":                 "12 300",
		"约1.5万元，负3度":                "15000 -3",
		"๔๒ ٤٢ ४२":                  "42 42 42",
		"30 days [1][2]":            "30",
		"[7]":                       "7",
		"1. Open it\n2. Pay 9":      "9",
		"12345678901234567891":      "12345678901234567891",
		"Forty-two":                 "42",
		"two hundred and five days": "205",
		"one million two thousand":  "1002000",
		"three or four":             "3 4",
		"ten percent":               "10%",
		"Fourteen days [2]":         "14",
		"No one knows.":             "",
		"two and a half":            "2.5",
		"三十天":                       "30",
		"一般是十五天":                    "15",
		"三百零五、三百五、两万三千":                               "305 350 23000",
		"二〇二四年":                                       "2024",
		"I cannot say.":                               "",
		"6 times 7 makes 42":                          "‹6times7› 42",
		"48 / 6 = <<48/6=8>>8":                        "8 8 8 8",
		"30 days [1, 2]":                              "30",
		"12 cm^2, 13 m² of H_2O":                      "12 13",
		`2\pi, 2 π and 2pi`:                           "‹2π› ‹2π› ‹2π›",
		`\sqrt{5} or sqrt(5) or the square root of 5`: "‹√5› ‹√5› ‹√5›",
		`$\frac{\sqrt{3}}{2}$ and sqrt(3) / 2`:        "‹√3/2› ‹√3/2›",
		`\frac{2\pi}{3} and 2*pi/3`:                   "‹2π/3› ‹2π/3›",
		`2^{10}, 10², 5 squared, 2的3次方`:               "‹2^10› ‹10^2› ‹5^2› ‹2^3›",
		`3x + 1 and 2ab, by 5 + a tip`:                "‹3x+1› ‹2ab› 5",
		`(3,4), (3, -4), (42) and (6 boxes)`:          "‹(3,4)› ‹(3,-4)› 42 6",
		`at 10:30 on 2024-01-05`:                      "‹10:30› ‹2024-01-05›",
		`0.\overline{3} and \log_2 8`:                 "‹0.overline3› ‹log_28›",
		`2\frac{1}{2}, -\dfrac34, \frac{1.5}{3}`:      "2.5 -0.75 0.5",
		`12\,400 and 1,\!000`:                         "12400 1000",
		`1.5 \times 10^{-3} or 2×10⁻²`:                "0.0015 0.02",
		"**42** in a 5-day week, $14/pack":            "42 5 14",
		"1 million 200 thousand, 2 and a half":        "1200000 2.5",
		"3亿5000万、1万2千、3万5、3万零5、3千5百万":                 "350000000 12000 35000 30005 35000000",
		"3 亿 5000 万、3千克、3万一年、0万":                      "350000000 3 30000 0",
		"三分之一":                                        "0.333333",
		"3分之1、百分之二十、百分之7.5、一又二分之一":                    "0.333333 20% 7.5% 1.5",
		"三点零五、两点五万、两个半、负三":                            "3.05 25000 2.5 -3",
		"two thirds, one and a quarter":               "0.666667 1.25",
		"two point five million, half a million":      "2500000 500000",
	} {
		if got := describe(slices.Collect(Read(text).All())); got != want {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestMarkedResult(t *testing.T) {
	for text, want := range map[string]string{
		"Two plus 2. The answer is 4":                           "4",
		"**Answer:** $18, for 2":                                "18",
		"**Answer**: -$18 for 2":                                "-18",
		"The answer is 18, 2 more than 16":                      "18",
		"Of 20 seats, the answer is [17]":                       "17",
		"6 boxes of 7. The answer is forty-two.":                "42",
		"The answer is 5. No, the answer is about 6, of 9.":     "6",
		"The answer is x = 5, as 9 shows":                       "5",
		"Answer: 2 + 3 = 5":                                     "‹2+3› 5",
		"The answer is 3 or 4":                                  "‹3or4›",
		"The answer is 3, 4 and 5.":                             "‹3,4and5›",
		"The answer is 0.5 or 50%":                              "0.5 50%",
		"The answer is 2/3 or 0.67.":                            "0.666667 0.67",
		"The answer is 1/2 or 0.6.":                             "‹1/2or0.6›",
		`x = \boxed{2} or x = \boxed{3}`:                        "‹2or3›",
		`$\boxed{\frac34}$ or $\boxed{0.75}$`:                   "0.75 0.75",
		"The answer is 5. To check the answer: 2 × 5 = 10.":     "5",
		"The answer is 5. If it rained, the answer would be 4.": "5",
		"If so, the answer would be 4, of 9.":                   "4",
		"The answer is [2, 5).":                                 "‹[2,5)›",
		`{"answer": 7, "steps": 2}`:                             "7",
		"<answer>7</answer> in 2 steps":                         "7",
		"**最终答案**\n\n$$15$$\n\n共3步":                             "15",
		"答案是7，不是8":                                              "7",
		"9 - 2\n#### 7":                                         "7",
		`so \boxed{1{,}200} in 3`:                               "1200",
		`\boxed{12\,400}`:                                       "12400",
		`\boxed{1\text{,}200}`:                                  "1200",
		`\boxed{\$18.50}`:                                       "18.5",
		`\boxed{12 \text{ cm}^2}`:                               "12",
		`\boxed{\text{five}}`:                                   "5",
		`\boxed{90^\circ}`:                                      "90",
		`\boxed{x = -\frac{1}{2}}`:                              "-0.5",
		`\boxed{2\pi}`:                                          "‹2π›",
		`\boxed{2 x}`:                                           "‹2x›",
		`\boxed{5!}`:                                            "‹5!›",
		`\boxed{x > 5}`:                                         "‹x>5›",
		`\boxed{2x + y = 6}`:                                    "‹2x+y=6›",
		`\boxed{x = 2, y = 3}`:                                  "‹x=2,y=3›",
		`3 and \boxed{\text{none}}`:                             "‹none›",
		"#### 1. Add them\nThat is 9":                           "",
		"Answer:\n1. Add 4\n2. Get 9":                           "",
		"She can answer 5 questions, so 20":                     "",
		"The answer is one of 3":                                "",
	} {
		if got := describe(Read(text).Marked()); got != want {
			t.Errorf("%q marks %q, want %q", text, got, want)
		}
	}
}

func TestConclusionOfATextWithNoMark(t *testing.T) {
	for place, texts := range map[Place]map[string]string{
		FirstLine: {"**7**\n\nShe had 10 and gave away 3.": "7"},
		Bold: {
			"She pays **$64** for the 16 glasses.":              "64",
			"**Answer:** It takes **3 to 5 days** for 2 boxes.": "‹3to5›",
		},
		BeforeAside: {
			"It is 16 ft (4.9 m).":                                 "16",
			"Total: 20 (5 + 15)":                                   "20",
			"There are 20 animals (5 cats and 15 dogs).":           "20",
			"一共有42人（男生20人，女生22人）。":                                 "42",
			"So x = 5.\n\n**Verification:** 2(5) + 3 = 13 ✓":       "5",
			"She makes $18.\n\n## Check\n\n18 ÷ 2 = 9\n9 + 7 = 16": "18",
			"答：还剩42米。\n\n验算：42 + 8 = 50（米）":                        "42",
		},
		End: {
			"6 times 7 makes 42": "42",
			"I cannot say.":      "",
			"10\n- 3\nleaves 7":  "7",
			"She has **10**. She gives away 3, which leaves 7.": "7",
			"**3 months:** 366":                                          "366",
			"**3** + 4 = 7":                                              "7",
			"Of **10** apples, **just 7** are left.":                     "7",
			"Add 2**3 and 2**4 to get 24":                                "24",
			"It is small (about 7 cm).":                                  "7",
			"After 2 turns it is at (4, 5).":                             "‹(4,5)›",
			"Both 2 and 3 give 4 × (5 + 15)":                             "‹4(5+15)›",
			"Take 2 hours.\nNote: an hour has 60 minutes. So it is 120.": "120",
			"Take 4 boxes.\nCheck the cost: 4 × 5 = 20":                  "20",
			"It takes 3 to 5 days.":                                      "‹3to5›",
			"The roots are x = 3 and x = 4.":                             "‹3and4›",
			"It is between 3 and 5.":                                     "‹3and5›",
			"需要3到5天。":                                                    "‹3到5›",
			"It is either three or four.":                                "‹3or4›",
			"It is 3/4 or 75%.":                                          "0.75 75%",
			"So x = 3 or x = 4.":                                         "‹3or4›",
			"So we round 2.6 to 3.":                                      "3",
			"It rose from 3 to 5.":                                       "5",
			"The ratio is 3 : 2.":                                        "‹3:2›",
			"气温是零下3度。":                                                   "-3",
		},
	} {
		for text, want := range texts {
			if found, at := Read(text).Conclusion(t.Context()); describe(found) != want || at != place {
				t.Errorf("%q ends on %q at place %d, want %q at %d", text, describe(found), at, want, place)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("-$1,234.5e3 million 2 1/2% [1] 三百五 one hundred and two")
	f.Add(`The answer is (\frac{\sqrt{3}}{2}, 2^{x}) = \boxed{3亿5000万 or 三分之一}`)
	f.Fuzz(func(t *testing.T, written string) {
		text := Read(written)
		concluded, _ := text.Conclusion(t.Context())
		for _, n := range slices.Concat(slices.Collect(text.All()), concluded, text.Marked(), text.Whole()) {
			if !n.equals(n) {
				t.Errorf("found %+v in %q", n, written)
			}
		}
	})
}

func TestAMarkedNumberIsReadWholeWhateverComesBefore(t *testing.T) {
	pieces := strings.Fields(`1 0 12,400 .5 / - ^ ( ) [ ] { } \frac \sqrt \boxed \text π x 万 千 分之 又 三 点 one hundred point
		half million % = , or answer: #### e × ² ½ $ K ** Check: to`)
	pieces = append(pieces, " ", " ", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var noise strings.Builder
		for range 12 {
			noise.WriteString(pieces[random.IntN(len(pieces))])
		}
		concluded, _ := Read(noise.String()).Conclusion(t.Context())
		for _, n := range slices.AppendSeq(concluded, Read(noise.String()).All()) {
			if n.Text == "" || !n.equals(n) {
				t.Errorf("found %+v in %q", n, noise.String())
			}
		}
		if n, ok := Read(noise.String()).Only(); ok && !n.equals(n) {
			t.Errorf("%q stands for %+v", noise.String(), n)
		}
		thousands, ones := 1+random.IntN(999), random.IntN(1000)
		text := fmt.Sprintf("%s\nThe answer is %d%s%03d.", noise.String(), thousands, []string{"", ",", `\,`, "{,}"}[random.IntN(4)], ones)
		if got := describe(Read(text).Marked()); got != strconv.Itoa(thousands*1000+ones) {
			t.Errorf("%q marks %s", text, got)
		}
	}
}
