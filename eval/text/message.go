// Package text holds what Assay says to users. A message is a whole English sentence with its arguments. It is passed
// on and stored in that form, and put into words only where it is shown, in the reader's language.
package text

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Message is something to say. The zero Message says nothing. Messages can be compared with == and be keys of a map.
type Message struct {
	// Only one of these is set. encoded is a JSON array: the English format, and then the arguments.
	verbatim, encoded string
}

// New returns a message. The format is a literal in fmt's notation, and is the key of its translations.
// An argument that is a Message or an error is translated too. Where the same English has two meanings, one use names
// its own after "@@", as in "Failed@@rows".
func New(format string, args ...any) Message {
	return Message{encoded: encode(format, args)}
}

// Plural returns a message about n things. Its first argument is n, as a Count, and args follow.
func Plural[N int | int64](n N, one, other string, args ...any) Message {
	format := other
	if n == 1 {
		format = one
	}
	return New(format, append([]any{Count(n)}, args...)...)
}

// Verbatim returns words that are not Assay's own, such as a judge's reason. They are never translated.
func Verbatim(words string) Message { return Message{verbatim: words} }

// Spelled returns the message with other words for English alone, such as its own with a capital letter.
func (m Message) Spelled(english string) Message {
	if m.encoded == "" {
		return Verbatim(english)
	}
	return New("%s", spelled{english, m})
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m == Message{} }

// In puts the message into words, in the language of ctx.
func (m Message) In(ctx context.Context) string {
	if m.encoded == "" {
		return m.verbatim
	}
	return LanguageOf(ctx).words(gjson.Parse(m.encoded))
}

// String puts the message into English, for logs and for programs.
func (m Message) String() string { return m.In(context.Background()) }

// MarshalJSON writes the form in which a message is stored: a string if it is verbatim, and else an array.
// JSON for other programs needs Public.
func (m Message) MarshalJSON() ([]byte, error) {
	if m.encoded == "" {
		return json.Marshal(m.verbatim)
	}
	return []byte(m.encoded), nil
}

// UnmarshalJSON reads what MarshalJSON writes, and so any text that was stored as a string.
func (m *Message) UnmarshalJSON(data []byte) error {
	*m = Message{}
	if len(data) > 0 && data[0] == '[' {
		m.encoded = string(data)
		return nil
	}
	return json.Unmarshal(data, &m.verbatim)
}

// jsonMark starts a column's value that is JSON rather than plain words. It is the ASCII record separator.
const jsonMark = "\x1e"

// Value writes the message into a TEXT column. The zero Message is "".
func (m Message) Value() (driver.Value, error) {
	if m.encoded == "" && !strings.HasPrefix(m.verbatim, jsonMark) {
		return m.verbatim, nil
	}
	data, err := m.MarshalJSON()
	return jsonMark + string(data), err
}

// Scan reads what Value writes, and so any text that was stored as it is.
func (m *Message) Scan(column any) error {
	switch column := column.(type) {
	case nil:
		*m = Message{}
	case []byte:
		return m.Scan(string(column))
	case string:
		if data, marked := strings.CutPrefix(column, jsonMark); marked && gjson.Valid(data) {
			return m.UnmarshalJSON([]byte(data))
		}
		*m = Verbatim(column)
	default:
		return fmt.Errorf("a message cannot be read from a %T", column)
	}
	return nil
}
