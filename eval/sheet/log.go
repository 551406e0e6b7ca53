package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// This file finds a column of whole conversations. log_rows.go makes rows of its cells.

// The choices for Options.Turns.
const (
	TurnsLast = "last"
	TurnsEach = "each"
	// TurnsText leaves a list of messages as the text that it is.
	TurnsText = "text"
)

// logHeaders are the usual headers of a column of conversations, folded.
var logHeaders = []string{"messages", "conversations", "conversation", "turns", "traj", "trajectory", "dialog", "dialogue", "chat", "对话"}

func namesLog(header string) bool {
	return len(header) < longestHeader && slices.Contains(logHeaders, eval.Fold(header))
}

// chatLog is a column of conversations. In the set it holds the queries, and the rest goes into columns made for it.
type chatLog struct {
	// column is its index in the table's columns, and header what the file calls it.
	column int
	header string
	// scripted says that the cells list only what the user is to say.
	scripted bool
	// each says that every turn becomes a row.
	each bool
}

// settleLog decides, once for the file, whether a column holds conversations.
func (t *Table) settleLog() error {
	switch t.opts.Turns {
	case TurnsText:
		return nil
	case "", TurnsLast, TurnsEach:
	default:
		return eval.Invalid("turns", "The choices for turns are %s, %s and %s.", TurnsLast, TurnsEach, TurnsText)
	}
	c, at := t.columns, t.findLog()
	if at < 0 {
		return t.settleThoughts()
	}
	name := c.names[at]
	t.log = &chatLog{column: at, header: name, scripted: isScript(name, c.examples[name])}
	t.log.each = t.log.scripted || t.opts.Turns == TurnsEach
	switch {
	case t.log.scripted:
		t.notes = append(t.notes, text.New("Each list under %q is a conversation to play. Every turn is a row, numbered from 1.", name))
	case t.log.each:
		t.Turns = TurnsEach
		t.notes = append(t.notes, text.New("The column %q holds conversations. Every message of the user is a row, numbered from 1, "+
			"with the messages before it as its history.", name))
	default:
		t.Turns = TurnsLast
		t.notes = append(t.notes, text.New("The column %q holds conversations. The user's last message is the query, "+
			"what came before is its history, and what follows is the recorded output.", name))
	}
	if !namesRole(name, query, t.opts) {
		c.rename(at, roleKeys[query])
	}
	// The first rows show which columns the conversations need. A fault in one comes up again when it is read.
	r := t.newReading(func(int, []string) error { return nil })
	for _, row := range t.sample {
		if _, err := r.turnsOf(row.number, c.arrange(row)); err != nil {
			break
		}
	}
	return nil //nolint:nilerr // the fault is reported when its row is read
}

// findLog returns the index of the column of conversations, or -1. A table that has plain queries has none.
func (t *Table) findLog() int {
	c, given := t.columns, t.opts.Roles.Query
	roles, _, _ := assign(c, t.opts.Roles, nil)
	if name := roles.Query; name != "" {
		if eval.NamesSpeakers(c.examples[name]) || isScript(name, c.examples[name]) {
			return slices.Index(c.names, name)
		}
		return -1
	}
	if given != "" && given != roleKeys[query] || c.taken[roleKeys[query]] {
		return -1
	}
	if at := slices.IndexFunc(c.names, func(name string) bool {
		return namesLog(name) && strings.HasPrefix(strings.TrimSpace(c.examples[name]), "[")
	}); at >= 0 {
		return at
	}
	taken := roles.Names()
	others := slices.DeleteFunc(slices.Clone(c.names), func(name string) bool {
		return slices.Contains(taken[:], name) || !eval.NamesSpeakers(c.examples[name])
	})
	if len(others) != 1 {
		return -1
	}
	return slices.Index(c.names, others[0])
}

// isScript reports whether a cell is a list of texts under turns.
func isScript(header, cell string) bool {
	if eval.Fold(header) != "turns" || !eval.IsList(cell) {
		return false
	}
	_, err := eval.ParseMessages(cell)
	return errors.Is(err, eval.ErrNoMessages) && !strings.HasPrefix(strings.TrimLeft(cell, "[ \t\r\n"), "{")
}

// refuseReply explains a file that holds a model's reply alone, whole or streamed. start is the file's first text.
func (t *Table) refuseReply(start string) error {
	start = strings.TrimLeft(start, `" `)
	streamed := strings.HasPrefix(start, "event: message_start") || strings.HasPrefix(start, "data: {")
	if !streamed && (gjson.Get(start, "role").Str != eval.RoleAssistant || gjson.Get(start, "type").Str != "message") {
		return nil
	}
	return eval.Invalid("", "The file %s holds a model's reply without the question. Upload the request instead, "+
		"with the reply added to its messages if you want to score it.", t.name)
}
