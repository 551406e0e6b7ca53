package llmtest

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

func (r Response) finishReason() string {
	if len(r.ToolCalls) > 0 {
		return cmp.Or(r.FinishReason, "tool_calls")
	}
	return cmp.Or(r.FinishReason, "stop")
}

// wholeCalls returns the key that follows a message's content, or "" if there are no calls.
func wholeCalls(r Response) string {
	if len(r.ToolCalls) == 0 {
		return ""
	}
	var calls []string
	for i, call := range r.ToolCalls {
		calls = append(calls, fmt.Sprintf(`{"id":"call_%d","type":"function","function":{"name":%s,"arguments":%s}}`,
			i+1, quote(call.Name), quote(call.Arguments)))
	}
	return `,"tool_calls":[` + strings.Join(calls, ",") + "]"
}

// streamCalls sends each call as OpenAI does: its ID and name, and then its arguments in pieces.
func streamCalls(w io.Writer, r Response) {
	const chunk = chunkStart + `{"index":0,"delta":{"tool_calls":[{"index":%d,%s}]},"finish_reason":null}]}` + "\n\n"
	for i, call := range r.ToolCalls {
		fmt.Fprintf(w, chunk, i, fmt.Sprintf(`"id":"call_%d","type":"function","function":{"name":%s,"arguments":""}`, i+1, quote(call.Name)))
		half := runeStart(call.Arguments, len(call.Arguments)/2)
		for _, piece := range []string{call.Arguments[:half], call.Arguments[half:]} {
			fmt.Fprintf(w, chunk, i, fmt.Sprintf(`"function":{"arguments":%s}`, quote(piece)))
		}
	}
}
