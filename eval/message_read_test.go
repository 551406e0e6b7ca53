package eval

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestEverySpellingGivesTheSameMessages(t *testing.T) {
	t.Parallel()
	chat := []Message{{Role: RoleUser, Content: "Hi"}, {Role: RoleAssistant, Content: "Hello"}}
	agent := func(id string) []Message {
		return []Message{
			chat[0],
			{Role: RoleAssistant, ToolCalls: []ToolCall{{ID: id, Name: "track", Arguments: `{"n":7}`}}},
			{Role: RoleTool, Content: "Sent", ToolCallID: id},
		}
	}
	for cell, want := range map[string][]Message{
		`[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello","tool_calls":null}]`:     chat,
		`[{'role': 'User', 'content': 'Hi'}, {'role': 'assistant', 'content': 'Hello', 'audio': None}]`: chat,
		`[{"from":"human","value":"Hi"},{"from":"gpt","value":"Hello"}]`:                                chat,
		`[{"speaker":"user","text":"Hi"},{"speaker":"agent","text":"Hello"}]`:                           chat,
		`[{"type":"human","data":{"content":"Hi"}},{"type":"ai","data":{"content":"Hello"}}]`:           chat,
		`[{"role":"user","parts":[{"text":"Hi"}]},{"role":"model","parts":["Hello"]}]`:                  chat,
		`[[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]]`:                     chat,
		`[("human", "Hi"), ("ai", "Hello")]`:                                                            chat,
		`[["Hi","Hello"]]`:                                                                              chat,
		`[{"query":"Hi","answer":"Hello"}]`:                                                             chat,
		`[{"role":"user","content":"Hi"},{"role":"assistant","content":null,"tool_calls":[{"id":"a","type":"function",
		"function":{"name":"track","arguments":"{\"n\":7}"}}]},{"role":"tool","tool_call_id":"a","content":"Sent"}]`: agent("a"),
		`[{"role":"user","content":[{"type":"text","text":"Hi"}]},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"track","input":{"n":7}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":[{"type":"text","text":"Sent"}]}]}]`: agent("a"),
		`[{"role":"user","content":"Hi"},{"type":"function_call","id":"fc","call_id":"a","name":"track","arguments":"{\"n\":7}"},
		{"type":"function_call_output","call_id":"a","output":"Sent"}]`: agent("a"),
		`[{"from":"human","value":"Hi"},{"from":"function_call","value":"{\"name\":\"track\",\"arguments\":{\"n\":7}}"},
		{"from":"observation","value":"Sent"}]`: agent(""),
		`[{"type":"human","content":"Hi"},{"type":"ai","content":"","tool_calls":[{"name":"track","args":{"n":7}}]},
		{"type":"tool","content":"Sent"}]`: agent(""),
	} {
		if log, err := ParseMessages(cell); err != nil || !reflect.DeepEqual(Messages(log), want) {
			t.Errorf("%s\ngave %+v, %v", cell, log, err)
		}
	}
}

func TestAFaultyListIsToldFromOtherText(t *testing.T) {
	t.Parallel()
	for _, other := range []string{"Rome fell in 476.", `["a", "b"]`, `[{"date": "May", "total": 3}]`, `[{"role": "admin", "user": 3}]`} {
		if _, err := ParseMessages(other); !errors.Is(err, ErrNoMessages) || NamesSpeakers(other) {
			t.Errorf("%s: %v", other, err)
		}
	}
	for cell, want := range map[string]string{
		`[{"role": "user", "content": "Hi"`:                                      "not valid JSON",
		`[{“role”: “user”, “content”: “Hi”}]`:                                    "not valid JSON",
		`[{"role": "user", "content": "Hi"}, {"role": "critic", "content": ""}]`: `from "critic"`,
		`[{"role": "user", "content": "Hi"}, {"role": "ai", "words": "Hello"}]`:  "Item 2",
		`[{"role": "assistant", "tool_calls": [{"id": 1}]}]`:                     "tool calls that cannot be read",
	} {
		if _, err := ParseMessages(cell); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", cell, err, want)
		}
	}
}

func TestWrittenMessagesReadBackTheSame(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(19, 1))
	texts := []string{"", "Hi", `{"a": 1}`, "[1, 2]", "'\"\\\n", "你好 <b>", `[{"type":"text"}]`, "null"}
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 500 {
		messages := make([]Message, 1+random.IntN(5))
		for i := range messages {
			m := Message{Role: pick(RoleSystem, RoleUser, RoleAssistant, RoleTool), Content: pick(texts...)}
			if m.Role == RoleTool {
				m.ToolCallID = pick("", "a")
			} else if m.Role == RoleAssistant && random.IntN(2) == 0 {
				m.ToolCalls = []ToolCall{{ID: pick("", "a"), Name: "track", Arguments: pick(texts...)}}
			}
			messages[i] = m
		}
		if log, err := ParseMessages(JSONText(messages)); err != nil || !reflect.DeepEqual(Messages(log), messages) {
			t.Fatalf("%s\ngave %+v, %v", JSONText(messages), log, err)
		}
	}
}

func TestToolDefinitionsInEachSpelling(t *testing.T) {
	t.Parallel()
	want := []Tool{{Name: "track", Description: "Finds it", Parameters: []byte(`{"type":"object"}`)}}
	for _, cell := range []string{
		`[{"type":"function","function":{"name":"track","description":"Finds it","parameters":{"type":"object"}}}]`,
		`[{"name":"track","description":"Finds it","input_schema":{"type":"object"}}]`,
		`{'name': 'track', 'description': 'Finds it', 'parameters': {'type': 'object'}}`,
	} {
		if tools, err := ParseTools(cell); err != nil || !reflect.DeepEqual(tools, want) {
			t.Errorf("%s gave %+v, %v", cell, tools, err)
		}
	}
}
