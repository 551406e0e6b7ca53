package score

import (
	"regexp"
	"strings"

	"assay/eval"
)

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
	return func(e *effort, c eval.Case) (result, error) {
		output := c.Output
		if !r.MatchSpace {
			output = strings.TrimSpace(output)
		}
		if template.Constant() {
			return search(e, constant, output)
		}
		cases, err := eachAnswer(template, c)
		if err != nil {
			return result{}, err
		}
		return best(cases, func(c eval.Case) (result, error) {
			p, err := r.patternFor(e, template, c)
			if err != nil {
				return result{}, err
			}
			return search(e, p, output)
		})
	}, nil
}

func search(e *effort, p pattern, output string) (result, error) {
	span, err := p.find(e, output)
	if span != nil {
		return finding(1, "the pattern matches %s", quotation(output[span[0]:span[1]])), nil
	}
	return finding(0, "nothing in the output matches %s", quotation(p.String())), err
}

// patternFor puts a row's cells into the pattern as literal text. A blank one would match anywhere, so it is an error.
func (r *ruleSpec) patternFor(e *effort, template *eval.Template, c eval.Case) (pattern, error) {
	var err error
	written := template.Render(c, func(cell string) string {
		if eval.Blank(cell) {
			err = errBlankValue
		}
		if !r.MatchSpace {
			cell = strings.TrimSpace(cell)
		}
		return strings.ReplaceAll(regexp.QuoteMeta(cell), "-", `\-`)
	})
	if err == nil {
		err = e.read(toParse, written)
	}
	if err != nil {
		return pattern{}, err
	}
	return r.compile(written)
}

func (r *ruleSpec) compile(written string) (pattern, error) {
	if r.IgnoreCase {
		written = "(?i)" + written
	}
	return compilePattern(written)
}
