package numbers

import "regexp"

const (
	checkLabel = `(?i:(?:(?:quick|sanity|double|to|let's|let me)[ -])?(?:check|verify|verification)|note|验算|验证|检验|注意?)`
	amount     = `\p{Sc}?\d+(?:,\d{3})*(?:\.\d+)?%?`
)

var (
	// check matches the paragraph under a heading such as "Check", or the sentence after such a label.
	check = regexp.MustCompile(`(?m)(?:^|[.。] ?)[^\pL\d\n]*` + checkLabel +
		`(?:[*: ]*\r?\n\s*(?:.*\S.*\n?)+|\**:(?:[^.。\n]|\.\S)*)`)
	// inBrackets matches brackets that no operator joins to their neighbours. Its second group is their content.
	inBrackets  = regexp.MustCompile(`([^\s=≈+×·÷/^-])\s+[*_]*\(([^()\n]*)\)([^\d(+×·÷/^-]|$)`)
	measure     = regexp.MustCompile(`^[≈~ ]*` + amount + ` [\pL.]+$`)
	calculation = regexp.MustCompile(`^` + amount + `(?:(?: ?[-+×·÷x*=] ?| / )` + amount + `)+$`)
)

// withoutAsides takes out what comments on a result: a check or a note, and words, a measure or a calculation in brackets.
// Other brackets, such as (3, 4) or (x + 1), may be the result itself.
func withoutAsides(text string) string {
	return inBrackets.ReplaceAllStringFunc(check.ReplaceAllString(text, "\n"), func(match string) string {
		if m := inBrackets.FindStringSubmatch(match); prose.MatchString(m[2]) || measure.MatchString(m[2]) || calculation.MatchString(m[2]) {
			return m[1] + m[3]
		}
		return match
	})
}
