package numbers

import (
	"math/big"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxDigits is the length past which a run of digits is no number: exact arithmetic on it would take too long.
const maxDigits = 400

var (
	digitRun = regexp.MustCompile(`\d{1,3}(?:[ ']\d{3}\b)+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+`)
	digits   = regexp.MustCompile(`\d+`)

	commaGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`)
	pointGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:\.\d{3})+(?:\.\d{3}|,\d+)$`)
	ungroup     = strings.NewReplacer(" ", "", "'", "")

	sign     = regexp.MustCompile(`(?:^|[^\p{Latin}\d)%-])((?:[-–]|minus |negative |负)\p{Sc}?)$`)
	divisor  = regexp.MustCompile(`^(?: +(\d{1,9}))?/(\d{1,9})(/\d|[.,]?\d)?`)
	exponent = regexp.MustCompile(`^(?:[eE]| ?[×x*] ?10\^\{?)([-+]?\d{1,3})\b\}?`)
	percent  = regexp.MustCompile(`^(?i) ?(?:%|per ?cent\b)`)
	suffix   = regexp.MustCompile(`^(?: ?(?i:(hundred|thousand|million|billion|trillion|bn)\b)|` +
		` ?([百千]?[万萬亿億]+)|([kKMB])\b)`)
)

// inDigits finds the numbers that are written in digits.
func inDigits(text string) []Number {
	var found []Number
	for at := 0; ; {
		span := digitRun.FindStringIndex(text[at:])
		if span == nil {
			return found
		}
		n := Number{start: at + span[0], end: at + span[1]}
		previous, _ := utf8.DecodeLastRuneInString(text[:n.start])
		if text[n.start] == '.' && (unicode.IsLetter(previous) || previous == '.') {
			at = n.start + 1 // a full stop, not a decimal point
			continue
		}
		if n.Value = parseRun(text[n.start:n.end]); n.Value == nil {
			found = append(found, parts(text, n)...)
		} else if !isName(text[:n.start]) {
			n.extend(text)
			found = append(found, n)
		}
		at = n.end
	}
}

// isName reports whether digits after this text belong to a name such as B12 or CO2, as against a sum such as 3x4.
func isName(before string) bool {
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return unicode.Is(unicode.Latin, r) })):]
	switch word {
	case "", "x", "USD", "EUR", "GBP", "CNY", "RMB", "JPY", "CHF", "INR", "Rs":
		return false
	}
	return true
}

// parseRun reads digits with separators. One comma before three digits separates thousands, and one point never does.
func parseRun(run string) *big.Rat {
	if len(run) > maxDigits {
		return nil
	}
	switch {
	case commaGroups.MatchString(run):
		run = strings.ReplaceAll(run, ",", "")
	case pointGroups.MatchString(run):
		run = strings.ReplaceAll(run, ".", "")
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(ungroup.Replace(run), ",", "."))
	return value
}

// parts reads a run that is not one number, such as 1,2,3 or a date, as several.
func parts(text string, run Number) []Number {
	var found []Number
	for _, span := range digits.FindAllStringIndex(text[run.start:run.end], -1) {
		n := Number{start: run.start + span[0], end: run.start + span[1]}
		if n.Value = parseRun(text[n.start:n.end]); n.Value != nil {
			found = append(found, n)
		}
	}
	return found
}

// extend takes in what stands around the digits: a divisor, an exponent, a magnitude, a percent sign, a minus.
func (n *Number) extend(text string) {
	after := func() string { return text[n.end:min(len(text), n.end+32)] }
	before := text[max(0, n.start-16):n.start]
	if m := divisor.FindStringSubmatch(after()); m != nil && m[3] == "" && !strings.HasSuffix(before, "/") {
		if by := parseRun(m[2]); by.Sign() != 0 {
			if n.end += len(m[0]); m[1] == "" {
				n.Value.Quo(n.Value, by)
			} else {
				n.Value.Add(n.Value, by.Quo(parseRun(m[1]), by))
			}
		}
	}
	if m := exponent.FindStringSubmatch(after()); m != nil {
		power, _ := new(big.Rat).SetString("1e" + m[1])
		n.Value.Mul(n.Value, power)
		n.end += len(m[0])
	}
	if m := suffix.FindStringSubmatch(after()); m != nil {
		previous, _ := utf8.DecodeLastRuneInString(before)
		if factor := magnitude(m, unicode.Is(unicode.Sc, previous)); factor != 0 {
			n.Value.Mul(n.Value, big.NewRat(factor, 1))
			n.end += len(m[0])
		}
	}
	if mark := percent.FindString(after()); mark != "" {
		n.Percent, n.end = true, n.end+len(mark)
	}
	if m := sign.FindStringSubmatch(before); m != nil {
		n.Value.Neg(n.Value)
		n.start -= len(m[1])
	}
}

// magnitude returns the factor of a match of suffix, or 0. K, M and B are units too, so they count only in money.
func magnitude(match []string, money bool) int64 {
	switch word, han, letter := match[1], match[2], match[3]; {
	case word != "":
		return englishWords[strings.ToLower(word)]
	case han != "":
		value, _ := hanNumber("一" + han)
		return value
	case letter == "k" || money:
		return map[string]int64{"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}[letter]
	}
	return 0
}
