package score

import (
	"errors"
	"slices"
	"strings"

	"assay/eval"
)

// listRule looks for several values in the output: all of them, or any.
func listRule(all bool) builder {
	return func(r *ruleSpec, scope eval.Scope) (test, error) {
		templates, err := r.parseList(scope)
		return func(e *effort, c eval.Case) (result, error) {
			items, err := r.fillList(e, templates, c)
			if err == nil {
				err = e.read(toNormalize, c.Output)
			}
			if err != nil {
				return result{}, err
			}
			return r.findItems(e, r.normalize(c.Output), items, strings.Contains, all)
		}, err
	}
}

// findItems looks for each item, in any of its spellings, in an output that is already normalised.
func (r *ruleSpec) findItems(e *effort, output string, items []item, in func(output, value string) bool, all bool) (result, error) {
	var found, missing []string
	for _, spellings := range items {
		i := slices.IndexFunc(spellings, func(value string) bool {
			return e.spend(searchTime(output, value)) == nil && in(output, r.normalize(value))
		})
		if i >= 0 {
			found = append(found, spellings[i])
		} else {
			missing = append(missing, spellings[0])
		}
	}
	if found == nil || all && missing != nil {
		return finding(0, "the output lacks %s", quotations(missing)), e.spend(0)
	}
	return finding(1, "the output contains %s", quotations(found)), e.spend(0)
}

// equalsItems reads an output that is already normalised as a list, which must have the items in their order.
func (r *ruleSpec) equalsItems(e *effort, output string, items []item) (result, error) {
	if err := e.read(toParse, output); err != nil {
		return result{}, err
	}
	var names []string
	for _, spellings := range items {
		names = append(names, spellings[0])
	}
	if slices.EqualFunc(splitList(output), items, func(got, want item) bool {
		return len(got) == 1 && slices.ContainsFunc(want, func(value string) bool { return got[0] == r.normalize(value) })
	}) {
		return finding(1, "the output is the list %s", quotations(names)), nil
	}
	return finding(0, "the output is not the list %s", quotations(names)), nil
}

// parseList parses either values, each of which is one item, or value, which holds the whole list.
func (r *ruleSpec) parseList(scope eval.Scope) ([]*eval.Template, error) {
	switch {
	case len(r.Values) > 0 && r.Value != "":
		return nil, eval.Invalid("value", "Give either values, or one value that holds the whole list, but not both.")
	case len(r.Values) == 0 && r.Value == "":
		return nil, eval.Invalid("values", "Enter the values to look for.")
	case r.Value != "":
		template, err := r.parseText("value", r.Value, scope)
		return []*eval.Template{template}, err
	}
	var problems eval.Problems
	templates := make([]*eval.Template, len(r.Values))
	for i, value := range r.Values {
		var err error
		templates[i], err = r.parseText("values", value, scope)
		problems.Nest("", err)
	}
	return templates, problems.Err()
}

// fillList returns a row's items. Blank cells are left out, so that rows can have lists of different lengths.
func (r *ruleSpec) fillList(e *effort, templates []*eval.Template, c eval.Case) ([]item, error) {
	if r.Value != "" {
		c = asWritten(c) // the rule itself says whether one item of the list is enough
	}
	var items []item
	for _, template := range templates {
		switch values, err := fill(template, c); {
		case errors.Is(err, errBlankValue):
		case err != nil:
			return nil, err
		case r.Value != "":
			if err := e.read(toParse, values[0]); err != nil {
				return nil, err
			}
			items = splitList(values[0])
		default:
			items = append(items, values)
		}
	}
	if len(items) == 0 {
		return nil, errBlankValue
	}
	return items, nil
}
