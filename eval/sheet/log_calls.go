package sheet

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// wholeExpectations lists where formats keep the calls that are expected of a whole conversation: Ragas, then tau-bench.
var wholeExpectations = []struct{ column, path string }{{"reference_tool_calls", ""}, {"info", "task.actions"}}

// shareExpectedCalls gives each call that is expected of the whole conversation to the turn that made it, and the rest
// to the last. Otherwise the last turn would be marked down for every call that an earlier one had rightly made.
func (r *reading) shareExpectedCalls(cells []string, turns []turn) {
	for _, place := range wholeExpectations {
		cell := r.columns.cell(cells, place.column)
		if place.path != "" {
			cell = gjson.Get(cell, place.path).Raw
		}
		expected, err := eval.ParseToolCalls(cell)
		if err != nil || expected == nil || r.log.scripted || r.opts.Roles.ExpectedTools == place.column {
			continue
		}
		r.sharedCalls, r.columns.superseded = true, eval.Fold(place.column)
		last := len(turns) - 1
		owners := ownersOf(expected, turns, r.log.each)
		for i := range turns {
			var own []eval.ToolCall
			for at, call := range expected {
				if owners[at] == i || owners[at] < 0 && i == last {
					own = append(own, call)
				}
			}
			if own != nil || i == last {
				turns[i].made[madeExpected] = callsCell(own)
			}
		}
		return
	}
}

// ownersOf returns, for each expected call, the turn that made it, or -1. With nearly, a turn that called the tool with
// other arguments will do, so that the fault shows in the turn that has it.
func ownersOf(expected []eval.ToolCall, turns []turn, nearly bool) []int {
	owners := slices.Repeat([]int{-1}, len(expected))
	unused := make([][]eval.ToolCall, len(turns))
	for i, turn := range turns {
		unused[i] = slices.Clone(turn.calls)
	}
	claim := func(exactly bool) {
		for at, call := range expected {
			for i := 0; i < len(turns) && owners[at] < 0; i++ {
				if found := slices.IndexFunc(unused[i], func(made eval.ToolCall) bool {
					return made.Name == call.Name && (!exactly || call.Arguments == "" ||
						reflect.DeepEqual(gjson.Parse(made.Arguments).Value(), gjson.Parse(call.Arguments).Value()))
				}); found >= 0 {
					owners[at], unused[i] = i, slices.Delete(unused[i], found, found+1)
				}
			}
		}
	}
	if claim(true); nearly {
		claim(false)
	}
	return owners
}

// callsCell writes calls as people type them, with arguments that are an object as one.
func callsCell(calls []eval.ToolCall) string {
	type written struct {
		Name      string `json:"name"`
		Arguments any    `json:"arguments,omitempty"`
	}
	list := make([]written, len(calls))
	for i, call := range calls {
		list[i].Name = call.Name
		if strings.HasPrefix(call.Arguments, "{") && json.Valid([]byte(call.Arguments)) {
			list[i].Arguments = json.RawMessage(plainJSON(call.Arguments))
		} else if call.Arguments != "" {
			list[i].Arguments = call.Arguments
		}
	}
	return eval.JSONText(list)
}
