package sheet

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"assay/eval"
)

// objectRows turns JSON objects into records, with a column for each key.
// A record is held back until the next begins, because in Assay's own results each variant of a row has a line.
type objectRows struct {
	each func(record) error
	// paths are the names that the user gave to roles. Each that leads to a nested field makes a column.
	paths [eval.RoleCount]string
	keys  []string
	exact map[objectKey][]int
	// folded lets "Question" on one line and "question" on another share a column.
	folded map[objectKey][]int

	row    record
	filled []bool
	// result is the set and row of the held record, if it is a result line.
	result string
}

// objectKey tells a key of the user's from the same key in the result line around it.
type objectKey struct {
	name string
	ours bool
}

func newObjectRows(each func(record) error, roles eval.Roles) *objectRows {
	return &objectRows{each: each, paths: roles.Names(), exact: map[objectKey][]int{}, folded: map[objectKey][]int{}}
}

func (o *objectRows) add(number int, object gjson.Result) error {
	result := resultOf(object)
	continues := result != "" && result == o.result && object.Get("variant").Str != eval.BaselineName
	if !continues {
		if err := o.flush(); err != nil {
			return err
		}
		o.row, o.result = record{number: number, cells: make([]string, len(o.keys))}, result
		clear(o.filled)
	}
	if result != "" {
		o.putResult(object, continues)
	} else {
		o.putAll(object)
		for i, path := range o.paths {
			if value, found := fieldAt(object, path); found && slices.Index(o.paths[:], path) == i {
				o.put(objectKey{name: path}, value)
			}
		}
	}
	if len(o.keys) > eval.MaxSetColumns {
		return errManyColumns()
	}
	return nil
}

// flush hands over the record that is held.
func (o *objectRows) flush() error {
	if o.row.width() == 0 {
		return nil
	}
	o.row.keys = o.keys
	return o.each(o.row)
}

func (o *objectRows) putAll(object gjson.Result) {
	object.ForEach(func(key, value gjson.Result) bool {
		o.put(objectKey{name: key.Str}, value)
		return len(o.keys) <= eval.MaxSetColumns
	})
}

func (o *objectRows) put(key objectKey, value gjson.Result) {
	i := o.column(key)
	o.filled[i] = true
	switch value.Type {
	case gjson.String:
		o.row.cells[i] = value.Str
	case gjson.Null:
	case gjson.JSON:
		if o.row.cells[i] = plainJSON(value.Raw); value.IsObject() && o.result == "" {
			o.row.objects = append(o.row.objects, i)
		}
	default:
		o.row.cells[i] = value.Raw
	}
}

// column returns a key's column. A key that an object repeats gets another.
func (o *objectRows) column(key objectKey) int {
	free := func(i int) bool { return !o.filled[i] }
	if at := slices.IndexFunc(o.exact[key], free); at >= 0 {
		return o.exact[key][at]
	}
	fold := objectKey{eval.Fold(key.name), key.ours}
	if at := slices.IndexFunc(o.folded[fold], free); at >= 0 {
		return o.folded[fold][at]
	}
	i := len(o.keys)
	o.keys, o.filled, o.row.cells = append(o.keys, key.name), append(o.filled, false), append(o.row.cells, "")
	o.exact[key], o.folded[fold] = append(o.exact[key], i), append(o.folded[fold], i)
	return i
}

// plainJSON spells a nested value the same however it was saved: without indentation, and with letters in place of
// the \uXXXX that Python writes for all but ASCII.
func plainJSON(raw string) string {
	rest := string(pretty.UglyInPlace([]byte(raw)))
	if !strings.Contains(rest, `\u`) {
		return rest
	}
	var out strings.Builder
	for {
		at := strings.IndexByte(rest, '\\')
		if at < 0 {
			return out.String() + rest
		}
		end := at
		for strings.HasPrefix(rest[end:], `\u`) && rest[end+2:end+6] >= "0080" {
			end += len(`\uXXXX`)
		}
		if end > at {
			out.WriteString(rest[:at])
			out.WriteString(gjson.Parse(`"` + rest[at:end] + `"`).Str)
		} else {
			end += 2
			out.WriteString(rest[:end])
		}
		rest = rest[end:]
	}
}
