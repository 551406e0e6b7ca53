package numbers

import (
	"math/big"
	"regexp"
	"strings"
)

// maxDigits is the length past which a run of digits has no value: exact arithmetic on it would take too long.
const maxDigits = 400

var (
	digitRun = regexp.MustCompile(`^(?:\d{1,3}(?:[ ']\d{3}\b)+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)`)

	commaGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$`)
	pointGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:\.\d{3})+(?:\.\d{3}|,\d+)$`)
	ungroup     = strings.NewReplacer(" ", "", "'", "")

	divisor = regexp.MustCompile(`^(?:/| / )(\d+(?:[.,]\d+)*)`)
	// The groups of a fraction after a whole number are its numerator and denominator, in Chinese the other way round.
	addedFraction = regexp.MustCompile(`^(?:(?: +| and )(\d{1,9})/(\d{1,9})\b|又(\d{1,9})分之(\d{1,9})| and a half\b|[个年天岁米斤倍周]半)`)
	hanNumerator  = regexp.MustCompile(`^分之 ?(\d+(?:\.\d+)?)`)
	exponent      = regexp.MustCompile(`^(?:[eE]| ?[×·x*] ?10\^)(?:\{([-+]?\d{1,3})\}|([-+]?\d{1,3})\b)`)
	percent       = regexp.MustCompile(`^(?i) ?(?:%|per ?cent\b)`)
	magnitude     = regexp.MustCompile(`^ ?(?i:(hundred|thousand|million|billion|trillion|bn))\b`)
	// K, M and B are units too, so only k counts outside money.
	shortMagnitude = regexp.MustCompile(`^k\b`)
	moneyMagnitude = regexp.MustCompile(`(\p{Sc}\d[\d.,]*)([KMB])\b`)
)

// number reads the digits that text starts with, and all after them that is part of their value.
// Digits that are not one number, such as 1,2,3 or 1.5.2024, are an expression.
func number(text string) term {
	run := digitRun.FindString(text)
	t := term{Number: Number{Value: parseRun(run)}, length: len(run), numeric: run != ""}
	if t.Value == nil {
		return t
	}
	for _, extend := range []func(*term, string){
		(*term).fraction, (*term).exponent, (*term).hanPlaces, (*term).hanFraction, (*term).magnitudes, (*term).percent,
	} {
		extend(&t, text[t.length:min(len(text), t.length+maxDigits)])
	}
	return t
}

// parseRun reads digits with separators. One comma before three digits separates thousands, and one point never does.
func parseRun(run string) *big.Rat {
	switch {
	case len(run) > maxDigits:
		return nil
	case commaGroups.MatchString(run):
		run = strings.ReplaceAll(run, ",", "")
	case pointGroups.MatchString(run):
		run = strings.ReplaceAll(run, ".", "")
	}
	value, _ := new(big.Rat).SetString(strings.ReplaceAll(ungroup.Replace(run), ",", "."))
	return value
}

// fraction takes in the rest of 3/4, 2 1/2 or "2 and a half".
func (t *term) fraction(after string) {
	if m := divisor.FindStringSubmatch(after); m != nil {
		if by := parseRun(m[1]); by != nil && by.Sign() != 0 {
			t.Value.Quo(t.Value, by)
			t.length += len(m[0])
		}
	} else if m := addedFraction.FindStringSubmatch(after); m != nil && t.Value.IsInt() {
		above, below := parseRun(m[1]+m[4]), parseRun(m[2]+m[3])
		if above == nil {
			above, below = big.NewRat(1, 1), big.NewRat(2, 1)
		}
		if above.Cmp(below) < 0 {
			t.Value.Add(t.Value, above.Quo(above, below))
			t.length += len(m[0])
		}
	}
}

// hanFraction takes in the numerator of a Chinese fraction, which follows its denominator. 100分之 is per cent.
func (t *term) hanFraction(after string) {
	if m := hanNumerator.FindStringSubmatch(after); m != nil && t.Value.Sign() != 0 {
		above := parseRun(m[1])
		if t.Percent = t.Value.Cmp(big.NewRat(100, 1)) == 0; !t.Percent {
			above.Quo(above, t.Value)
		}
		t.Value, t.length = above, t.length+len(m[0])
	}
}

func (t *term) exponent(after string) {
	if m := exponent.FindStringSubmatch(after); m != nil {
		power, _ := new(big.Rat).SetString("1e" + m[1] + m[2])
		t.Value.Mul(t.Value, power)
		t.length += len(m[0])
	}
}

var smallerPart = regexp.MustCompile(`^ (\d{1,3}) (thousand|million|billion)\b`)

// magnitudes takes in the rest of 4k, "2 hundred thousand" or "1 million 200 thousand".
func (t *term) magnitudes(after string) {
	rest, factor := after, int64(0)
	if shortMagnitude.MatchString(rest) {
		t.Value.Mul(t.Value, big.NewRat(1e3, 1))
		rest = rest[1:]
	}
	for m := magnitude.FindStringSubmatch(rest); m != nil; m = magnitude.FindStringSubmatch(rest) {
		rest, factor = rest[len(m[0]):], englishWords[strings.ToLower(m[1])]
		t.Value.Mul(t.Value, big.NewRat(factor, 1))
	}
	for factor > 0 {
		m := smallerPart.FindStringSubmatch(rest)
		if m == nil || englishWords[m[2]] >= factor {
			break
		}
		rest, factor = rest[len(m[0]):], englishWords[m[2]]
		t.Value.Add(t.Value, new(big.Rat).Mul(parseRun(m[1]), big.NewRat(factor, 1)))
	}
	t.length += len(after) - len(rest)
}

func (t *term) percent(after string) {
	if mark := percent.FindString(after); mark != "" {
		t.Percent, t.length = true, t.length+len(mark)
	}
}

// spellMoney writes out the K, M or B of a sum of money: $5M is $5 million.
func spellMoney(text string) string {
	if !strings.ContainsAny(text, "KMB") {
		return text
	}
	return moneyMagnitude.ReplaceAllStringFunc(text, func(sum string) string {
		last := len(sum) - 1
		return sum[:last] + map[byte]string{'K': " thousand", 'M': " million", 'B': " billion"}[sum[last]]
	})
}
