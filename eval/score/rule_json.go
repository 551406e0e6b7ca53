package score

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

func validJSON(text string) bool { return json.Valid([]byte(text)) }

// jsonRule is as strict as a program that parses the output would be: a code fence around the JSON fails.
func jsonRule(r *ruleSpec, _ eval.Scope) (test, error) {
	schema, err := parseSchema(r.Schema)
	return func(e *effort, c eval.Case) (result, error) {
		if err := e.read(toNormalize, c.Output); err != nil {
			return result{}, err
		}
		switch valid := validJSON(c.Output); {
		case !valid && jsonIn(c.Output) != "":
			return finding(0, "the output has JSON inside a code fence, but is not JSON itself"), nil
		case !valid:
			return notJSON, nil
		case schema == nil:
			return finding(1, "the output is valid JSON"), nil
		}
		return schema.check(e, c.Output)
	}, err
}

var notJSON = finding(0, "the output is not valid JSON")

// jsonIn returns the output if it is JSON, else the JSON in its code fence, else "".
func jsonIn(output string) string {
	if validJSON(output) {
		return output
	}
	_, fenced, _ := strings.Cut(output, "```")
	fenced = fenced[:max(0, strings.LastIndex(fenced, "```"))]
	if len(fenced) >= len("json") && strings.EqualFold(fenced[:len("json")], "json") {
		fenced = fenced[len("json"):]
	}
	if validJSON(fenced) {
		return fenced
	}
	return ""
}

func jsonEqualsRule(r *ruleSpec, scope eval.Scope) (test, error) {
	template, err := parseAs(r, scope, expectedJSON)
	return func(e *effort, c eval.Case) (result, error) {
		wanted, err := fillAs(e, template, withListsAsValues(c), expectedJSON)
		if err == nil {
			err = e.read(toDecode, c.Output)
		}
		if err != nil {
			return result{}, err
		}
		got, ok := jsonValue(jsonIn(c.Output))
		if !ok {
			return notJSON, nil
		}
		return best(wanted, func(want any) (result, error) {
			if path, differs := r.difference(got, want); differs {
				return finding(0, "the output's JSON differs from the value at %s", quotation("$"+path)), e.spend(0)
			}
			return finding(1, "the output's JSON equals the value"), nil
		})
	}, err
}

func expectedJSON(value string) (any, error) {
	if want, ok := writtenValue(value); ok {
		return want, nil
	}
	return nil, text.Errorf("The value must be JSON, and %s is not. To compare text, use the rule equals.", quote(value))
}

var bracketStep = regexp.MustCompile(`\[(?:(\d+)|'([^']*)'|"([^"]*)")\]`)

// gjsonPath translates a path such as $.items[0]['unit price']. $ alone is the whole document.
func gjsonPath(written string) string {
	path := bracketStep.ReplaceAllStringFunc(written, func(step string) string {
		m := bracketStep.FindStringSubmatch(step)
		return "." + gjson.Escape(m[1]+m[2]+m[3])
	})
	if path == "$" {
		return "@this"
	}
	return strings.TrimPrefix(strings.TrimPrefix(path, "$."), ".")
}

func jsonFieldRule(r *ruleSpec, scope eval.Scope) (test, error) {
	var problems eval.Problems
	path := gjsonPath(strings.TrimSpace(r.Path))
	if path == "" {
		problems.Add("path", "Enter the path to the field, such as order.items[0].price, or $ for the whole output.")
	}
	var template *eval.Template
	if r.Value != "" {
		var err error
		template, err = r.parseText("value", r.Value, scope)
		problems.Nest("", err)
	}
	return func(e *effort, c eval.Case) (_ result, err error) {
		var values []string
		if template != nil {
			values, err = fill(template, withListsAsValues(c))
		}
		if err == nil {
			err = e.read(toNormalize, c.Output)
		}
		if err != nil {
			return result{}, err
		}
		document := strings.TrimSpace(jsonIn(c.Output))
		got := gjson.Get(document, path)
		shown := eval.Shorten(got.Raw, 120)
		switch {
		case document == "":
			return notJSON, nil
		case !got.Exists():
			return finding(0, "the output has no field %s", r.Path), nil
		case template == nil:
			return finding(point(got.Type != gjson.Null), "%s is %s", r.Path, shown), nil
		}
		return best(values, func(value string) (result, error) {
			if err := e.read(toDecode, got.Raw, value); err != nil || r.fieldEquals(got, value) {
				return finding(1, "%s is %s", r.Path, shown), err
			}
			return finding(0, "%s is %s, not %s", r.Path, shown, quotations(values)), nil
		})
	}, problems.Err()
}
