package text

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// Public is a message in a value whose JSON other programs read. There it is a string of English.
type Public struct {
	Message
	unworded bool
}

// MarshalJSON writes the words alone.
func (p Public) MarshalJSON() ([]byte, error) {
	if p.unworded {
		return p.Message.MarshalJSON()
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // the outer encoder escapes it, if it is set to
	err := encoder.Encode(p.String())
	return data.Bytes(), err
}

// Unworded returns a copy of a value whose JSON has each Public in its stored form. Another Assay that reads the JSON
// gets the very messages back, and can put them into its own user's language.
func Unworded(value any) any {
	unword(reflect.ValueOf(&value).Elem())
	return value
}

// unword replaces all that v points to with copies before it changes them, since the original may be shared.
func unword(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[Public]():
		v.Addr().Interface().(*Public).unworded = true
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			// JSON also has the fields of an embedded struct whose own type is not exported.
			if value.CanSet() && field.Tag.Get("json") != "-" || field.Anonymous && value.Kind() == reflect.Struct {
				unword(value)
			}
		}
	case v.IsZero():
	case kind == reflect.Interface:
		v.Set(unwordedCopy(v.Elem()))
	case kind == reflect.Pointer:
		v.Set(unwordedCopy(v.Elem()).Addr())
	case kind == reflect.Map:
		copied := reflect.MakeMap(v.Type())
		for key, item := range v.Seq2() {
			copied.SetMapIndex(key, unwordedCopy(item))
		}
		v.Set(copied)
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case kind == reflect.Array:
		for i := range v.Len() {
			unword(v.Index(i))
		}
	}
}

func unwordedCopy(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	unword(copied)
	return copied
}
