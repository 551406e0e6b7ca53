package numbers

import (
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"
)

var englishWords = map[string]int64{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
	"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
	"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12,
}

var hanWords = map[rune]int64{
	'零': 0, '〇': 0, '一': 1, '二': 2, '两': 2, '兩': 2, '三': 3, '四': 4, '五': 5, '六': 6, '七': 7, '八': 8, '九': 9,
	'十': 10, '百': 100, '千': 1000, '万': 1e4, '萬': 1e4, '亿': 1e8, '億': 1e8,
}

var (
	word = regexp.MustCompile(`[A-Za-z]+|[零〇一二两兩三四五六七八九十百千万萬亿億]+`)
	// These hold a number's word without meaning a number.
	idiom = regexp.MustCompile(`(?i)\b(?:no|the|this|that|which|any|every|each) one\b|\bone (?:of|another|can|may|might)\b|` +
		`[第唯统統同万萬之]一|一[般些定起样樣直切旦下致共]|十分[^钟鐘]|百分之|千万[不别要]`)
	fractional = regexp.MustCompile(`(?i)\b(?:point|half|halves|thirds?|quarters?|fifths?|tenths?)\b|` +
		`[点點分][之零一二三四五六七八九]|半`)
)

// inWords finds the whole numbers that are spelled out in English or Chinese.
// It finds none in a text that may spell out a fraction, whose parts would read as wrong numbers.
func inWords(text string) []Number {
	text = idiom.ReplaceAllStringFunc(text, func(match string) string { return strings.Repeat(".", len(match)) })
	if fractional.MatchString(text) {
		return nil
	}
	var found []Number
	var run []int64
	for _, span := range word.FindAllStringIndex(text, -1) {
		n, written := Number{start: span[0], end: span[1]}, strings.ToLower(text[span[0]:span[1]])
		value, ok := englishWords[written]
		switch {
		case written[0] >= utf8.RuneSelf:
			value, ok = hanNumber(written)
			run = nil
		case !ok:
		case len(run) > 0 && follows(run[len(run)-1], value, text[found[len(found)-1].end:n.start]):
			run = append(run, value)
			n.start, found = found[len(found)-1].start, found[:len(found)-1]
			if value, ok = total(run, 1e3); !ok {
				return nil
			}
		default:
			run = []int64{value}
		}
		if ok {
			n.Value = big.NewRat(value, 1)
			found = append(found, n)
		}
	}
	for i := range found {
		found[i].extend(text)
	}
	return found
}

// follows reports whether an English word goes on with the number of the word before it.
func follows(previous, value int64, gap string) bool {
	if gap != " " && gap != "-" && (gap != " and " || previous < 100 || value >= 100) {
		return false
	}
	return previous >= 100 || value >= 100 || previous >= 20 && value < 10
}

// hanNumber reads Chinese numerals: by place (三百零五, 三百五) or digit by digit (二〇二四).
func hanNumber(written string) (int64, bool) {
	var run []int64
	var byDigit int64
	places := false
	for _, r := range written {
		run, byDigit = append(run, hanWords[r]), byDigit*10+hanWords[r]
		places = places || hanWords[r] >= 10
	}
	if !places {
		return byDigit, len(run) <= 18
	}
	if last := len(run) - 1; last > 0 && run[last] < 10 && run[last-1] >= 100 {
		value, ok := total(run[:last], 1e4)
		return value + run[last]*run[last-1]/10, ok
	}
	return total(run, 1e4)
}

// total adds up number words. Those from group up multiply all that is smaller before them.
func total(run []int64, group int64) (int64, bool) {
	const largest = 1e15
	var sum, section, digit, lastGroup int64
	for _, value := range run {
		switch {
		case value >= group:
			section += digit
			if value > lastGroup {
				section, sum = section+sum, 0
			}
			if section = max(section, 1); section > largest/value {
				return 0, false
			}
			sum, section, digit, lastGroup = sum+section*value, 0, 0, value
		case value == 100 || group == 1e4 && value >= 10:
			section, digit = section+max(digit, 1)*value, 0
		default:
			digit += value
		}
	}
	return sum + section + digit, len(run) <= 40
}
