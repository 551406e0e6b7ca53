package eval

import "encoding/json"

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
func (r Row) History() (messages []Message, err error) {
	if cell := r.Cell(r.Header.Roles.History); cell != "" {
		err = json.Unmarshal([]byte(cell), &messages)
	}
	return messages, err
}
