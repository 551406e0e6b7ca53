package score

import (
	"encoding/json"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// jsonValue decodes JSON text, keeping every digit of its numbers.
func jsonValue(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	ok = validJSON(text) && decoder.Decode(&value) == nil
	return value, ok
}

// writtenValue decodes a cell that holds JSON, alone or in a code fence, or a list or dict as Python prints it.
func writtenValue(cell string) (any, bool) {
	if value, ok := jsonValue(jsonIn(cell)); ok {
		return value, true
	}
	if cell = strings.TrimSpace(cell); strings.HasPrefix(cell, "[") || strings.HasPrefix(cell, "{") {
		if items, _ := eval.ListItems("[" + cell + "]"); len(items) == 1 {
			return jsonValue(items[0])
		}
	}
	return nil, false
}

// withListsAsValues suits a list of acceptable answers to a rule that compares JSON. There a list within it can be
// an answer itself, so it is added as one beside its spellings.
func withListsAsValues(c eval.Case) eval.Case {
	if c.Row.Header.ReferenceList != eval.ReferenceAny {
		return c
	}
	if entries, ok := eval.ListItems(c.Row.Reference()); ok && len(entries) > 0 {
		answers := append(entries, acceptableAnswers(c.Row)...)
		slices.Sort(answers)
		list, _ := json.Marshal([][]string{slices.Compact(answers)}) // text always encodes
		return withReference(c, string(list))
	}
	return c
}

// fieldEquals compares a field with a cell, in which text has no quotation marks and true may be TRUE.
func (r *ruleSpec) fieldEquals(field gjson.Result, cell string) bool {
	switch field.Type {
	case gjson.String:
		return r.normalize(field.Str) == r.normalize(cell)
	case gjson.Number, gjson.JSON:
		got, _ := jsonValue(field.Raw)
		want, ok := writtenValue(cell)
		_, differs := r.difference(got, want)
		return ok && !differs
	}
	return strings.EqualFold(field.Raw, strings.TrimSpace(cell))
}

// difference returns the path to the first place where two JSON values differ. Keys are compared exactly and in any
// order, lists in order, numbers by value, and text as the rule compares text.
func (r *ruleSpec) difference(got, want any) (path string, differs bool) {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok {
			return "", true
		}
		return r.objectDifference(object, want)
	case []any:
		list, ok := got.([]any)
		if !ok || len(list) != len(want) {
			return "", true
		}
		for i := range want {
			if path, differs := r.difference(list[i], want[i]); differs {
				return "[" + strconv.Itoa(i) + "]" + eval.Shorten(path, longestPath), true
			}
		}
		return "", false
	case string:
		text, ok := got.(string)
		return "", !ok || r.normalize(text) != r.normalize(want)
	case json.Number:
		number, ok := got.(json.Number)
		return "", !ok || !sameNumber(string(number), string(want))
	}
	return "", got != want
}

const longestPath = 200

func (r *ruleSpec) objectDifference(got, want map[string]any) (string, bool) {
	for _, key := range slices.Sorted(maps.Keys(want)) {
		value, ok := got[key]
		if path, differs := r.difference(value, want[key]); differs || !ok {
			return "." + key + eval.Shorten(path, longestPath), true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(got)) {
		if _, ok := want[key]; !ok {
			return "." + key, true
		}
	}
	return "", false
}

// sameNumber avoids float64, which drops the last digits of a long identifier.
func sameNumber(a, b string) bool {
	const digits, bits = 150, 512
	if a == b || max(len(a), len(b)) > digits {
		return a == b
	}
	x, _, errX := big.ParseFloat(a, 10, bits, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, bits, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}
