package score

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	faults "github.com/santhosh-tekuri/jsonschema/v6/kind"

	"assay/eval"
	"assay/eval/text"
)

// schema is a JSON Schema. It is safe for concurrent use.
type schema struct {
	// validators holds a *validator for each check under way, since each counts its own work.
	validators sync.Pool
}

// parseSchema takes a mapping or JSON text. It returns nil for no schema.
func parseSchema(written any) (*schema, error) {
	text, isText := written.(string)
	if written == nil || isText && eval.Blank(text) {
		return nil, nil
	}
	if !isText {
		encoded, err := json.Marshal(written)
		if err != nil {
			return nil, eval.Invalid("schema", "The schema must be JSON, with text for keys: %v.", err)
		}
		text = string(encoded)
	}
	document, err := decodeJSON(text)
	if err != nil {
		return nil, eval.Invalid("schema", "The schema is not valid JSON: %v.", err)
	}
	if _, err := newValidator(document); err != nil {
		return nil, err
	}
	return &schema{sync.Pool{New: func() any {
		v, _ := newValidator(document) // it has just been compiled without error
		return v
	}}}, nil
}

func compileSchema(document any, patterns jsonschema.RegexpEngine) (*jsonschema.Schema, error) {
	const address = "assay:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // It knows no scheme, so no $ref reaches a file or a host.
	compiler.AssertFormat()
	compiler.UseRegexpEngine(patterns)
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(address)
	if outside, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, eval.Invalid("schema", "A schema cannot refer to another document, such as %s. "+
			"Copy that part into $defs.", quote(strings.TrimPrefix(outside.URL, "assay:///")))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = errors.New(misfitText(invalid.Err))
	}
	if err != nil {
		return nil, eval.Invalid("schema", "This is not a valid JSON Schema: %v.", err)
	}
	return compiled, nil
}

// check tests JSON text against the schema.
func (s *schema) check(e *effort, output string) (result, error) {
	if err := e.read(toDecode, output); err != nil {
		return result{}, err
	}
	document, err := decodeJSON(output)
	if err != nil {
		return result{}, text.Errorf("The output cannot be checked against the schema: %w.", err)
	}
	v, _ := s.validators.Get().(*validator)
	defer s.validators.Put(v)
	err = v.validate(e, document)
	switch misfit := firstMisfit(err); {
	case err == nil:
		return finding(1, "the output is JSON that fits the schema"), nil
	case misfit == nil:
		return result{}, err
	default:
		if _, cycle := misfit.ErrorKind.(*faults.RefCycle); cycle {
			return result{}, text.Errorf("A $ref in the schema leads back to itself without end.")
		}
	}
	return finding(0, "the output does not fit the schema: %s", misfitText(err)), nil
}

// decodeJSON reads text for the validator, which computes exactly and panics on a number too long for that.
func decodeJSON(written string) (any, error) {
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(written))
	if err == nil && hasHugeNumber(document) {
		return nil, text.Errorf("it holds a number with too many digits")
	}
	return document, err
}

func hasHugeNumber(document any) bool {
	switch value := document.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		return len(value) > 1000 || len(strings.TrimLeft(exponent, "+-0")) > 3
	case []any:
		return slices.ContainsFunc(value, hasHugeNumber)
	case map[string]any:
		return hasHugeNumber(slices.Collect(maps.Values(value)))
	}
	return false
}

// firstMisfit returns the first specific fault in the validator's tree of them.
func firstMisfit(err error) *jsonschema.ValidationError {
	misfit, ok := errors.AsType[*jsonschema.ValidationError](err)
	for ok && len(misfit.Causes) > 0 {
		misfit = misfit.Causes[0]
	}
	return misfit
}

func misfitText(err error) string {
	if misfit := firstMisfit(err); misfit != nil {
		err = misfit
	}
	return eval.Shorten(strings.TrimPrefix(err.Error(), "at '': "), 300)
}
