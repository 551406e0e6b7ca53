package eval

import (
	"cmp"
	"encoding/json"
	"strings"
)

// String writes the call as people and judges read it: track({"order": 7}).
func (c ToolCall) String() string { return c.Name + "(" + strings.TrimSpace(c.Arguments) + ")" }

// ArgumentsJSON returns the call's arguments, and whether they are a JSON object, as they should be.
// A call without any has an empty one.
func (c ToolCall) ArgumentsJSON() (object string, ok bool) {
	object = cmp.Or(strings.TrimSpace(c.Arguments), "{}")
	return object, object[0] == '{' && json.Valid([]byte(object))
}

// CallsText writes calls one to a line.
func CallsText(calls []ToolCall) string {
	lines := make([]string, len(calls))
	for i, call := range calls {
		lines[i] = call.String()
	}
	return strings.Join(lines, "\n")
}

// WithCalls writes an output whole, for a reader of plain text: each call on a line of its own, then the answer.
func WithCalls(answer string, calls []ToolCall) string {
	if len(calls) == 0 {
		return answer
	}
	var whole strings.Builder
	for _, call := range calls {
		whole.WriteString("[Tool call] " + call.String() + "\n")
	}
	return strings.TrimSpace(whole.String() + answer)
}

// CallPair sets a call that was expected beside one that was made. Either may be missing.
type CallPair struct {
	Expected *ToolCall `json:"expected,omitempty"`
	// Made is the call's place among those of the output, counting from 1. It is 0 if none was made.
	Made int `json:"made,omitempty"`
	// Fault says what is wrong with the pair, and WrongArguments names the arguments that differ.
	Fault          Diagnosis `json:"fault,omitempty"`
	WrongArguments []string  `json:"wrong_arguments,omitempty"`
}

// PairInOrder sets the calls that were made beside those that a row expects, first with first, and judges none.
func PairInOrder(row Row, made []ToolCall) (pairs []CallPair, expects bool) {
	cell := row.Cell(row.Header.Roles.ExpectedTools)
	expected, err := ParseToolCalls(cell)
	pairs = make([]CallPair, max(len(expected), len(made)))
	for i := range expected {
		pairs[i].Expected = &expected[i]
	}
	for i := range made {
		pairs[i].Made = i + 1
	}
	return pairs, err == nil && !Blank(cell)
}

// CallPairs returns an output's calls beside the row's: as the tools scorer paired them, or else in order.
// expects is false if the row does not say which calls it expects.
func (r Result) CallPairs(row Row) (pairs []CallPair, expects bool) {
	if r.Output == nil || !r.Output.Error.IsZero() {
		return nil, false
	}
	if detail := r.Verdicts[string(ScorerTools)].Detail; detail != nil && detail.Diagnosis != NoDiagnosis {
		return detail.Calls, true
	}
	return PairInOrder(row, r.Output.ToolCalls)
}
