package score

import (
	"strings"

	"assay/eval"
)

// textMatch is one way to compare the output with a value.
type textMatch struct {
	holds func(output, value string) bool
	// yes and no are the verbs of its finding.
	yes, no string
	// items, if set, compares the output with a list that is one answer, where its text as written does not match.
	items func(r *ruleSpec, e *effort, output string, items []item) (result, error)
}

var (
	matchEquals = textMatch{
		holds: func(a, b string) bool { return a == b }, yes: "equals", no: "does not equal", items: (*ruleSpec).equalsItems,
	}
	matchContains = containing(strings.Contains, "contains", "does not contain")
	matchWord     = containing(containsWord, "has the word", "does not have the word")
	matchStart    = textMatch{holds: strings.HasPrefix, yes: "starts with", no: "does not start with"}
	matchEnd      = textMatch{holds: strings.HasSuffix, yes: "ends with", no: "does not end with"}
)

func containing(holds func(output, value string) bool, yes, no string) textMatch {
	return textMatch{holds, yes, no, func(r *ruleSpec, e *effort, output string, items []item) (result, error) {
		return r.findItems(e, output, items, holds, true)
	}}
}

func (m textMatch) rule(r *ruleSpec, scope eval.Scope) (test, error) {
	template, err := r.parseText("value", r.Value, scope)
	return func(e *effort, c eval.Case) (result, error) {
		values, err := fill(template, c)
		if err == nil {
			err = e.read(toNormalize, c.Output)
		}
		if err != nil {
			return result{}, err
		}
		output := r.normalize(c.Output)
		found, err := best(values, func(value string) (result, error) {
			switch err := e.spend(searchTime(output, value)); {
			case err != nil:
				return result{}, err
			case m.holds(output, r.normalize(value)):
				return result{1, "the output " + m.yes + " " + quote(value)}, nil
			}
			return result{0, "the output " + m.no + " " + quoteSome(values)}, nil
		})
		if err == nil && found.value == 0 && m.items != nil {
			if items := wholeItems(c, values[0]); items != nil {
				return m.items(r, e, output, items)
			}
		}
		return found, err
	}, err
}
