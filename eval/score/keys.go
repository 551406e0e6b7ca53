package score

import (
	"iter"
	"reflect"
	"slices"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

// Key describes one key of a scorer. Its checks, its field in the wizard, its line in a report's configuration and
// its place in the OpenAPI file all follow from this.
type Key struct {
	// Name is the key in a task file, and so the yaml tag of the field of eval.Scorer that holds its value.
	Name string
	Type KeyType
	// Label, Hint and Placeholder describe its field in the wizard.
	Label, Hint, Placeholder text.Message
	// Setting names it in a report's configuration. If it is zero, the key is left out there.
	Setting text.Message
	// Required is the problem with leaving it blank. If it is zero, the key is optional.
	Required text.Message
	// Choices are the values of a Choice, the default first. Noun says what they are, in the problem with any other.
	Choices []Option
	Noun    text.Message
}

// Option is one value of a Choice.
type Option struct {
	Value string
	Label text.Message
}

// KeyType says what a key holds.
type KeyType int

// The types of key, in the order in which a report's configuration lists them.
const (
	Model      KeyType = iota // the name of a model
	Params                    // request parameters
	Scale                     // the lowest and the highest score
	Categories                // names, each with a value
	Number                    // a float64, or a pointer to one where 0 differs from blank
	Text                      // one line
	LongText                  // a prompt or code
	Checklist                 // a text or a list of items
	Choice                    // one of Key.Choices
	Names                     // a list of short names
	Rules                     // a list of rules
)

// The keys that several kinds take.
var (
	modelKey = Key{
		Name: "model", Type: Model, Label: text.New("Model that judges"), Setting: text.New("Model"), Required: text.New("Choose the model that judges."),
	}
	paramsKey = Key{
		Name: "params", Type: Params, Label: text.New("Request parameters"), Setting: text.New("Parameters"),
		Placeholder: text.Verbatim(`{"max_tokens": 800}`), Hint: text.New("A JSON object. The temperature is 0 unless you set it here."),
	}
	scaleKey = Key{Name: "scale", Type: Scale, Setting: text.New("Scale")}
	passKey  = Key{Name: "pass", Type: Number, Label: text.New("Pass mark"), Placeholder: text.New("None"), Setting: text.New("Pass mark")}
)

// Fields yields the key and the field of each value in a scorer or a rule. The fields can be set.
func Fields[T eval.Scorer | eval.Rule](spec *T) iter.Seq2[string, reflect.Value] {
	return func(yield func(string, reflect.Value) bool) {
		for field, value := range reflect.ValueOf(spec).Elem().Fields() {
			if !yield(field.Tag.Get("yaml"), value) {
				return
			}
		}
	}
}

// In returns the key's value in a scorer.
func (k Key) In(spec eval.Scorer) any {
	for name, value := range Fields(&spec) {
		if name == k.Name {
			return value.Interface()
		}
	}
	panic("eval.Scorer has no field for the key " + k.Name)
}

// checkKeys makes the checks that follow from the keys' descriptions.
func checkKeys(spec eval.Scorer, keys ...Key) (problems eval.Problems) {
	for _, key := range keys {
		value := key.In(spec)
		written, _ := value.(string)
		var choices []string
		for _, option := range key.Choices {
			choices = append(choices, option.Value)
		}
		switch {
		case !key.Required.IsZero() && isBlank(reflect.ValueOf(value)):
			problems.Add(key.Name, "%s", key.Required)
		case key.Type == Params:
			problems.Nest(key.Name, llm.CheckParams(value.(eval.Params)))
		case key.Type == Choice && written != "" && !slices.Contains(choices, written):
			problems.Add(key.Name, "%s", choose(key.Noun, written, choices))
		}
	}
	return problems
}

// strayKeys reports the fields of spec that are set although its owner would ignore them.
func strayKeys[T eval.Scorer | eval.Rule](spec T, owner text.Message, keys []string, common ...string) eval.Problems {
	var problems eval.Problems
	for key, value := range Fields(&spec) {
		if !isEmpty(value) && !slices.Contains(keys, key) && !slices.Contains(common, key) {
			problems.Add(key, "%s has no use for %s. It takes: %s.", owner, key, text.Commas(keys))
		}
	}
	return problems
}

func isEmpty(value reflect.Value) bool {
	return value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}

func isBlank(value reflect.Value) bool {
	return isEmpty(value) || value.Kind() == reflect.String && eval.Blank(value.String())
}
