package eval

import "slices"

// The variables of a conversation. Sets had columns of these names before Assay knew conversations, so such a column
// keeps its name's meaning, unless it has the role of the history or the conversation.
const (
	VarHistory        = "history"         // the messages before the query
	VarMessages       = "messages"        // those and the query, for a service
	VarConversationID = "conversation_id" // what a service knows the conversation by
	VarTranscript     = "transcript"      // all the messages and the output, for a judge of whole conversations
)

var conversationVariables = []string{VarHistory, VarMessages, VarConversationID, VarTranscript}

// ConversationVariable returns the variable of a conversation that a name stands for, or "".
func (h *Header) ConversationVariable(name string) string {
	if i := h.Index(name); i >= 0 && h.Columns[i] != h.Roles.History && h.Columns[i] != h.Roles.Conversation {
		return ""
	}
	if i := slices.IndexFunc(conversationVariables, func(v string) bool { return Fold(v) == Fold(name) }); i >= 0 {
		return conversationVariables[i]
	}
	return ""
}

// conversationVariable is Header.ConversationVariable for those that the scope has.
func (s Scope) conversationVariable(name string) string {
	variable, conversations := s.Header.ConversationVariable(name), s.Header.Roles.HasConversations()
	has := map[string]bool{
		VarHistory: s.Service || conversations, VarMessages: s.Service, VarConversationID: s.Service,
		VarTranscript: s.Output && conversations,
	}
	if has[variable] {
		return variable
	}
	return ""
}

// conversationValue returns one of a conversation's variables as text.
func (c Case) conversationValue(variable string) string {
	messages, _ := c.Row.Messages() // a row whose history cannot be read has an error, and fills no template
	switch variable {
	case VarHistory:
		return c.HistoryText()
	case VarMessages:
		return Transcript(messages)
	case VarTranscript:
		return Transcript(append(messages, Message{Role: RoleAssistant, Content: c.Output, ToolCalls: c.ToolCalls}))
	}
	return c.ConversationID
}

// HistoryText returns {{history}}. Where the two outputs of a pair follow different answers, it has both histories.
func (c Case) HistoryText() string {
	history, _ := c.Row.History()
	if c.HistoryB == nil || DigestMessages(0, history) == DigestMessages(0, c.HistoryB) {
		return Transcript(history)
	}
	return "The conversation before answer A:\n\n" + Transcript(history) +
		"\n\nThe conversation before answer B:\n\n" + Transcript(c.HistoryB)
}
