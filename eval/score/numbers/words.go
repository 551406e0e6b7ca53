package numbers

import (
	"fmt"
	"regexp"
	"strings"
)

var englishWords = map[string]int64{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
	"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
	"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12,
}

var denominators = map[string]int64{
	"half": 2, "halve": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8,
	"ninth": 9, "tenth": 10, "twelfth": 12, "sixteenth": 16, "twentieth": 20, "hundredth": 100, "thousandth": 1000,
}

const digitWords = `(?:zero|one|two|three|four|five|six|seven|eight|nine)`

var (
	letters = regexp.MustCompile(`[a-z]+`)
	// These hold a number's word without meaning a number.
	idiom = regexp.MustCompile(`\b(?:no|the|this|that|which|any|every|each) one\b|\bone (?:of|another|can|may|might)\b|` +
		`[第唯统統同万萬之]一|一[般些定起样樣直切旦下致共]|十分[^钟鐘]|千万[不别要]|千[克瓦]`)
	decimalWords  = regexp.MustCompile(` point(?: ` + digitWords + `\b)+`)
	fractionWords = regexp.MustCompile(`\b(and a|` + digitWords + `)[ -](hal(?:f|ve)|third|quarter|[a-z]+th)s?\b`)
	halves        = strings.NewReplacer("half a ", "1/2 ", "a half", "1/2", "一半", "1/2")
)

// wordsToDigits rewrites the numbers that are spelled out in English or Chinese. It leaves the text in lower case.
func wordsToDigits(text string) string {
	text = idiom.ReplaceAllString(strings.ToLower(text), "…")
	text = decimalWords.ReplaceAllStringFunc(text, func(match string) string {
		decimals := []byte{'.'}
		for _, digit := range strings.Fields(match)[1:] {
			decimals = append(decimals, '0'+byte(englishWords[digit]))
		}
		return string(decimals)
	})
	text = fractionWords.ReplaceAllStringFunc(text, func(match string) string {
		switch m := fractionWords.FindStringSubmatch(match); {
		case denominators[m[2]] == 0:
			return match
		case m[1] == "and a":
			return fmt.Sprintf("and 1/%d", denominators[m[2]])
		default:
			return fmt.Sprintf("%d/%d", englishWords[m[1]], denominators[m[2]])
		}
	})
	return hanNumber.ReplaceAllStringFunc(wholeWordsToDigits(halves.Replace(text)), hanToDigits)
}

func wholeWordsToDigits(text string) string {
	const longest = 40
	var rewritten strings.Builder
	var run []numeral
	var end int
	var previous int64
	flush := func() {
		if run != nil {
			rewritten.WriteString(total(run, 1e3).RatString())
		}
		run = nil
	}
	for _, span := range letters.FindAllStringIndex(text, -1) {
		value, ok := englishWords[text[span[0]:span[1]]]
		gap := text[end:span[0]]
		// The million of "2.5 million" is read with its digits.
		if !ok || value >= 100 && endsInDigit(strings.TrimSuffix(gap, " ")) {
			continue
		}
		if run == nil || len(run) == longest || !follows(previous, value, gap) {
			flush()
			rewritten.WriteString(gap)
		}
		run, previous, end = append(run, word(value, 100)), value, span[1]
	}
	flush()
	return rewritten.String() + text[end:]
}

func endsInDigit(text string) bool { return text != strings.TrimRight(text, "0123456789") }

// follows reports whether an English word goes on with the number of the word before it.
func follows(previous, value int64, gap string) bool {
	if gap != " " && gap != "-" && (gap != " and " || previous < 100 || value >= 100) {
		return false
	}
	return previous >= 100 || value >= 100 || previous >= 20 && value < 10
}
