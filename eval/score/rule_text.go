package score

import (
	"strings"

	"assay/eval"
)

// textMatch is one way to compare the output with a value.
type textMatch struct {
	holds func(output, value string) bool
	// yes and no give its result.
	yes, no func(values quotations) result
	// items, if set, compares the output with a list that is one answer, where its text as written does not match.
	items func(r *ruleSpec, e *effort, output string, items []item) (result, error)
}

var (
	matchEquals = textMatch{
		holds: func(a, b string) bool { return a == b }, items: (*ruleSpec).equalsItems,
		yes: func(v quotations) result { return finding(1, "the output equals %s", v) },
		no:  func(v quotations) result { return finding(0, "the output does not equal %s", v) },
	}
	matchContains = textMatch{
		holds: strings.Contains, items: allItems(strings.Contains),
		yes: func(v quotations) result { return finding(1, "the output contains %s", v) },
		no:  func(v quotations) result { return finding(0, "the output does not contain %s", v) },
	}
	matchWord = textMatch{
		holds: containsWord, items: allItems(containsWord),
		yes: func(v quotations) result { return finding(1, "the output has the word %s", v) },
		no:  func(v quotations) result { return finding(0, "the output does not have the word %s", v) },
	}
	matchStart = textMatch{
		holds: strings.HasPrefix,
		yes:   func(v quotations) result { return finding(1, "the output starts with %s", v) },
		no:    func(v quotations) result { return finding(0, "the output does not start with %s", v) },
	}
	matchEnd = textMatch{
		holds: strings.HasSuffix,
		yes:   func(v quotations) result { return finding(1, "the output ends with %s", v) },
		no:    func(v quotations) result { return finding(0, "the output does not end with %s", v) },
	}
)

func allItems(holds func(output, value string) bool) func(*ruleSpec, *effort, string, []item) (result, error) {
	return func(r *ruleSpec, e *effort, output string, items []item) (result, error) {
		return r.findItems(e, output, items, holds, true)
	}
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
				return m.yes(quotations{value}), nil
			}
			return m.no(values), nil
		})
		if err == nil && found.value == 0 && m.items != nil {
			if items := wholeItems(c, values[0]); items != nil {
				return m.items(r, e, output, items)
			}
		}
		return found, err
	}, err
}
