package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/sashabaranov/go-openai"

	"assay/eval"
)

// notRun is the result of a call that has none. Assay never runs a tool, and servers refuse a call without a result.
const notRun = "The tool was not run."

// WireMessages returns messages in OpenAI's form, as strict servers want them: each call has an ID of its own and is
// followed by its result, and each result follows its call. Logs often leave some of that out.
func WireMessages(messages []eval.Message) []openai.ChatCompletionMessage {
	wire := make([]openai.ChatCompletionMessage, 0, len(messages))
	var open []openCall
	taken := map[string]bool{}
	closeCalls := func() {
		for _, call := range open {
			wire = append(wire, openai.ChatCompletionMessage{Role: eval.RoleTool, Content: notRun, ToolCallID: call.sentID})
		}
		open = nil
	}
	for i, m := range messages {
		// The library leaves out an empty content, which servers reject.
		next := openai.ChatCompletionMessage{Role: m.Role, Content: cmp.Or(m.Content, " ")}
		switch {
		case m.Role != eval.RoleTool:
			closeCalls()
			next.ToolCalls = wireCalls(m.ToolCalls, i, taken)
			for j, call := range next.ToolCalls {
				open = append(open, openCall{loggedID: m.ToolCalls[j].ID, sentID: call.ID})
			}
		case len(open) == 0:
			next.Role, next.Content = eval.RoleUser, eval.Transcript(messages[i:i+1])
		default:
			answered := max(0, slices.IndexFunc(open, func(call openCall) bool { return call.loggedID == m.ToolCallID }))
			next.ToolCallID = open[answered].sentID
			open = slices.Delete(open, answered, answered+1)
		}
		wire = append(wire, next)
	}
	closeCalls()
	return wire
}

// openCall is a call whose result has not come yet.
type openCall struct{ loggedID, sentID string }

// wireCalls adds the IDs that it uses to taken. Some servers give the first call of every reply the same one.
func wireCalls(calls []eval.ToolCall, message int, taken map[string]bool) (wire []openai.ToolCall) {
	for i, call := range calls {
		// Servers parse the arguments of earlier calls, and refuse the whole request if they cannot.
		if !json.Valid([]byte(call.Arguments)) {
			call.Arguments = "{}"
		}
		if call.ID == "" || taken[call.ID] {
			call.ID = fmt.Sprintf("c%05d%03d", message, i) // Mistral takes only IDs of nine letters and digits
		}
		taken[call.ID] = true
		wire = append(wire, openai.ToolCall{
			ID: call.ID, Type: openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: call.Name, Arguments: call.Arguments},
		})
	}
	return wire
}

// wholeUser returns the user's message as text, after any history. It is for showing and measuring a request.
func (r Request) wholeUser() string {
	if len(r.History) == 0 {
		return r.User
	}
	return eval.Transcript(append(slices.Clip(r.History), eval.Message{Role: eval.RoleUser, Content: r.User}))
}
