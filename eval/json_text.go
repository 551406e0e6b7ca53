package eval

import (
	"encoding/json"
	"io"
	"strings"
)

// NewJSONEncoder returns an encoder that leaves <, > and & readable.
func NewJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// JSONText writes a value that always encodes, such as one that came from JSON or is made of strings.
func JSONText(value any) string {
	var text strings.Builder
	_ = NewJSONEncoder(&text).Encode(value)
	return strings.TrimSuffix(text.String(), "\n")
}
