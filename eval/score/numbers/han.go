package numbers

import (
	"math/big"
	"regexp"
	"strings"
)

const (
	hanDigits   = `零〇一二两兩三四五六七八九`
	hanPlaces   = `十百千万萬亿億`
	hanNumerals = `[` + hanDigits + hanPlaces + `]+`
	// A run that ends in 十 or 刻 after its 点 is a time of day.
	hanDecimal = hanNumerals + `(?:点[` + hanDigits + `]+[十刻万萬亿億]?)?`
)

var hanValues = map[rune]int64{
	'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '兩': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
	'十': 10, '百': 100, '千': 1000, '万': 1e4, '萬': 1e4, '亿': 1e8, '億': 1e8,
}

var (
	hanNumber   = regexp.MustCompile(hanDecimal)
	hanFraction = regexp.MustCompile(`(?:` + hanNumerals + `又)?` + hanNumerals + `分之(?:` + hanDecimal + `| ?\d)`)
	// hanGroup matches digits with their places. The 千 of 千克 or 千米 belongs to a unit, as "kilo" does.
	hanGroup = regexp.MustCompile(`^零? ?(\d+(?:\.\d+)?|[` + hanDigits + `])? ?(?:千[克米瓦卡焦帕赫]|([` + hanPlaces + `]+))`)
	// hanTail matches the digits after the last place. In 3万一年, "30,000 a year", 一 is no digit.
	hanTail = regexp.MustCompile(`^(零)?(\d+|[二三四五六七八九])`)
)

// hanFractionsToDigits rewrites 三分之一 as 3分之1. Such words can mean nothing but a number, so they count beside digits.
func hanFractionsToDigits(text string) string {
	if !strings.Contains(text, "分之") {
		return text
	}
	return hanFraction.ReplaceAllStringFunc(text, func(fraction string) string {
		return hanNumber.ReplaceAllStringFunc(fraction, hanToDigits)
	})
}

// hanToDigits rewrites Chinese numerals, which go by place (三百零五, 三百五) or digit by digit (二〇二四).
func hanToDigits(written string) string {
	if whole, decimals, ok := strings.Cut(written, "点"); ok {
		if strings.ContainsAny(decimals, "十刻") {
			return hanToDigits(whole) + "点" + digitByDigit(decimals)
		}
		return hanToDigits(whole) + "." + digitByDigit(decimals)
	}
	if !strings.ContainsAny(written, hanPlaces) || len(written) > maxDigits {
		return digitByDigit(written)
	}
	var run []numeral
	for _, r := range written {
		run = append(run, word(hanValues[r], 10))
	}
	return total(withImpliedPlace(run), 1e4).RatString()
}

func digitByDigit(written string) string {
	return strings.Map(func(r rune) rune {
		if value, ok := hanValues[r]; ok && value < 10 {
			return '0' + rune(value)
		}
		return r
	}, written)
}

// withImpliedPlace gives a last digit the place below the one before it: 三百五 is 350, and 3万5 is 35,000.
func withImpliedPlace(run []numeral) []numeral {
	if last := len(run) - 1; last > 0 && run[last].place == 0 && run[last-1].place >= 100 &&
		run[last].digits.Cmp(big.NewRat(10, 1)) < 0 {
		run[last].digits.Mul(run[last].digits, big.NewRat(run[last-1].place/10, 1))
	}
	return run
}

// hanPlaces takes in the rest of 1.5万, 3亿5000万 or 1万2.
func (t *term) hanPlaces(after string) {
	run, rest := []numeral{{digits: t.Value}}, after
	for {
		m := hanGroup.FindStringSubmatch(rest)
		if m == nil || m[2] == "" || len(run) == 1 && m[1] != "" {
			break
		}
		if m[1] != "" {
			run = append(run, numeral{digits: parseRun(digitByDigit(m[1]))})
		}
		for _, r := range m[2] {
			run = append(run, word(hanValues[r], 10))
		}
		rest = rest[len(m[0]):]
	}
	if len(run) == 1 {
		return
	}
	if m := hanTail.FindStringSubmatch(rest); m != nil {
		if m[1] != "" {
			run = append(run, word(0, 10))
		}
		run, rest = append(run, numeral{digits: parseRun(digitByDigit(m[2]))}), rest[len(m[0]):]
	}
	t.Value, t.length = total(withImpliedPlace(run), 1e4), t.length+len(after)-len(rest)
}
