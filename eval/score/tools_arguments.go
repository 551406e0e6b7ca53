package score

import (
	"maps"
	"slices"
	"strconv"

	"assay/eval"
	"assay/eval/text"
)

// decodedCall is a call with its arguments as JSON values. Those are nil for an expected call that gives only a name,
// and for a call that was made with malformed ones.
type decodedCall struct {
	eval.ToolCall
	arguments map[string]any
}

func decodeCall(call eval.ToolCall) decodedCall {
	decoded := decodedCall{ToolCall: call}
	if object, ok := call.ArgumentsJSON(); ok {
		value, _ := jsonValue(object)
		decoded.arguments, _ = value.(map[string]any)
	}
	return decoded
}

func (c decodedCall) malformed() bool { return c.arguments == nil || eval.Blank(c.Name) }

func readExpectedCalls(cell string) ([]decodedCall, error) {
	calls, err := eval.ParseToolCalls(cell)
	if err != nil {
		return nil, err
	}
	expected := make([]decodedCall, len(calls))
	for i, call := range calls {
		if expected[i].ToolCall = call; eval.Blank(call.Arguments) {
			continue
		}
		if expected[i] = decodeCall(call); expected[i].malformed() {
			return nil, text.Errorf("The arguments of %s must be a JSON object.", quote(call.Name))
		}
		for name, value := range expected[i].arguments {
			if !choicesWellFormed(value) {
				return nil, text.Errorf(`Write the choices for the argument %s as {"any_of": [1, 2]}, `+
					`with "optional": true if it may be left out.`, quote(name))
			}
		}
	}
	return expected, nil
}

// choicesOf reads an expected value that is written {"any_of": […], "optional": true}. ok is false for any other.
func choicesOf(want any) (choices []any, optional, ok bool) {
	object, _ := want.(map[string]any)
	choices, ok = object["any_of"].([]any)
	optional, flagged := object["optional"].(bool)
	return choices, optional, ok && (len(object) == 1 || len(object) == 2 && flagged) && (len(choices) > 0 || optional)
}

// choicesWellFormed reports whether each any_of in a value can be read. A misspelt one would fail every call.
func choicesWellFormed(want any) bool {
	inner, _ := want.([]any)
	if object, isObject := want.(map[string]any); isObject {
		_, meant := object["any_of"]
		if _, _, ok := choicesOf(object); meant && !ok {
			return false
		}
		inner = slices.Collect(maps.Values(object))
	}
	return !slices.ContainsFunc(inner, func(value any) bool { return !choicesWellFormed(value) })
}

// absent stands for the value of a key that an object lacks.
type absent struct{}

// mismatch is a place in a call's arguments whose value is not the expected one.
type mismatch struct {
	// argument is the name of the argument, and path leads from there to the place.
	argument, path string
	got, want      any
}

// plainRule compares text as the rule equals does by default.
var plainRule = ruleSpec{op: Op{Fields: []string{"match_case", "match_space"}}}

// mismatches returns the first wrong place in each key of an object that has one.
func mismatches(got, want map[string]any) (found []mismatch) {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value, given := got[key]
		if !given {
			value = absent{}
		}
		if m, differs := firstMismatch(value, want[key]); differs {
			m.argument = key
			found = append(found, m)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(got)) {
		if _, wanted := want[key]; !wanted {
			found = append(found, mismatch{argument: key, got: got[key], want: absent{}})
		}
	}
	return found
}

func firstMismatch(got, want any) (_ mismatch, differs bool) {
	here := mismatch{got: got, want: want}
	if choices, optional, ok := choicesOf(want); ok {
		// A model that must give every argument, as in OpenAI's strict mode, leaves one out by giving null.
		if optional && (got == absent{} || got == nil) {
			return here, false
		}
		if len(choices) == 1 {
			return firstMismatch(got, choices[0])
		}
		return here, !slices.ContainsFunc(choices, func(choice any) bool {
			_, differs := firstMismatch(got, choice)
			return !differs
		})
	}
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok {
			return here, true
		}
		if found := mismatches(object, want); found != nil {
			return found[0].below("." + found[0].argument), true
		}
		return here, false
	case []any:
		list, ok := got.([]any)
		if !ok || len(list) != len(want) {
			return here, true
		}
		for i := range want {
			if m, differs := firstMismatch(list[i], want[i]); differs {
				return m.below("[" + strconv.Itoa(i) + "]"), true
			}
		}
		return here, false
	}
	_, differs = plainRule.difference(got, want)
	return here, differs
}

func (m mismatch) below(step string) mismatch {
	m.path = eval.Shorten(step+m.path, longestPath)
	return m
}

// sentence names the argument and both values.
func (m mismatch) sentence(tool string) text.Message {
	place := quote(m.argument + m.path)
	switch {
	case m.got == absent{}:
		return text.New("The call to %s lacks the argument %s, which should be %s.", quote(tool), place, expectedValue(m.want))
	case m.want == absent{}:
		return text.New("The call to %s has the argument %s, set to %s, but should not have it.", quote(tool), place, shownValue(m.got))
	}
	return text.New("In the call to %s, the argument %s is %s, but should be %s.", quote(tool), place, shownValue(m.got), expectedValue(m.want))
}

// shownValue writes a value as JSON, so that 7 and "7" look different.
func shownValue(value any) string { return eval.Shorten(eval.JSONText(value), longestPath) }

func expectedValue(want any) text.Message {
	switch choices, _, ok := choicesOf(want); {
	case !ok:
		return text.Verbatim(shownValue(want))
	case len(choices) == 0:
		return text.New("left out")
	case len(choices) == 1:
		return expectedValue(choices[0])
	default:
		return text.New("one of %s", shownValue(choices))
	}
}
