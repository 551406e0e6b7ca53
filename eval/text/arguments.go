package text

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/tidwall/gjson"
)

// Count is an argument that says how many. It is written with the language's separators, as in "1,200", and a
// translation can choose a plural form by it. Other numbers, such as a line or a status, are written plainly.
type Count int64

// MarshalJSON tells a Count from other numbers.
func (c Count) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `{"count":%d}`, int64(c)), nil }

// Moment is an argument that is a time. It is written in UTC, in the way of the language.
type Moment time.Time

// MarshalJSON tells a Moment from other numbers.
func (m Moment) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `{"time":%d}`, time.Time(m).Unix()), nil
}

// spelled is an argument that reads as English in English, and else as Other.
type spelled struct {
	English string  `json:"english"`
	Other   Message `json:"other"`
}

func encode(format string, args []any) string {
	parts := append(make([]any, 0, 1+len(args)), format)
	for _, arg := range args {
		parts = append(parts, storable(arg))
	}
	data, _ := json.Marshal(parts) // storable leaves nothing that JSON lacks
	return string(data)
}

// storable reduces an argument to a Message, a Count, a Moment, a number or a string.
func storable(arg any) any {
	switch arg := arg.(type) {
	case string, Message, Count, Moment, spelled:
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

// words puts an encoded message into the language.
func (l *Language) words(encoded gjson.Result) string {
	parts := encoded.Array()
	if len(parts) == 0 {
		return ""
	}
	args := make([]any, len(parts)-1)
	for i, part := range parts[1:] {
		args[i] = l.argument(part)
	}
	return l.sprintf(parts[0].Str, args)
}

func (l *Language) argument(stored gjson.Result) any {
	switch {
	case stored.Type == gjson.Number:
		return number(stored)
	case stored.IsArray():
		return l.words(stored)
	case !stored.IsObject():
		return stored.Str
	case stored.Get("count").Exists():
		return stored.Get("count").Int()
	case stored.Get("time").Exists():
		return time.Unix(stored.Get("time").Int(), 0).UTC().Format(l.catalog().timeLayout)
	case l == English:
		return stored.Get("english").Str
	}
	return l.words(stored.Get("other"))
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
