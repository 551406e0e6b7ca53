package score

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"assay/eval"
)

// textRule compares the output with the value. yes and no are the verbs of its finding.
func textRule(holds func(output, value string) bool, yes, no string) builder {
	return func(r *ruleSpec, scope eval.Scope) (test, error) {
		template, err := r.parseText("value", r.Value, scope)
		return func(c eval.Case) (float64, string, error) {
			value, err := fill(template, c)
			switch {
			case err != nil:
				return 0, "", err
			case holds(r.normalize(c.Output), r.normalize(value)):
				return 1, "the output " + yes + " " + quote(value), nil
			}
			return 0, "the output " + no + " " + quote(value), nil
		}, err
	}
}

func regexRule(r *ruleSpec, scope eval.Scope) (test, error) {
	template, err := parseValue("value", r.Value, scope)
	if err != nil {
		return nil, err
	}
	anyRow := eval.Case{Row: eval.Row{Header: scope.Header, Cells: make([]string, len(scope.Header.Columns))}}
	constant, err := r.compile(template.Render(anyRow, func(string) string { return "x" }))
	if err != nil {
		return nil, eval.Invalid("value", "%v", err)
	}
	return func(c eval.Case) (float64, string, error) {
		pattern, output := constant, c.Output
		if !template.Constant() {
			var err error
			if pattern, err = r.patternFor(template, c); err != nil {
				return 0, "", err
			}
		}
		if !r.MatchSpace {
			output = strings.TrimSpace(output)
		}
		if span := pattern.FindStringIndex(output); span != nil {
			return 1, "the pattern matches " + quote(output[span[0]:span[1]]), nil
		}
		return 0, "nothing in the output matches " + quote(pattern.String()), nil
	}, nil
}

// patternFor puts a row's cells into the pattern as literal text. A blank one would match anywhere, so it is an error.
func (r *ruleSpec) patternFor(template *eval.Template, c eval.Case) (*regexp.Regexp, error) {
	err := checkReference(template, c)
	pattern := template.Render(c, func(cell string) string {
		if blank(cell) && err == nil {
			err = errBlankValue
		}
		if !r.MatchSpace {
			cell = strings.TrimSpace(cell)
		}
		return strings.ReplaceAll(regexp.QuoteMeta(cell), "-", `\-`)
	})
	if err != nil {
		return nil, err
	}
	return r.compile(pattern)
}

var unsupportedSyntax = regexp.MustCompile(`^(\(\?<?[=!]|\\[1-9])`)

func (r *ruleSpec) compile(pattern string) (*regexp.Regexp, error) {
	if r.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	compiled, err := regexp.Compile(pattern)
	fault, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok:
		return compiled, err
	case unsupportedSyntax.MatchString(fault.Expr):
		return nil, fmt.Errorf("Patterns cannot look ahead, look behind or refer back, as %s does. "+
			"Use several rules, or a Python scorer.", quote(fault.Expr))
	}
	return nil, fmt.Errorf("The pattern is not a valid regular expression: %s in %s.", fault.Code, quote(fault.Expr))
}
