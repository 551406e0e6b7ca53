package score

import (
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"assay/eval"
)

// errBlankValue keeps a blank cell from passing: every text contains the empty one.
var errBlankValue = errors.New("The value to compare with is blank in this row.")

// parseValue parses a rule's value, which key names.
func parseValue(key, text string, scope eval.Scope) (*eval.Template, error) {
	if text == "" {
		return nil, eval.Invalid(key, "Enter the value to compare with: a text, or a column such as {{reference}}.")
	}
	var problems eval.Problems
	template, err := eval.ParseTemplate(text, scope)
	problems.Nest(key, err)
	return template, problems.Err()
}

// parseText is parseValue for a value that is compared as text, where space alone may count for nothing.
func (r *ruleSpec) parseText(key, text string, scope eval.Scope) (*eval.Template, error) {
	if blank(text) && !r.MatchSpace {
		text = ""
	}
	return parseValue(key, text, scope)
}

// fill renders a value for a row. It fails if the value has variables and all of them are blank.
func fill(value *eval.Template, c eval.Case) (string, error) {
	if err := checkReference(value, c); err != nil {
		return "", err
	}
	filled := value.Constant()
	text := value.Render(c, func(cell string) string {
		filled = filled || !blank(cell)
		return cell
	})
	if !filled {
		return "", errBlankValue
	}
	return text, nil
}

// normalize removes from text the differences that the rule disregards.
func (r *ruleSpec) normalize(text string) string {
	ascii := !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
	if !r.MatchUnicode && !ascii {
		text = norm.NFKC.String(text)
	}
	if r.IgnoreCase || r.op.Takes("match_case") && !r.MatchCase {
		if ascii {
			text = strings.ToLower(text)
		} else {
			text = cases.Fold().String(text)
		}
	}
	if r.op.Takes("match_space") && !r.MatchSpace {
		text = strings.Join(strings.Fields(text), " ")
	}
	return text
}
