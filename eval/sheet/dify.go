package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// Dify lists its messages a turn to a row, so they need no taking apart. Only its calls and files need reading.

// The keys under which a message keeps an agent's steps, and the files that were sent.
const (
	thoughtsHeader = "agent_thoughts"
	filesHeader    = "message_files"
)

// readDifyMessage fills in a row's calls, and notes its files. It does nothing to the rows of other tables.
func (r *reading) readDifyMessage(number int, cells []string) {
	if at, made := r.columns.made[madeCalls]; made {
		cells[at] = callsCell(thoughtCalls(r.columns.cell(cells, thoughtsHeader)))
	}
	if hasContent(r.columns.cell(cells, filesHeader)) {
		r.noteLeftOut(number, []eval.LoggedMessage{{LeftOut: []string{filesHeader}}})
	}
}

// settleThoughts makes a column of calls if the first rows show an agent of Dify's that called a tool.
func (t *Table) settleThoughts() error {
	at := t.columns.position(thoughtsHeader)
	if !slices.Contains(t.columns.names, thoughtsHeader) ||
		!slices.ContainsFunc(t.sample, func(row record) bool { return thoughtCalls(row.cell(at)) != nil }) {
		return nil
	}
	return t.columns.make(madeCalls)
}

// thoughtCalls reads the calls in an agent's steps. A step lists its tools as "a;b", and has their arguments by name.
func thoughtCalls(cell string) (calls []eval.ToolCall) {
	for _, step := range gjson.Parse(cell).Array() {
		input := step.Get("tool_input").String()
		for name := range strings.FieldsFuncSeq(step.Get("tool").Str, func(r rune) bool { return r == ';' }) {
			arguments := gjson.Get(input, gjson.Escape(name)).String()
			calls = append(calls, eval.ToolCall{Name: name, Arguments: cmp.Or(arguments, input)})
		}
	}
	return calls
}
