package app

import (
	"cmp"
	"context"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

var recordedKind = kind{
	own: func(spec eval.App) eval.App {
		return eval.App{Column: spec.Column, PassagesColumn: spec.PassagesColumn, ToolCallsColumn: spec.ToolCallsColumn}
	},
	check:       checkRecorded,
	hasPassages: func(spec eval.App, _ bool) bool { return spec.PassagesColumn != "" },
	variables:   func(eval.App) []string { return nil },
	build: func(spec eval.App, _ Env) (Application, error) {
		return recorded{column: spec.Column, passagesColumn: spec.PassagesColumn, callsColumn: spec.ToolCallsColumn}, nil
	},
}

func checkRecorded(spec *eval.App, header *eval.Header) (problems eval.Problems) {
	if header == nil {
		return nil
	}
	columns := text.Commas(header.Columns)
	find := func(key string, column *string, role string) {
		if *column = cmp.Or(*column, role); *column == "" {
			return
		}
		if i := header.Index(*column); i >= 0 {
			*column = header.Columns[i]
		} else {
			problems.Add(key, "The set has no column %q. Its columns are: %s.", *column, columns)
		}
	}
	find("column", &spec.Column, header.Roles.Output)
	find("passages_column", &spec.PassagesColumn, header.Roles.Passages)
	// The set's calls go with the set's output, and not with that of another column.
	callsRole := header.Roles.ToolCalls
	if header.Roles.Output != "" && spec.Column != header.Roles.Output {
		callsRole = ""
	}
	find("tool_calls_column", &spec.ToolCallsColumn, callsRole)
	if spec.ToolCallsColumn != "" {
		return problems // calls alone are an output
	}
	if spec.Column == "" && header.Roles.Reference != "" {
		problems.Add("column", "Choose the column that holds the recorded outputs, or an application to run. "+
			"The set's columns are: %s. If the outputs are in %q, which is the set's reference, upload the set again with "+
			"it as the output column (in a task file, columns: {output: %[2]q}).", columns, header.Roles.Reference)
	} else if spec.Column == "" {
		problems.Add("column", "Choose the column that holds the recorded outputs, or an application to run. "+
			"The set's columns are: %s.", columns)
	}
	return problems
}

// recorded gives the outputs that a set already holds.
type recorded struct{ column, passagesColumn, callsColumn string }

func (r recorded) Answer(_ context.Context, row eval.Row) (eval.Output, error) {
	var output eval.Output
	output.Text, output.Reasoning = llm.SplitReasoning(row.Cell(r.column))
	calls, err := eval.ParseToolCalls(row.Cell(r.callsColumn))
	if len(calls) > 0 {
		output.ToolCalls = calls
	}
	switch {
	case err != nil:
		return eval.Output{}, unreadableColumn(r.callsColumn, err)
	case len(calls) > 0, r.column == "" && calls != nil:
	case r.column == "":
		return eval.Output{}, text.Errorf("The column %q is blank in this row. Write [] if no call was made.", r.callsColumn)
	case eval.Blank(output.Text) && output.Reasoning != "":
		return eval.Output{}, text.Errorf("The column %q holds only reasoning in this row, with no answer after it.", r.column)
	case eval.Blank(output.Text):
		return eval.Output{}, text.Errorf("The column %q is blank in this row.", r.column)
	}
	if r.passagesColumn != "" {
		output.Passages, output.Sources = eval.ParseSourcedPassages(row.Cell(r.passagesColumn))
	}
	return output, nil
}
