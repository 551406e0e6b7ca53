package eval

// The roles of messages.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Message is one message of a conversation.
type Message struct {
	// Role is system, user, assistant or tool.
	Role      string     `json:"role"`
	Content   string     `json:"content,omitempty"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	// ToolCallID names the call that a tool's message answers.
	ToolCallID string `json:"tool_call_id,omitempty"`
}

// ToolCall is an application's request that a tool be run.
type ToolCall struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// Arguments is the text that the application gave. It should be a JSON object, and is kept even if it is not.
	Arguments string `json:"arguments,omitempty"`
}

// History returns the messages that came before the row's query.
func (r Row) History() ([]Message, error) {
	if r.played != nil || r.Header.Roles.History == "" {
		return r.played, nil
	}
	log, err := ParseMessages(r.Cell(r.Header.Roles.History))
	if len(log) == 0 {
		return nil, err
	}
	return Messages(log), nil
}
