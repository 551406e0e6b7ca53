package llm

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// CallPieces puts together tool calls that come in OpenAI's form, whole or in pieces. The zero value has none.
type CallPieces struct {
	calls []*partialCall
	// byID and byIndex have the latest call with each.
	byID, byIndex map[string]*partialCall
	size          int
}

type partialCall struct {
	id, name  string
	arguments strings.Builder
}

// callPiece is one entry of a list of tool calls. Its index is "" if it has none.
type callPiece struct{ id, index, name, arguments string }

func readPiece(entry gjson.Result) callPiece {
	function := entry.Get("function")
	if !function.Exists() {
		function = entry // the older function_call
	}
	// String gives the JSON of arguments that are an object, as some servers send them.
	return callPiece{entry.Get("id").Str, entry.Get("index").String(), function.Get("name").Str, function.Get("arguments").String()}
}

// AddWhole takes an entry of a reply that was not streamed, and so is a call of its own whatever its ID or index.
func (p *CallPieces) AddWhole(entry gjson.Result) {
	if entry.IsObject() {
		p.extend(nil, readPiece(entry))
	}
}

// Add takes an entry of one event of a stream.
func (p *CallPieces) Add(entry gjson.Result) {
	piece := readPiece(entry)
	if piece.id+piece.name+piece.arguments != "" {
		p.extend(p.continued(piece), piece)
	}
}

// continued returns the call that a piece belongs to, or nil if it starts one. Servers differ: some leave out the
// index, some give every call the same index or the same ID, and some repeat the name in every piece.
func (p *CallPieces) continued(piece callPiece) *partialCall {
	call := p.byID[piece.id]
	switch {
	case piece.id != "" && call == nil && piece.name != "", len(p.calls) == 0:
		return nil
	case piece.index != "" && (call == nil || p.byIndex[piece.index] == nil):
		call = p.byIndex[piece.index]
	case call == nil:
		call = p.calls[len(p.calls)-1]
	}
	if call != nil && call.name != "" && piece.name != "" && (piece.name != call.name || call.endsBefore(piece)) {
		return nil
	}
	return call
}

// endsBefore reports whether the call's arguments are whole, and a piece opens others.
func (c *partialCall) endsBefore(piece callPiece) bool {
	soFar := strings.TrimSpace(c.arguments.String())
	return strings.HasPrefix(piece.arguments, "{") && strings.HasSuffix(soFar, "}") && json.Valid([]byte(soFar))
}

// extend adds a piece to a call, or to a new one if that is nil.
func (p *CallPieces) extend(call *partialCall, piece callPiece) {
	if p.calls == nil {
		p.byID, p.byIndex = map[string]*partialCall{}, map[string]*partialCall{}
	}
	if call == nil {
		const overhead = 64 // so that a flood of empty calls reaches the limit on a reply's size too
		call = &partialCall{}
		p.calls, p.size = append(p.calls, call), p.size+overhead
	}
	// The pieces are parts of whole events, which must not be kept alive.
	call.id, call.name = cmp.Or(call.id, strings.Clone(piece.id)), cmp.Or(call.name, strings.Clone(piece.name))
	call.arguments.WriteString(piece.arguments)
	if call.id != "" {
		p.byID[call.id] = call
	}
	p.byIndex[strings.Clone(piece.index)] = call
	p.size += len(piece.id) + len(piece.name) + len(piece.arguments)
}

// Size returns about how many bytes have been added.
func (p *CallPieces) Size() int { return p.size }

// Calls returns the calls in the order in which they began.
func (p *CallPieces) Calls() (calls []eval.ToolCall) {
	for _, call := range p.calls {
		calls = append(calls, eval.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
	}
	return calls
}

// CallTexts returns every text that some calls hold.
func CallTexts(calls []eval.ToolCall) (texts []string) {
	for _, call := range calls {
		texts = append(texts, call.ID, call.Name, call.Arguments)
	}
	return texts
}

func (s *stream) readCalls(entries gjson.Result) {
	add := s.callsSoFar.Add
	if s.textKey == "message" {
		add = s.callsSoFar.AddWhole
	}
	for _, entry := range entries.Array() {
		add(entry)
	}
}
