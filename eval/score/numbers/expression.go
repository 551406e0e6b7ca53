package numbers

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// term is the number or expression that a text starts with. Its length is 0 if there is none.
type term struct {
	Number
	length int
	// numeric says that it holds a number or a constant such as π, and variable that it holds a letter such as x.
	numeric, variable bool
}

// join gives the expression that t makes with the term that starts gap bytes after it.
func (t term) join(gap int, next term) term {
	return term{length: t.length + gap + next.length, numeric: t.numeric || next.numeric, variable: t.variable || next.variable}
}

var (
	// A dash, a star or a slash is an operator only with space on both sides or neither: "5 -3" is two numbers.
	operator = regexp.MustCompile(`^(?: ?[+×·÷^±≤≥] ?|\*\*|[-–~*/点]| (?:[-–*/x<>:]|plus|minus|times|divided by|to the power of|point) )\p{Sc}?`)
	// beforeFactor matches what leads on to a term that needs no operator: the 30 of 10:30, the π of 2 π.
	beforeFactor = regexp.MustCompile(`^(?:(:)\d|(\.)\\overline|( +)(?:[√π]|pi\b|\\frac|` + functions + `))`)
	function     = regexp.MustCompile(`^(?:√(?:\[\d+\])?|\\(?:frac|binom|overline)|` + functions + `(?:[_^](?:\{\w+\}|\w))?) ?`)
	variables    = regexp.MustCompile(`^(?:[a-ceijnqrxyz]|[a-cx-z]{2,3})$`)
	// notVariable matches the short words that are spelled with the letters of variables.
	notVariable = regexp.MustCompile(`^(?:a \pL|by|cc)`)
	subscript   = regexp.MustCompile(`^_(?:\{\w+\}|\w)`)
)

const functions = `(?:sqrt|\\(?:(?:arc)?(?:sin|cos|tan)|cot|sec|csc|log|ln|exp)|ln|log|sin|cos|tan)`

// expression reads the longest run of terms that operators, or standing side by side, join together.
func expression(text string, depth int) term {
	t := operand(text, depth)
	for t.length > 0 {
		gap, next := following(text[t.length:], depth)
		if next.length == 0 {
			break
		}
		t = t.join(gap, next)
	}
	return t
}

// following reads the term that continues an expression, and the gap before it.
func following(text string, depth int) (int, term) {
	if sign := operator.FindString(text); sign != "" {
		if exponent := braced(text[len(sign):]); exponent != "" {
			return len(sign), term{length: len(exponent)}
		}
		return len(sign), signed(text[len(sign):], depth, operand)
	}
	if m := beforeFactor.FindStringSubmatch(text); m != nil {
		gap := len(m[1] + m[2] + m[3])
		return gap, operand(text[gap:], depth)
	}
	if strings.HasPrefix(text, ".") {
		return 0, term{}
	}
	return 0, operand(text, depth)
}

// signed reads a term that may have a minus before it.
func signed(text string, depth int, read func(string, int) term) term {
	rest, negative := strings.CutPrefix(text, "-")
	t := read(rest, depth)
	if negative && t.length > 0 {
		if t.length++; t.Value != nil {
			t.Value.Neg(t.Value)
		}
	}
	return t
}

// operand reads a number, a constant, a variable, a bracket, or a function with its argument.
func operand(text string, depth int) term {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case first >= '0' && first <= '9' || first == '.':
		return number(text)
	case first == 'π' || first == '∞' || first == 'θ':
		return term{length: size, numeric: true}
	case depth == maxDepth:
		return term{}
	case first == '(':
		return bracket(text, depth+1)
	case first == '√' || first == '\\':
		return call(text, depth+1)
	}
	switch word := leadingLetters(text); {
	case word == "" || len(word) > 4:
	case word == "pi":
		return term{length: len(word), numeric: true}
	case word == "sqrt" || len(word) > 1 && strings.HasPrefix(text[len(word):], "("):
		return call(text, depth+1)
	case len(word) < 4 && variables.MatchString(word) && !notVariable.MatchString(text):
		return term{length: len(word) + len(subscript.FindString(text[len(word):])), variable: true}
	}
	return term{}
}

// call reads a function with its arguments.
func call(text string, depth int) term {
	name := len(function.FindString(text))
	if name == 0 {
		return term{}
	}
	t := term{length: name, numeric: true}
	for arguments := 0; arguments < 2 && braced(text[t.length:]) != ""; arguments++ {
		t.length += len(braced(text[t.length:]))
	}
	if t.length > name {
		return t
	}
	if argument := operand(text[name:], depth); argument.length > 0 {
		return t.join(0, argument)
	}
	return term{}
}
