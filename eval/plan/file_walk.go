package plan

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/eval"
	"assay/eval/text"
)

// maxNodes stops a small file whose aliases unfold into a huge one.
const maxNodes = 100_000

// walker holds a document against the spec's types, to name mistakes in the user's terms rather than Go's.
type walker struct {
	lines    map[string]int
	empty    []string
	visited  int
	problems eval.Problems
}

func (w *walker) fail(node *yaml.Node, path, format string, args ...any) {
	w.problems = append(w.problems, eval.Problem{Field: path, FileLine: node.Line, Message: text.New(format, args...)})
}

func (w *walker) value(node *yaml.Node, t reflect.Type, path string) {
	if w.visited++; w.visited >= maxNodes {
		if w.visited == maxNodes {
			w.fail(node, "", "The task has more than %d values.", maxNodes)
		}
		return
	}
	if node.Kind == yaml.AliasNode {
		w.value(node.Alias, t, path)
		return
	}
	if isEmpty(node) {
		w.empty = append(w.empty, path)
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := t.Kind(); {
	case node.Tag == "!!null":
	case t == reflect.TypeFor[eval.Categories]():
		w.categories(node, path)
	case t == reflect.TypeFor[eval.Checklist]() && node.Kind == yaml.SequenceNode:
		w.list(node, reflect.TypeFor[string](), path)
	case kind == reflect.Interface && node.Kind == yaml.ScalarNode:
		w.finite(node, path)
	case kind == reflect.Interface:
		for _, child := range node.Content {
			w.value(child, t, path)
		}
	case kind == reflect.Struct || kind == reflect.Map:
		w.mapping(node, t, path)
	case kind == reflect.Slice:
		w.list(node, t.Elem(), path)
	default:
		w.scalar(node, t, path)
	}
}

func (w *walker) mapping(node *yaml.Node, t reflect.Type, path string) {
	if node.Kind != yaml.MappingNode {
		w.fail(node, path, "Expected keys with values here, such as {key: value}.")
		return
	}
	keys, seen := keysOf(t), map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, child := pair[0], strings.TrimPrefix(path+"."+pair[0].Value, ".")
		w.lines[child] = key.Line
		again := seen[key.Value]
		seen[key.Value] = true
		switch {
		case again:
			w.fail(key, path, "The key “%s” is given twice. Join the two, or remove one.", key.Value)
		case key.Tag == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			for _, merged := range pair[1].Content {
				w.value(merged, t, path)
			}
		case key.Tag == "!!merge":
			w.value(pair[1], t, path)
		case t.Kind() == reflect.Map:
			w.value(pair[1], t.Elem(), child)
		case keys[key.Value] != nil && keys[key.Value+"s"] != nil && pair[1].Kind == yaml.SequenceNode:
			w.fail(key, path, "A list goes under “%s”, not “%s”.", key.Value+"s", key.Value)
		case keys[key.Value] != nil:
			w.value(pair[1], keys[key.Value], child)
		default:
			w.fail(key, path, "Unknown key “%s”. The keys here are %s.",
				key.Value, text.Commas(slices.Sorted(maps.Keys(keys))))
		}
	}
}

func (w *walker) categories(node *yaml.Node, path string) {
	if err := node.Decode(new(eval.Categories)); err != nil {
		w.fail(node, path, "%s", text.Of(err))
		return
	}
	w.mapping(node, reflect.TypeFor[map[string]float64](), path)
}

func (w *walker) list(node *yaml.Node, element reflect.Type, path string) {
	if node.Kind != yaml.SequenceNode {
		w.fail(node, path, "Expected a list here, such as [first, second].")
		return
	}
	for i, entry := range node.Content {
		child := fmt.Sprintf("%s[%d]", path, i)
		w.lines[child] = entry.Line
		w.value(entry, element, child)
	}
}

func (w *walker) scalar(node *yaml.Node, t reflect.Type, path string) {
	whole := t.Kind() == reflect.Int || t.Kind() == reflect.Int64
	switch {
	case t.Kind() == reflect.String && node.Kind != yaml.ScalarNode:
		w.fail(node, path, `Expected text here. Text that starts with { or [ needs quotes: "{{query}}".`)
	case node.Decode(reflect.New(t).Interface()) == nil && (!whole || node.Tag != "!!float"):
		if t.Kind() == reflect.Float64 {
			w.finite(node, path)
		}
	case whole:
		w.fail(node, path, "Expected a whole number here.")
	case t.Kind() == reflect.Bool:
		w.fail(node, path, "Expected true or false here.")
	default:
		w.fail(node, path, "Expected a number here.")
	}
}

func (w *walker) finite(node *yaml.Node, path string) {
	var number float64
	if node.Tag == "!!float" && node.Decode(&number) == nil && (math.IsNaN(number) || math.IsInf(number, 0)) {
		w.fail(node, path, "Expected an ordinary number here.")
	}
}

// emptyKeys lists the keys directly under path that were given with no value.
func (w *walker) emptyKeys(path string) []string {
	var keys []string
	for _, empty := range w.empty {
		if key, ok := strings.CutPrefix(empty, path+"."); ok && !strings.ContainsAny(key, ".[") {
			keys = append(keys, key)
		}
	}
	return keys
}

func isEmpty(node *yaml.Node) bool {
	return node.Tag == "!!null" || node.Value == "" && len(node.Content) == 0
}

// keysOf returns a struct's YAML keys with their types.
func keysOf(t reflect.Type) map[string]reflect.Type {
	if t.Kind() != reflect.Struct {
		return nil
	}
	keys := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			keys[key] = field.Type
		}
	}
	return keys
}
