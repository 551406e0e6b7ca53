package eval

import (
	"slices"
	"strings"
)

// Turn is a row's place in its conversation. A row that stands alone has the zero Turn.
type Turn struct {
	// Number counts the user's messages up to this one, those of a recorded history included.
	Number int
	// Played says that the turns of the conversation are asked in order, each with the answers that came before.
	Played bool
	// HasNext says that the conversation goes on after this turn.
	HasNext bool
	// Script digests the inputs of the turns that are played before this one. It is 0 if there are none.
	Script uint64
}

// Input adds the script to a digest of the row's own input: "And in euros?" is a new question after each new start.
func (t Turn) Input(own uint64) uint64 {
	if t.Script == 0 {
		return own
	}
	return combine(t.Script, own)
}

// HasConversations reports whether rows with these roles can have messages before their query.
func (r Roles) HasConversations() bool { return r.History != "" || r.Conversation != "" }

// After returns the row as a variant is asked it once the turns before it have been played.
func (r Row) After(played []Message) Row {
	r.played = played
	return r
}

// Messages returns the row's history and then its query.
func (r Row) Messages() ([]Message, error) {
	history, err := r.History()
	return append(slices.Clip(history), Message{Role: RoleUser, Content: r.Query()}), err
}

// Reply returns the output as a message.
func (o *Output) Reply() Message {
	return Message{Role: RoleAssistant, Content: o.Text, ToolCalls: o.ToolCalls}
}

// ExtendHistory adds a played turn to the history that it saw, which is nil for the first. The output may be nil.
// Like append, it may write into the spare room of history, so the histories of one conversation share their memory.
func ExtendHistory(history []Message, row Row, output *Output) []Message {
	if history == nil {
		history, _ = row.History() // a history that cannot be read is the first turn's error
	}
	history = append(history, Message{Role: RoleUser, Content: row.Query()})
	if output != nil && output.Error.IsZero() {
		history = append(history, output.Reply())
	}
	return history
}

// RowFor returns the line's row with the history that a variant saw.
func (l Line) RowFor(variant int) Row {
	if output := l.Results[variant].Output; output != nil {
		return l.Row.After(output.History)
	}
	return l.Row
}

// History returns the messages that a variant saw before the query: its own earlier answers in a conversation that is
// played, and otherwise the row's history, unless that cannot be read.
func (l Line) History(variant int) []Message {
	history, _ := l.RowFor(variant).History()
	return history
}

// DigestMessages adds messages to a digest, without the IDs that a provider makes up anew each time.
func DigestMessages(digest uint64, messages []Message) uint64 {
	for _, m := range messages {
		digest = combine(ExtendDigest(digest, m.Role), (&Output{Text: m.Content, ToolCalls: m.ToolCalls}).Digest())
	}
	return digest
}

var speakerNames = map[string]string{RoleSystem: "System", RoleUser: "User", RoleAssistant: "Assistant", RoleTool: "Tool result"}

// Transcript writes messages as a model reads them: "User: …", with a blank line between them.
func Transcript(messages []Message) string {
	var parts []string
	for _, m := range messages {
		if m.Content != "" || len(m.ToolCalls) == 0 {
			parts = append(parts, speakerNames[m.Role]+": "+m.Content)
		}
		for _, call := range m.ToolCalls {
			parts = append(parts, "Assistant calls a tool: "+call.Name+"("+call.Arguments+")")
		}
	}
	return strings.Join(parts, "\n\n")
}
