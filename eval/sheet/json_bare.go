package sheet

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// This file reads JSON whose conversations are lists of messages with no object around them.

// bareLists says where such lists are in a file.
type bareLists int

const (
	notBare bareLists = iota
	// bareAtTop is one list, or one after another.
	bareAtTop
	// bareInArray is an array of them.
	bareInArray
)

// findBareLists looks at the start of a file. An array of objects is a table, not a conversation, if it has a query
// column or nobody answers in its first items.
func (f jsonFile) findBareLists(ctx context.Context) bareLists {
	const itemsSeen = 10
	decoder := newBoundedDecoder(f.reader(ctx))
	if first, _ := decoder.Token(); first != json.Delim('[') || f.opts.Turns == TurnsText {
		return notBare
	}
	for i := 0; i < itemsSeen && decoder.More(); i++ {
		value, err := decoder.value()
		item, alone := gjson.ParseBytes(value), "["+string(value)+"]"
		if err != nil || !eval.NamesSpeakers(alone) || f.hasQueryKey(item) {
			return notBare
		}
		if item.IsArray() {
			return bareInArray
		}
		if log, _ := eval.ParseMessages(alone); len(log) > 0 && log[0].Role != eval.RoleUser || i == 0 && !decoder.More() {
			return bareAtTop
		}
	}
	return notBare
}

func (f jsonFile) hasQueryKey(item gjson.Result) bool {
	_, found := fieldAt(item, f.opts.Roles.Query)
	for key := range item.ForEach {
		found = found || namesRole(key.Str, query, f.opts)
	}
	return found
}

// scanBareLists hands over each list as a row that has it under "messages".
func (f jsonFile) scanBareLists(reader *bufio.Reader, each func(number int, text string) error) error {
	asRow := func(number int, list string) error {
		if key := mixedIDs(gjson.Parse(list)); key != "" {
			return eval.Invalid("", "A list in %s has messages with different values under %q, so it holds more than one "+
				"conversation. Put the messages of each in a list of their own, one list a line.", f.name, key)
		}
		return each(number, `{"messages":`+list+"}")
	}
	if f.bare == bareInArray {
		return f.scanValues(reader, asRow)
	}
	decoder := newBoundedDecoder(reader)
	for number := 1; ; number++ {
		list, err := decoder.value()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return f.explain(number, "", err)
		}
		if err := asRow(number, string(list)); err != nil {
			return err
		}
	}
}

// mixedIDs returns the key under which the messages of a list name different conversations, or "".
func mixedIDs(list gjson.Result) string {
	first := map[string]string{}
	for _, message := range list.ForEach {
		for key, value := range message.ForEach {
			if !namesConversationID(key.Str) && !namesRole(key.Str, conversation, Options{}) {
				continue
			}
			if id, seen := first[key.Str]; seen && id != value.Raw {
				return key.Str
			}
			first[key.Str] = value.Raw
		}
	}
	return ""
}
