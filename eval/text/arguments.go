package text

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"

	"github.com/tidwall/gjson"
	"golang.org/x/text/message"
)

// Count is an argument that says how many. It is written with the language's separators, as in "1,200", and a
// translation can choose a plural form by it. Other numbers, such as a line or a status, are written plainly.
type Count int64

// MarshalJSON tells a Count from other numbers.
func (c Count) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `{"count":%d}`, int64(c)), nil }

func encode(format string, args []any) string {
	parts := append(make([]any, 0, 1+len(args)), format)
	for _, arg := range args {
		parts = append(parts, storable(arg))
	}
	data, _ := json.Marshal(parts) // storable leaves nothing that JSON lacks
	return string(data)
}

// storable reduces an argument to a Message, a Count, a number or a string.
func storable(arg any) any {
	switch arg := arg.(type) {
	case string, Message, Count:
		return arg
	case Public:
		return arg.Message
	case Worded:
		return arg.Words()
	case error, fmt.Stringer:
		return fmt.Sprint(arg)
	}
	value := reflect.ValueOf(arg)
	if value.CanInt() || value.CanUint() || value.CanFloat() && !math.IsNaN(value.Float()) && !math.IsInf(value.Float(), 0) {
		return arg
	}
	return fmt.Sprint(arg)
}

// words puts an encoded message into the printer's language.
func words(printer *message.Printer, encoded gjson.Result) string {
	parts := encoded.Array()
	if len(parts) == 0 {
		return ""
	}
	args := make([]any, len(parts)-1)
	for i, part := range parts[1:] {
		switch {
		case part.IsArray():
			args[i] = words(printer, part)
		case part.IsObject():
			args[i] = part.Get("count").Int()
		case part.Type == gjson.Number:
			args[i] = number(part)
		default:
			args[i] = part.Str
		}
	}
	return printer.Sprintf(parts[0].Str, args...)
}

// number is written as fmt would write it. Left to the printer, line 2027 would be "2,027".
type number gjson.Result

// Format has to go by the verb, because JSON does not tell 2 from 2.0.
func (n number) Format(state fmt.State, verb rune) {
	var value any = n.Num
	if whole := gjson.Result(n).Int(); verb == 'd' || verb == 'v' && float64(whole) == n.Num {
		value = whole
	}
	fmt.Fprintf(state, fmt.FormatString(state, verb), value)
}
