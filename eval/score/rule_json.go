package score

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"reflect"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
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
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(c.Output))
		if err != nil {
			return 0, "", err
		}
		if misfit := schema.Validate(document); misfit != nil {
			return 0, "the output does not fit the schema: " + firstMisfit(misfit), nil
		}
		return 1, "the output is JSON that fits the schema", nil
	}, err
}

// compileSchema takes a mapping or JSON text. It returns nil for no schema.
func compileSchema(written any) (*jsonschema.Schema, error) {
	text, isText := written.(string)
	if written == nil || isText && blank(text) {
		return nil, nil
	}
	if !isText {
		encoded, err := json.Marshal(written)
		if err != nil {
			return nil, eval.Invalid("schema", "The schema must be JSON, with text for keys: %v.", err)
		}
		text = string(encoded)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, eval.Invalid("schema", "The schema is not valid JSON: %v.", err)
	}
	const address = "assay:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // It knows no scheme, so no $ref reaches a file or a host.
	compiler.AssertFormat()
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, eval.Invalid("schema", "A schema cannot refer to another document, such as %s. "+
			"Copy that part into $defs.", quote(strings.TrimPrefix(outside.URL, "assay:///")))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = errors.New(firstMisfit(invalid.Err))
	}
	if err != nil {
		return nil, eval.Invalid("schema", "This is not a valid JSON Schema: %v.", err)
	}
	return schema, nil
}

// firstMisfit returns the first specific fault in a tree of them.
func firstMisfit(err error) string {
	if misfit, ok := errors.AsType[*jsonschema.ValidationError](err); ok && len(misfit.Causes) > 0 {
		return firstMisfit(misfit.Causes[0])
	}
	return eval.Shorten(strings.TrimPrefix(err.Error(), "at '': "), 300)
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
