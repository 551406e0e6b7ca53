package score

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// listRule looks for several values in the output: all of them, or any.
func listRule(all bool) builder {
	return func(r *ruleSpec, scope eval.Scope) (test, error) {
		templates, err := r.parseList(scope)
		return func(c eval.Case) (float64, string, error) {
			values, err := r.fillList(templates, c)
			if err != nil {
				return 0, "", err
			}
			output := r.normalize(c.Output)
			var found, missing []string
			for _, value := range values {
				if strings.Contains(output, r.normalize(value)) {
					found = append(found, value)
				} else {
					missing = append(missing, value)
				}
			}
			if found == nil || all && missing != nil {
				return 0, "the output lacks " + quoteSome(missing), nil
			}
			return 1, "the output contains " + quoteSome(found), nil
		}, err
	}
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
func (r *ruleSpec) fillList(templates []*eval.Template, c eval.Case) ([]string, error) {
	var values []string
	for _, template := range templates {
		switch value, err := fill(template, c); {
		case errors.Is(err, errBlankValue):
		case err != nil:
			return nil, err
		case r.Value != "":
			values = splitList(value)
		default:
			values = append(values, value)
		}
	}
	if len(values) == 0 {
		return nil, errBlankValue
	}
	return values, nil
}

// listComma matches a comma between items, and a number with thousands separators so that its commas are passed over.
var listComma = regexp.MustCompile(`\b\d{1,3}(?:,\d{3})+\b|[,，、]`)

// splitList reads a list in a cell: a JSON or Python list, or items between the strongest separator that it has.
func splitList(cell string) []string {
	cell = strings.TrimSpace(cell)
	var items []string
	switch {
	case strings.HasPrefix(cell, "[") && validJSON(cell):
		for _, item := range gjson.Parse(cell).Array() {
			items = append(items, item.String())
		}
	case strings.HasPrefix(cell, "['"), strings.HasPrefix(cell, `["`):
		items = eval.ParsePassages(cell)
	default:
		items = splitText(cell)
	}
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return slices.DeleteFunc(items, blank)
}

func splitText(cell string) []string {
	for _, separators := range []string{"\n", ";；", "|"} {
		if strings.ContainsAny(cell, separators) {
			return strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(separators, r) })
		}
	}
	return strings.Split(listComma.ReplaceAllStringFunc(cell, func(match string) string {
		if strings.ContainsAny(match, "0123456789") {
			return match
		}
		return "\n"
	}), "\n")
}

// quoteSome quotes the first few of values.
func quoteSome(values []string) string {
	const few = 5
	var quoted []string
	for _, value := range values[:min(few, len(values))] {
		quoted = append(quoted, quote(value))
	}
	if len(values) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(values)-few)
	}
	return strings.Join(quoted, ", ")
}
