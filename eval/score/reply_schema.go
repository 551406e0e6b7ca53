package score

import (
	"encoding/json"
	"strconv"
	"strings"
)

// The JSON Schemas of judges' replies are written as text because the order of the fields matters:
// a model that gives its verdict before its reason has not reasoned.
const (
	stringSchema  = `{"type":"string"}`
	booleanSchema = `{"type":"boolean"}`
	integerSchema = `{"type":"integer"}`
	numberSchema  = `{"type":"number"}`
)

// field is a name with its schema.
type field struct{ name, schema string }

// objectSchema requires exactly these fields, in this order.
func objectSchema(fields ...field) json.RawMessage {
	var names, properties []string
	for _, f := range fields {
		names = append(names, strconv.Quote(f.name))
		properties = append(properties, strconv.Quote(f.name)+":"+f.schema)
	}
	return json.RawMessage(`{"type":"object","properties":{` + strings.Join(properties, ",") +
		`},"required":[` + strings.Join(names, ",") + `],"additionalProperties":false}`)
}

func listSchema[T string | json.RawMessage](item T) string {
	return `{"type":"array","items":` + string(item) + `}`
}
