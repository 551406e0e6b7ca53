package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// The nested fields on offer are bounded, since an object's keys may be data, such as IDs. Any other can still be named.
const (
	maxFields     = 100
	maxFieldDepth = 4
)

// nestedFields lists the dotted paths of the values inside the objects that JSON rows hold.
func nestedFields(sample []record) (fields []string) {
	for _, row := range sample {
		for _, i := range row.objects {
			fields = appendFields(fields, row.keys[i], gjson.Parse(row.cells[i]), maxFieldDepth)
		}
	}
	return fields
}

func appendFields(fields []string, path string, object gjson.Result, depth int) []string {
	for key, value := range object.ForEach {
		switch field := path + "." + key.Str; {
		case len(fields) == maxFields:
			return fields
		case value.IsObject() && depth > 1:
			fields = appendFields(fields, field, value, depth-1)
		case !slices.Contains(fields, field):
			fields = append(fields, field)
		}
	}
	return fields
}

// fieldAt returns the nested value at a dotted path, in which a number picks an item of a list, counting from 0.
// It reports false if the path is one of the object's own keys, whose value is a column already.
func fieldAt(object gjson.Result, path string) (gjson.Result, bool) {
	if !strings.Contains(path, ".") {
		return gjson.Result{}, false
	}
	value, depth := descend(object, eval.Fold(path))
	return value, depth > 1
}

// descend follows a folded path, and returns the value with how many steps led to it, or 0. A key may hold dots itself.
func descend(parent gjson.Result, path string) (found gjson.Result, depth int) {
	if parent.Type != gjson.JSON {
		return found, 0
	}
	item := 0
	for key, value := range parent.ForEach {
		step := eval.Fold(key.Str)
		if key.Type != gjson.String {
			step, item = strconv.Itoa(item), item+1
		}
		if step == path {
			return value, 1
		}
		if rest, ok := strings.CutPrefix(path, step+"."); ok && depth == 0 {
			if found, depth = descend(value, rest); depth > 0 {
				depth++
			}
		}
	}
	return found, depth
}

// holdsField reports whether a column of objects has the field that a name leads to.
func (c *columns) holdsField(column, name string) bool {
	inside := func(path string) bool { return strings.HasPrefix(eval.Fold(path), eval.Fold(column)+".") }
	return column != "" && inside(name) && slices.ContainsFunc(c.fields, inside)
}

// queryField returns the field of a column's objects that is named as a query is, or "".
func (c *columns) queryField(column string) string {
	for _, field := range c.fields {
		if c.holdsField(column, field) && namesRole(field[strings.LastIndex(field, ".")+1:], query, Options{}) {
			return field
		}
	}
	return ""
}
