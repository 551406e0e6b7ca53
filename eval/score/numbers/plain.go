package numbers

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

var (
	// Full-width commas and brackets part clauses. Folded without a space, they would join the digits around them.
	signs = strings.NewReplacer("，", "; ", "（", " (", "−", "-", "⁄", "/", "⋅", "·", "٫", ".", "٬", ",", "’", "'",
		"\u00a0", " ", "\u2009", " ", "\u202f", " ",
		"the square root of ", "√", "square root of ", "√", "根号", "√", " squared", "^2", " cubed", "^3")
	latexSigns = strings.NewReplacer(`\text{,}`, ",", "{,}", ",",
		`\!`, "", `\,`, " ", `\;`, " ", `\:`, " ", `\ `, " ", `\%`, "%", `\$`, "$",
		`\(`, " ", `\)`, " ", `\[`, " ", `\]`, " ", `^\circ`, "°", `^{\circ}`, "°")
	latexCommand = regexp.MustCompile(`\\[a-zA-Z]+`)
	latexWords   = map[string]string{
		`\left`: "", `\right`: "", `\displaystyle`: "", `\quad`: " ", `\dfrac`: `\frac`, `\tfrac`: `\frac`, `\fbox`: `\boxed`,
		`\times`: "×", `\cdot`: "·", `\div`: "÷", `\pm`: "±", `\approx`: "≈", `\le`: "≤", `\leq`: "≤", `\ge`: "≥", `\geq`: "≥",
		`\sqrt`: "√", `\pi`: "π", `\infty`: "∞", `\theta`: "θ", `\mu`: "μ", `\Omega`: "Ω",
	}
	latexText     = regexp.MustCompile(`~?\\(?:text(?:bf|rm|it)?|math(?:rm|bf)|mbox)\{[ ~]*([^{}]*)\}`)
	latexFraction = regexp.MustCompile(`(\w?)\\frac ?(?:\{(-?\d+(?:[.,]\d+)*)\}|(\d)) ?(?:\{(\d+(?:[.,]\d+)*)\}|(\d))`)
	raised        = regexp.MustCompile(`⁻?[⁰¹²³⁴-⁹]+|[¼-¾⅐-⅞]`)
	hanPower      = regexp.MustCompile(`的(\d+)次方`)
)

// plain rewrites LaTeX, every script's digits, and the signs that go with them, so that each thing has one spelling.
func plain(text string) string {
	if strings.Contains(text, `\`) || strings.Contains(text, "{,}") {
		text = fromLaTeX(text)
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = raised.ReplaceAllStringFunc(text, func(match string) string {
			lowered := norm.NFKC.String(match)
			if strings.Contains(lowered, "⁄") {
				return " " + lowered
			}
			return "^" + lowered
		})
		text = strings.Map(asciiDigit, width.Fold.String(signs.Replace(text)))
		return hanFractionsToDigits(hanPower.ReplaceAllString(text, "^$1"))
	}
	return signs.Replace(text)
}

func fromLaTeX(text string) string {
	text = latexCommand.ReplaceAllStringFunc(latexSigns.Replace(text), func(command string) string {
		if sign, ok := latexWords[command]; ok {
			return sign
		}
		return command
	})
	return latexFraction.ReplaceAllStringFunc(latexText.ReplaceAllString(text, " $1"), func(match string) string {
		// The space keeps the whole part of 2\frac{1}{2} out of the numerator.
		m := latexFraction.FindStringSubmatch(match)
		return strings.TrimPrefix(m[1]+" "+m[2]+m[3]+"/"+m[4]+m[5], " ")
	})
}

func asciiDigit(r rune) rune {
	if r < utf8.RuneSelf || !unicode.IsDigit(r) {
		return r
	}
	// Unicode keeps digits in runs of ten, from zero up.
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

var (
	spellings = strings.NewReplacer(`\frac`, "", "}{", ")/(", "{", "(", "}", ")", "**", "^", "*", "×", "·", "×", "–", "-",
		"sqrt", "√", "pi", "π", `\`, "", "$", "", ";", ",")
	dropBrackets       = strings.NewReplacer("(", "", ")", "")
	bracketedItem      = regexp.MustCompile(`\((√?(?:[\d.]+|\pL))\)|\^\((-[\d.]+)\)`)
	bracketedNumerator = regexp.MustCompile(`(^|[-+(,])\(([^-+(),]+)\)/`)
	impliedProduct     = regexp.MustCompile(`×([\pL√(])`)
)

// canonical spells an expression one way, so that \frac{\sqrt{3}}{2} and sqrt(3) / 2 are the same text.
func canonical(text string) string {
	text = spellings.Replace(strings.Join(strings.Fields(text), ""))
	for range 2 { // the second pass frees an item such as (√(3))
		text = bracketedItem.ReplaceAllStringFunc(text, dropBrackets.Replace)
	}
	return impliedProduct.ReplaceAllString(bracketedNumerator.ReplaceAllString(text, "$1$2/"), "$1")
}
