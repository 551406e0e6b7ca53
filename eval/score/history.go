package score

import (
	"regexp"

	"assay/eval"
)

var (
	historyNote = promptText("history")
	dataFences  = regexp.MustCompile(`<([\s/\pZ\p{Cf}]*(?i:data_))`)
)

// historyBlock returns what goes before a prompt that shows the judge a query but not what came before it.
// It is empty for a row with no history.
func (p *prompt) historyBlock(c eval.Case) string {
	if !c.Row.Header.Roles.HasConversations() || !p.Uses(eval.VarQuery) || p.Uses(eval.VarHistory) || p.Uses(eval.VarTranscript) {
		return ""
	}
	history := c.HistoryText()
	if history == "" {
		return ""
	}
	return historyNote + "\n<data_history>\n" + dataFences.ReplaceAllString(p.defuse(history), "&lt;$1") + "\n</data_history>\n\n"
}

// JudgesWhole reports whether a scorer judges a whole conversation once, at its end.
func JudgesWhole(spec eval.Scorer, header *eval.Header) bool {
	for _, name := range eval.VariablesIn(spec.Prompt) {
		if header.Roles.HasConversations() && header.ConversationVariable(name) == eval.VarTranscript {
			return true
		}
	}
	return false
}

// addConversation gives Python a row's history, and all its messages with the output as the last.
func addConversation(row map[string]any, c eval.Case) {
	header := c.Row.Header
	if !header.Roles.HasConversations() {
		return
	}
	messages, _ := c.Row.Messages()
	var list []any
	for _, m := range append(messages, eval.Message{Role: eval.RoleAssistant, Content: c.Output, ToolCalls: c.ToolCalls}) {
		list = append(list, map[string]any{"role": m.Role, "content": m.Content, "tool_calls": pythonCalls(m.ToolCalls)})
	}
	for name, value := range map[string][]any{eval.VarHistory: list[:len(list)-2], eval.VarMessages: list} {
		if header.ConversationVariable(name) != "" {
			row[name] = value
		}
	}
}
