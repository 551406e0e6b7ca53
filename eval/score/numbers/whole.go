package numbers

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
)

var (
	// name matches the left side of "x = 4" or "f(x) = 4".
	name = regexp.MustCompile(`^[\pL\s$*]+(?:_\w|_\{\w+\}|\(\w+\))?\s*[=≈]`)
	// units matches what can stand after a number and leave it a number: words, signs of money, degrees.
	units = regexp.MustCompile(`^(?:[\pL\s\p{Sc}°.*/·]|\^\{?-?\d\}?)*$`)
	or    = regexp.MustCompile(`,? or |或者?`)
	prose = regexp.MustCompile(`(?:^|[^\\\pL])\pL\pL|\p{Han}`)
)

// whole reads all of a text as one result, in each of its forms. What is not plainly a number is kept as text.
func whole(text string) []Number {
	text = strings.TrimFunc(text, isDecoration)
	var forms []Number
	sides := strings.FieldsFunc(text[len(name.FindString(text)):], func(r rune) bool { return r == '=' || r == '≈' })
	for _, side := range sides {
		if both := restated(side); both != nil {
			forms = append(forms, both...)
			continue
		}
		t, ok := onlyTerm(side)
		if !ok {
			t, ok = onlyTerm(wordsToDigits(side))
		}
		switch {
		case !ok && len(sides) == 1:
			return []Number{{Text: strings.TrimSpace(side)}}
		case !ok || t.variable && len(sides) > 1:
			return []Number{{Text: text}}
		}
		forms = append(forms, t.Number)
	}
	if forms == nil {
		return []Number{{Text: text}}
	}
	return forms
}

// restated reads one value in two forms, such as "0.5 or 50%" or "2/3 or 0.67". It returns nil for a hedge.
func restated(text string) []Number {
	sides := or.Split(text, 3)
	if len(sides) != 2 {
		return nil
	}
	first, firstOK := onlyTerm(sides[0])
	second, secondOK := onlyTerm(sides[1])
	if !firstOK || !secondOK || first.Value == nil || second.Value == nil {
		return nil
	}
	rounding := new(big.Rat)
	if _, decimals, ok := strings.Cut(strings.TrimSuffix(second.Text, "%"), "."); strings.Contains(first.Text, "/") && (ok || second.Percent) {
		rounding.SetString("0." + strings.Repeat("0", len(decimals)) + "5")
	}
	if !first.Near(second.Number, rounding) {
		return nil
	}
	return []Number{first.Number, second.Number}
}

// onlyTerm reads a text that is one term, with nothing after it but its units.
func onlyTerm(text string) (term, bool) {
	text = strings.TrimFunc(text, isDecoration)
	t := leadingTerm(text)
	rest := text[t.length:]
	return t, t.numeric && units.MatchString(rest) && !slices.ContainsFunc(strings.Fields(rest), variables.MatchString)
}

// Whole returns all of a short text as one result, such as the pair in "3, 4". It returns nil for a long text.
func (t Text) Whole() []Number {
	if len(t.plain) > maxBraced {
		return nil
	}
	return whole(strings.TrimSuffix(strings.TrimSpace(t.plain), "."))
}

// Only returns the number that a reference stands for: its marked result, its only number, or the one after its
// last equals sign. A reference of signs and digits without words, such as [2, 5), is one expression.
func (t Text) Only() (Number, bool) {
	forms := t.Marked()
	if forms == nil && !prose.MatchString(t.plain) && strings.ContainsAny(t.plain, "0123456789π∞") {
		forms = t.Whole()
	}
	if forms != nil {
		return forms[len(forms)-1], true
	}
	var last Number
	several := false
	for n := range t.All() {
		several, last = several || last.Text != "" && !n.equals(last), n
	}
	return last, last.Text != "" && (!several || last.afterEquals)
}
