package score

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"

	"assay/eval/text"
)

var (
	errCutOff = text.Errorf("it was cut off before its end")
	errBroken = text.Errorf("its JSON is not valid")
	// jsonStart finds an attempt at an object, or at a list of them, as against a brace in prose.
	jsonStart = regexp.MustCompile(`(\[ *)?\{ *(["']|\w+ *:)`)
	// Models write raw line breaks inside strings. As spaces they are valid wherever they stand.
	oneLine = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ")
)

// findVerdict returns the last top-level JSON object in a reply that has the key.
// If a later attempt at one is broken or unfinished, the earlier one was a draft, and there is no verdict.
func findVerdict(reply, key string) (json.RawMessage, error) {
	reply = oneLine.Replace(reply)
	var found json.RawMessage
	var closers map[int]int
	problem := text.Errorf("it has no JSON object with %q", key)
	for at := 0; ; {
		span := jsonStart.FindStringIndex(reply[at:])
		if span == nil {
			return found, problem
		}
		start := at + span[0]
		var value json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(reply[start:]))
		err := decoder.Decode(&value)
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, errCutOff
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			if closers == nil {
				closers = pairBraces(reply)
			}
			// All that a broken object encloses is skipped, as it may quote a verdict from the text being judged.
			at = max(start+int(syntax.Offset), closers[start+strings.IndexByte(reply[start:], '{')])
			if strings.Contains(strings.ToLower(reply[start:at]), key) {
				found, problem = nil, errBroken
			}
			continue
		}
		at = start + int(decoder.InputOffset())
		if object := withKey(value, key); object != nil {
			found, problem = object, nil
		}
	}
}

// withKey returns value, or the only item of a list, if that is an object with the key.
func withKey(value json.RawMessage, key string) json.RawMessage {
	var items []json.RawMessage
	if value[0] == '[' && json.Unmarshal(value, &items) == nil && len(items) == 1 {
		value = items[0]
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) == nil {
		for name := range fields {
			if strings.EqualFold(name, key) {
				return value
			}
		}
	}
	return nil
}

// pairBraces maps the place of each opening brace to the place after its closing one.
func pairBraces(text string) map[int]int {
	closers := map[int]int{}
	var open []int
	for i := range len(text) {
		switch last := len(open) - 1; {
		case text[i] == '{':
			open = append(open, i)
		case text[i] == '}' && last >= 0:
			closers[open[last]], open = i+1, open[:last]
		}
	}
	return closers
}

// decodeVerdict reads a verdict's fields, with an error that a model can act on.
func decodeVerdict(verdict json.RawMessage, into any) error {
	err := json.Unmarshal(verdict, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The path has Go's names, of which only the last is sure to be a key of the reply.
		key := strings.ToLower(mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:])
		return text.Errorf("%q does not have the form that was asked for", key)
	}
	return err
}

// scalar is a field of a verdict as text, whether the model wrote it in quotes or not. Null and absent are empty.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	*s = scalar(strings.TrimSpace(text))
	return nil
}

func (s scalar) number() (float64, bool) {
	var value *float64
	if json.Unmarshal([]byte(s), &value) != nil || value == nil {
		return 0, false
	}
	return *value, true
}

func (s scalar) truth(key string) (bool, error) {
	switch strings.ToLower(string(s)) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, text.Errorf("%q must be true or false", key)
}
