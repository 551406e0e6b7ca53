package score

import (
	"reflect"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"assay/eval/text"
)

const (
	// maxSchemaSteps bounds one check, in time and in memory. It allows for about 400,000 values that are not deep.
	maxSchemaSteps = 10_000_000
	schemaStep     = 30 * time.Nanosecond
)

var errCostlySchema = text.Errorf("The output is too large or too deeply nested to check against this schema. " +
	"Use a schema with fewer alternatives and less recursion, or check only that the output is JSON.")

// validator checks documents against a schema, one at a time, and counts its work.
//
// The library has no limit and cannot be cancelled. But it calls a subschema's format before it descends any further,
// so every subschema is given a format that counts, and that panics to stop the check.
type validator struct {
	schema *jsonschema.Schema
	// longestEnum and depth make each value dearer: it may be compared with every item of an enum,
	// and an error in it holds a copy of its path.
	longestEnum, depth int
	effort             *effort
	steps              int
}

// stopped carries the reason to stop out of the library.
type stopped struct{ cause error }

func newValidator(document any) (*validator, error) {
	v := &validator{}
	var err error
	v.schema, err = compileSchema(document, func(written string) (jsonschema.Regexp, error) {
		p, err := compilePattern(written)
		return &schemaPattern{p, v}, err
	})
	if err == nil {
		v.countIn(reflect.ValueOf(v.schema), map[*jsonschema.Schema]bool{})
	}
	return v, err
}

// validate returns nil, a *jsonschema.ValidationError, or the reason why the check was not finished.
func (v *validator) validate(e *effort, document any) (err error) {
	v.effort, v.steps, v.depth = e, 0, depthOf(document)
	defer func() {
		v.effort = nil
		switch cause := recover().(type) {
		case nil:
		case stopped:
			err = cause.cause
		default:
			panic(cause)
		}
	}()
	return v.schema.Validate(document)
}

// countIn gives the counting format to every subschema that can be reached from part of a compiled schema.
func (v *validator) countIn(part reflect.Value, seen map[*jsonschema.Schema]bool) {
	switch part.Kind() {
	case reflect.Pointer, reflect.Interface:
		if s, ok := part.Interface().(*jsonschema.Schema); ok && s != nil && part.Kind() == reflect.Pointer {
			if seen[s] {
				return
			}
			seen[s] = true
			v.addCounter(s)
		}
		v.countIn(part.Elem(), seen)
	case reflect.Struct:
		for field, value := range part.Fields() {
			if field.IsExported() {
				v.countIn(value, seen)
			}
		}
	case reflect.Slice, reflect.Map:
		for _, value := range part.Seq2() {
			v.countIn(value, seen)
		}
	}
}

func (v *validator) addCounter(s *jsonschema.Schema) {
	if s.Enum != nil {
		v.longestEnum = max(v.longestEnum, len(s.Enum.Values))
	}
	own := jsonschema.Format{Validate: func(any) error { return nil }}
	if s.Format != nil {
		own = *s.Format
	}
	branches := len(s.AllOf) + len(s.AnyOf) + len(s.OneOf)
	s.Format = &jsonschema.Format{Name: own.Name, Validate: func(value any) error {
		v.count((1 + branches + breadthOf(value)) * (10 + v.depth + v.longestEnum/10))
		return own.Validate(value)
	}}
}

func (v *validator) count(steps int) {
	if v.steps += steps; v.steps > maxSchemaSteps {
		panic(stopped{errCostlySchema})
	}
	if err := v.effort.spend(time.Duration(steps) * schemaStep); err != nil {
		panic(stopped{err})
	}
}

// schemaPattern is a pattern whose work counts toward its validator's.
type schemaPattern struct {
	pattern
	validator *validator
}

func (p *schemaPattern) MatchString(text string) bool {
	span, err := p.find(p.validator.effort, text)
	if err != nil {
		panic(stopped{err})
	}
	p.validator.count(int(min(p.parts*int64(len(text)), maxPatternSteps/2) / (maxPatternSteps / maxSchemaSteps)))
	return span != nil
}

// breadthOf counts the values directly inside a JSON value. A long text counts as several.
func breadthOf(value any) int {
	switch value := value.(type) {
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	case string:
		return len(value) / 1000
	}
	return 0
}

func depthOf(value any) (deepest int) {
	switch value := value.(type) {
	case []any:
		for _, inner := range value {
			deepest = max(deepest, depthOf(inner))
		}
	case map[string]any:
		for _, inner := range value {
			deepest = max(deepest, depthOf(inner))
		}
	}
	return deepest + 1
}
