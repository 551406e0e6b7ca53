package llm_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm"
)

func TestEveryCallInAHistoryGetsAnIDAndAResult(t *testing.T) {
	t.Parallel()
	var got []string
	for _, m := range llm.WireMessages([]eval.Message{
		{Role: eval.RoleTool, Content: "stray"},
		{Role: eval.RoleAssistant, ToolCalls: []eval.ToolCall{{Name: "a", Arguments: "{"}, {ID: "x", Name: "b"}, {ID: "y", Name: "c"}}},
		{Role: eval.RoleTool, Content: "of b", ToolCallID: "x"},
		{Role: eval.RoleTool, Content: "of a"},
		{Role: eval.RoleUser, Content: "Thanks"},
		{Role: eval.RoleAssistant, ToolCalls: []eval.ToolCall{{ID: "z", Name: "a"}, {ID: "x", Name: "b"}}},
		{Role: eval.RoleTool, Content: "of b again", ToolCallID: "x"},
	}) {
		line := m.Role + " " + m.ToolCallID + " " + m.Content
		for _, call := range m.ToolCalls {
			line += " " + call.ID + call.Function.Arguments
		}
		got = append(got, strings.Join(strings.Fields(line), " "))
	}
	const want = "user Tool result: stray|assistant c00001000{} x{} y{}|tool x of b|tool c00001000 of a|tool y The tool was not run.|user Thanks" +
		"|assistant z{} c00005001{}|tool c00005001 of b again|tool z The tool was not run."
	if strings.Join(got, "|") != want {
		t.Errorf("the messages are %q", got)
	}
}
