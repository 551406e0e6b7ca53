package app

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/text"
)

// callState gathers the tool calls that a service reports.
type callState struct {
	// callPieces has the calls that are streamed in pieces, and wholeCalls the others.
	callPieces llm.CallPieces
	wholeCalls []eval.ToolCall
	callBytes  int
	// followUp is the query if there were messages before it, whose calls are not this output's.
	followUp string
	// hasCallsPath says that the reply has the path, if only with null, and namesCalls that it lists calls somewhere.
	hasCallsPath, namesCalls bool
}

// listOfCalls matches the usual keys for tool calls, with at least one.
var listOfCalls = regexp.MustCompile(`"(tool_calls|toolCalls|tools_called)"\s*:\s*\[\s*\{`)

// extractCalls reads the tool calls of a document or an event.
func (r *reply) extractCalls(document gjson.Result) error {
	r.namesCalls = r.namesCalls || strings.Contains(document.Raw, `"tool`) && listOfCalls.MatchString(document.Raw)
	if r.toolCalls == "" {
		return nil
	}
	r.hasCallsPath = r.hasCallsPath || r.toolCalls.existsIn(document)
	value := r.toolCalls.after(r.followUp, document)
	var whole []eval.ToolCall
	for _, entry := range leaves(value) {
		if r.streamed && isCallPiece(entry) {
			r.callPieces.Add(entry)
			continue
		}
		calls, err := readCalls(entry)
		if err != nil {
			return call.Unusable(call.NewCause("%s sent something other than tool calls at %q", r.ToolCallsPath), entry.Raw,
				text.New("Set the tool calls path (tool_calls_path) to a list of calls, each with a name and arguments."))
		}
		whole = append(whole, calls...)
	}
	r.addCalls(whole)
	if r.streamed && r.callsSize() > 0 {
		r.noteFirstToken()
	}
	return nil
}

// isCallPiece reports whether an entry is in the form in which OpenAI streams a call.
func isCallPiece(entry gjson.Result) bool {
	function := entry.Get("function")
	return function.IsObject() && !function.Get("arguments").IsObject() || entry.Get("index").Exists() && !entry.Get("name").Exists()
}

// readCalls reads one call, or a list of them that a service sends as text.
func readCalls(entry gjson.Result) ([]eval.ToolCall, error) {
	switch inner := strings.TrimSpace(entry.Str); {
	case entry.Type == gjson.False, entry.IsObject() && len(entry.Map()) == 0, entry.Type == gjson.String && inner == "":
		return nil, nil
	case strings.HasPrefix(inner, "["):
		return eval.ParseToolCalls(inner)
	}
	return eval.ParseToolCalls("[" + entry.Raw + "]")
}

// addCalls leaves out what an event repeats: all the calls so far, or a call whose ID has come before.
func (r *reply) addCalls(calls []eval.ToolCall) {
	earlier := r.wholeCalls
	if len(calls) >= len(earlier) && slices.Equal(calls[:len(earlier)], earlier) {
		calls, earlier = calls[len(earlier):], nil
	}
	for _, c := range calls {
		i := slices.IndexFunc(earlier, func(other eval.ToolCall) bool { return c.ID != "" && other.ID == c.ID && other.Name == c.Name })
		if i < 0 {
			r.wholeCalls, r.callBytes = append(r.wholeCalls, c), r.callBytes+len(c.ID)+len(c.Name)+len(c.Arguments)
		} else if c.Arguments != "" {
			r.callBytes += len(c.Arguments) - len(r.wholeCalls[i].Arguments)
			r.wholeCalls[i] = c
		}
	}
}

func (c *callState) callsSize() int { return c.callBytes + c.callPieces.Size() }

// checkCalls fails on a reply whose calls would be lost: it lists some, but not at the path, and either a path is set
// or it has nothing else. A reply with no calls anywhere is no error, since many services leave the key out then:
// the task's other replies must show that the path is right.
func (r *reply) checkCalls() error {
	switch {
	case !r.namesCalls || r.hasCallsPath:
		return nil
	case r.toolCalls != "":
		return call.Unusable(call.NewCause("%s sent a reply with nothing at %q", r.ToolCallsPath), r.sample,
			text.New("Use Try it to see the whole reply, then correct the tool calls path (tool_calls_path)."))
	case r.answer != "" && (r.current == nil || r.current.count == 0):
		return call.Unusable(call.NewCause("%s sent tool calls and no answer"), r.sample,
			text.New("Set the tool calls path (tool_calls_path) to where the calls are in the reply."))
	}
	return nil
}

// calls returns those that were streamed in pieces, and then the whole ones that do not repeat them.
func (c *callState) calls() []eval.ToolCall {
	var calls []eval.ToolCall
	for _, call := range slices.Concat(c.callPieces.Calls(), c.wholeCalls) {
		if call.ID == "" || !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	return calls
}
