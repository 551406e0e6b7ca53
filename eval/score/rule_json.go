package score

import (
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

var (
	codeFence    = regexp.MustCompile("(?s)```(?i:json)?(.*)```")
	bracketIndex = regexp.MustCompile(`\[(\d+)\]`)
)

func validJSON(text string) bool { return json.Valid([]byte(text)) }

// jsonRule is as strict as a program that parses the output would be: a code fence around the JSON fails.
func jsonRule(r *ruleSpec, _ eval.Scope) (test, error) {
	schema, err := compileSchema(r.Schema)
	return func(c eval.Case) (float64, string, error) {
		switch valid := validJSON(c.Output); {
		case !valid && jsonIn(c.Output) != "":
			return 0, "the output has JSON inside a code fence, but is not JSON itself", nil
		case !valid:
			return 0, "the output is not valid JSON", nil
		case schema == nil:
			return 1, "the output is valid JSON", nil
		}
		return validate(schema, c.Output)
	}, err
}

// jsonIn returns the output if it is JSON, else the JSON in its code fence, else "".
func jsonIn(output string) string {
	if validJSON(output) {
		return output
	}
	if fenced := codeFence.FindStringSubmatch(output); fenced != nil && validJSON(fenced[1]) {
		return fenced[1]
	}
	return ""
}

func jsonFieldRule(r *ruleSpec, scope eval.Scope) (test, error) {
	var problems eval.Problems
	path := bracketIndex.ReplaceAllString(strings.TrimSpace(r.Path), ".$1")
	if path = strings.TrimPrefix(strings.TrimPrefix(path, "$."), "."); path == "" {
		problems.Add("path", "Enter the path to the field, such as order.items[0].price.")
	}
	var template *eval.Template
	if r.Value != "" {
		var err error
		template, err = r.parseText("value", r.Value, scope)
		problems.Nest("", err)
	}
	return func(c eval.Case) (_ float64, _ string, err error) {
		var value string
		if template != nil {
			if value, err = fill(template, c); err != nil {
				return 0, "", err
			}
		}
		document := jsonIn(c.Output)
		switch got := gjson.Get(document, path); {
		case document == "":
			return 0, "the output is not valid JSON", nil
		case !got.Exists():
			return 0, "the output has no field " + r.Path, nil
		case template == nil || r.fieldEquals(got, value):
			return point(template != nil || got.Type != gjson.Null), r.Path + " is " + eval.Shorten(got.Raw, 120), nil
		default:
			return 0, fmt.Sprintf("%s is %s, not %s", r.Path, eval.Shorten(got.Raw, 120), quote(value)), nil
		}
	}, problems.Err()
}

// fieldEquals compares text as text, numbers by value, and lists and objects by content.
func (r *ruleSpec) fieldEquals(got gjson.Result, value string) bool {
	switch want := gjson.Parse(value); {
	case got.Type == gjson.String:
		return r.normalize(got.Str) == r.normalize(value)
	case got.Type == gjson.Number && want.Type == gjson.Number && validJSON(value):
		// Long identifiers differ in digits that a float64 drops.
		const bits = 512
		a, _, errA := big.ParseFloat(got.Raw, 10, bits, big.ToNearestEven)
		b, _, errB := big.ParseFloat(want.Raw, 10, bits, big.ToNearestEven)
		return errA == nil && errB == nil && a.Cmp(b) == 0
	case got.Type == gjson.JSON:
		return validJSON(value) && reflect.DeepEqual(got.Value(), want.Value())
	}
	return strings.EqualFold(got.Raw, strings.TrimSpace(value))
}
