package draft

import (
	"encoding/json"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// Text holds what was typed for each key of a scorer or a rule. How a key is read and written follows from the type
// of its field in eval.Scorer or eval.Rule, so only a new type needs anything here.
type Text map[string]string

// lowestKey is the first of a scale's two fields. The second, for the highest score, has the scale's own key.
const lowestKey = "lowest"

// TakeText fills in the Text of the scorers and rules from the values that the rest of the form was bound from.
func (f *Form) TakeText(values url.Values) {
	take := func(path string, text Text) Text {
		for key := range text {
			text[key] = values.Get(path + "." + key)
		}
		return text
	}
	takeScorer := func(path string, scorer *ScorerForm) {
		scorer.Text = textOf(&eval.Scorer{})
		scorer.Text.setScale(nil)
		take(path, scorer.Text)
		for i := range scorer.Rules {
			scorer.Rules[i].Text = take(RulePath(path, i), textOf(&eval.Rule{}))
		}
	}
	takeScorer(PairwisePath, &f.Compare.Judge)
	for i := range f.Scorers {
		takeScorer(ScorerPath(i), &f.Scorers[i])
	}
}

// Ticked reports whether a key's checkbox is ticked.
func (t Text) Ticked(key string) bool { return t[key] == "true" }

func (t Text) setScale(scale []float64) {
	t[lowestKey], t["scale"] = "", ""
	if len(scale) == 2 {
		t[lowestKey], t["scale"] = OptionalValue(&scale[0]), OptionalValue(&scale[1])
	}
}

// textOf writes every key, blank or not, except those that have fields of their own in ScorerForm and RuleForm.
func textOf[T eval.Scorer | eval.Rule](spec *T) Text {
	text := Text{}
	for key, field := range score.Fields(spec) {
		if !slices.Contains([]string{"name", "kind", "rules", "op"}, key) {
			text[key] = writeField(field.Interface())
		}
	}
	return text
}

func writeField(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return NumberValue(value)
	case *float64:
		return OptionalValue(value)
	case []string:
		return writeValues(value)
	case eval.Checklist:
		return string(value)
	case eval.Categories:
		return CategoriesValue(value)
	case eval.Params:
		return ParamsValue(value)
	}
	return JSONValue(value)
}

// field sets a field from its text. It is the inverse of writeField.
func (r *specReader) field(path, typed string, field reflect.Value) {
	if typed == "" {
		return
	}
	switch into := field.Addr().Interface().(type) {
	case *string:
		*into = typed
	case *bool:
		*into = typed == "true"
	case *float64:
		*into = r.number(path, typed, 0)
	case **float64:
		*into = r.Optional(path, typed)
	case *[]string:
		*into = readValues(typed)
	case *eval.Checklist:
		if strings.TrimSpace(typed) != "" {
			*into = eval.Checklist(typed)
		}
	case *eval.Categories:
		var err error
		if *into, err = readCategories(typed); err != nil {
			r.refuse(path, typed, text.Of(err))
		}
	case *eval.Params:
		var err error
		if *into, err = ParseParams(typed); err != nil {
			r.refuse(path, typed, text.Of(err))
		}
	case *any: // JSON, which the scorer reads from text too
		if strings.TrimSpace(typed) != "" {
			*into = typed
		}
	}
}

// readValues reads a list with a value on each line, or else a JSON array, whose values can span lines.
func readValues(text string) []string {
	var values []string
	if json.Unmarshal([]byte(text), &values) == nil && len(values) > 0 {
		return values
	}
	values = nil
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" {
			values = append(values, line)
		}
	}
	return values
}

func writeValues(values []string) string {
	if lines := strings.Join(values, "\n"); slices.Equal(readValues(lines), values) {
		return lines
	}
	return JSONValue(values)
}
