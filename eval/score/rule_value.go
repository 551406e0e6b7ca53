package score

import (
	"cmp"

	"assay/eval"
	"assay/eval/text"
)

// errBlankValue keeps a blank cell from passing: every text contains the empty one.
var errBlankValue = text.Errorf("The value to compare with is blank in this row.")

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
	if eval.Blank(text) && !r.MatchSpace {
		text = ""
	}
	return parseValue(key, text, scope)
}

// fill renders a value for a row: once, or once for each acceptable answer if it uses a reference that has several.
// It fails if the value has variables and all of them are blank.
func fill(value *eval.Template, c eval.Case) ([]string, error) {
	cases, err := eachAnswer(value, c)
	if err != nil {
		return nil, err
	}
	texts, filled := make([]string, len(cases)), value.Constant()
	for i, c := range cases {
		texts[i] = value.Render(c, func(cell string) string {
			filled = filled || !eval.Blank(cell)
			return cell
		})
	}
	if !filled {
		return nil, errBlankValue
	}
	return texts, nil
}

// best returns the highest result among the values. A negated rule turns that round, so it passes only if none matches.
func best[T any](values []T, compare func(T) (result, error)) (result, error) {
	var highest result
	for i, value := range values {
		found, err := compare(value)
		if err != nil || found.value == 1 {
			return found, err
		}
		if i == 0 || found.value > highest.value {
			highest = found
		}
	}
	return highest, nil
}

// fillAs is fill for a rule that needs a certain kind of value, such as a number. Of several acceptable answers it
// leaves out those of another kind, and fails only if none is left.
func fillAs[T any](e *effort, value *eval.Template, c eval.Case, read func(string) (T, error)) ([]T, error) {
	texts, unread := fill(value, c)
	var values []T
	for _, text := range texts {
		if err := e.read(toParse, text); err != nil {
			return nil, err
		}
		if v, err := read(text); err == nil {
			values = append(values, v)
		} else {
			unread = cmp.Or(unread, err)
		}
	}
	if values == nil {
		return nil, unread
	}
	return values, nil
}

// parseAs is parseText for such a rule. It refuses a value that has no variable and is of another kind.
func parseAs[T any](r *ruleSpec, scope eval.Scope, read func(string) (T, error)) (*eval.Template, error) {
	template, err := r.parseText("value", r.Value, scope)
	if err == nil && template.Constant() {
		if _, err := read(template.Render(eval.Case{}, nil)); err != nil {
			return nil, eval.Invalid("value", "%v", err)
		}
	}
	return template, err
}

// maxParsed is the length in bytes up to which a text is searched for its number or its choice.
const maxParsed = 1 << 20

// parse announces such a search, and refuses a text that is too long for one.
func (e *effort) parse(output string) error {
	if len(output) > maxParsed {
		return text.Errorf("It reads outputs of up to %d bytes; this one has %d.", maxParsed, len(output))
	}
	return e.read(toParse, output)
}
