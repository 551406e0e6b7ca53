package plan

import (
	"fmt"
	"slices"
	"strings"

	"assay/eval"
)

// This file refuses the ways in which a task could score an output against itself, which always comes out perfect.

// checkRecordedColumns refuses a variant whose recorded outputs are also its references or its passages.
func (c *checker) checkRecordedColumns(field string, app eval.App) {
	switch {
	case app.Kind != eval.AppRecorded:
	case app.ToolCallsColumn != "" && app.ToolCallsColumn == c.frozen.Roles.ExpectedTools:
		c.problems.Add(field, "The column “%s” holds the expected calls, so as the recorded calls it would be scored against itself. "+
			"Choose another column.", app.ToolCallsColumn)
	case app.Column == "":
	case app.Column == c.frozen.Roles.Reference:
		c.problems.Add(field, "The column “%s” is the set’s reference, so as the output it would be scored against itself. "+
			"If it holds recorded outputs, upload the set again with it as the output column "+
			"(in a task file, columns: {output: %[1]q}). Otherwise choose another column, or an application.", app.Column)
	case app.Column == app.PassagesColumn:
		c.problems.Add(field, "The column “%s” cannot be both the output and its passages. Choose another column for one.",
			app.Column)
	}
}

// checkOwnCalls refuses to score the calls of two variants from one column, which would always be a tie.
func (c *checker) checkOwnCalls(field string, spec eval.Scorer) {
	var columns []string
	for _, variant := range c.frozen.Variants {
		column := variant.App.ToolCallsColumn
		if spec.Kind == eval.ScorerTools && column != "" && slices.Contains(columns, column) {
			c.problems.Add(field+".kind", "Two variants take their calls from the column “%s”. "+
				"Give each its own column of calls (tool_calls_column).", column)
			return
		}
		columns = append(columns, column)
	}
}

// checkSelfComparison refuses a scorer that is given the output in place of what the output should be.
// A column of recorded outputs is the output under another name.
func (c *checker) checkSelfComparison(field string, spec eval.Scorer) {
	if name := c.recordedVariable(spec.Prompt); name != "" {
		c.problems.Add(field+".prompt", "{{%s}} is a recorded output, so the judge would compare that output with itself. "+
			"Use {{output}} for what is judged, and {{reference}} for the right answer. If “%[1]s” holds the right answers, "+
			"make it the set’s reference (in a task file, columns: {reference: %[1]q}).", name)
	}
	if name := c.recordedVariable(string(spec.Checklist)); name != "" {
		c.problems.Add(field+".checklist", "{{%s}} is a recorded output, so that output would be its own checklist. Choose another column.", name)
	}
	for i, rule := range spec.Rules {
		expected := strings.Join(append([]string{rule.Value}, rule.Values...), "\n")
		field := fmt.Sprintf("%s.rules[%d]", field, i)
		if slices.ContainsFunc(eval.VariablesIn(expected), func(name string) bool { return eval.Fold(name) == eval.VarOutput }) {
			c.problems.Add(field, "This rule would compare the output with itself. Use {{reference}} in place of {{output}}.")
		} else if name := c.recordedVariable(expected); name != "" {
			c.problems.Add(field, "{{%s}} is a recorded output, so this rule would compare that output with itself. "+
				"If “%[1]s” holds the right answers, make it the set’s reference (in a task file, columns: {reference: %[1]q}).", name)
		}
	}
}

// recordedVariable returns a variable of a template that stands for the column of a variant's recorded outputs, or "".
func (c *checker) recordedVariable(template string) string {
	header := c.frozen.Header()
	// These keep their own meanings beside a column of the same name.
	builtIn := []string{eval.VarQuery, eval.VarReference, eval.VarOutput, eval.VarPassages, eval.Fold(eval.VarOutputA), eval.Fold(eval.VarOutputB)}
	for _, name := range eval.VariablesIn(template) {
		i := header.Index(name)
		if i >= 0 && !slices.Contains(builtIn, eval.Fold(name)) && slices.ContainsFunc(c.frozen.Variants, func(v eval.Variant) bool {
			return v.App.Kind == eval.AppRecorded && v.App.Column == header.Columns[i]
		}) {
			return name
		}
	}
	return ""
}
