package eval

import (
	"slices"
	"testing"
)

func FuzzMessagesAndCalls(f *testing.F) {
	for _, seed := range []string{
		`[{"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url"}]}, {"from": "gpt", "value": "Yes"}]`,
		`[{'role': 'assistant', 'tool_calls': [{'id': '1', 'function': {'name': 'f', 'arguments': '{"a": 1}'}}], 'content': None}]`,
		`[{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "ok"}]}]`,
		`[["Can I?", "Yes."]]`, `[{"query": "q", "answer": "a", "contexts": ["p"]}]`,
		`[{"name": "track", "arguments": {"order": {"any_of": [7, "7"], "optional": true}}}]`,
		`[{"type": "function", "function": {"name": "track", "parameters": {"type": "object"}}}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		_, _ = ParseTools(cell)
		_, _ = ParseToolCalls(cell)
		messages, err := ParseMessages(cell)
		for _, message := range messages {
			if err == nil && !slices.Contains([]string{RoleSystem, RoleUser, RoleAssistant, RoleTool}, message.Role) {
				t.Errorf("%q gave the role %q, which no provider takes", cell, message.Role)
			}
		}
	})
}
