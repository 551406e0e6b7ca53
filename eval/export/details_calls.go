package export

import (
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/app"
)

// callColumns sets a variant's tool calls beside the expected ones, with the two of a pair under the same number.
func callColumns(f *eval.Frozen, v int) []column {
	if !app.HasToolCalls(f.Variants[v].App, f.Header()) {
		return nil
	}
	// lines makes a column with a line for each pair of which describe says something.
	lines := func(name string, width int, describe func(eval.CallPair, []eval.ToolCall) string) column {
		return column{heading{name, width}, "", func(l *eval.Line) any {
			var cell []string
			pairs, _ := l.Results[v].CallPairs(l.Row)
			for i, pair := range pairs {
				if words := describe(pair, l.Results[v].Output.ToolCalls); words != "" && len(pairs) > 1 {
					cell = append(cell, strconv.Itoa(i+1)+". "+words)
				} else if words != "" {
					cell = append(cell, words)
				}
			}
			return strings.Join(cell, "\n")
		}}
	}
	columns := []column{lines("calls made", wide, func(pair eval.CallPair, made []eval.ToolCall) string {
		if pair.Made == 0 {
			return ""
		}
		return made[pair.Made-1].String()
	})}
	if f.Roles.ExpectedTools != "" {
		columns = append(columns, lines("calls expected", wide, func(pair eval.CallPair, _ []eval.ToolCall) string {
			if pair.Expected == nil {
				return ""
			}
			return pair.Expected.String()
		}))
	}
	if slices.ContainsFunc(f.Scorers, func(s eval.Scorer) bool { return s.Kind == eval.ScorerTools }) {
		columns = append(columns, lines("wrong arguments", medium, func(pair eval.CallPair, _ []eval.ToolCall) string {
			return strings.Join(pair.WrongArguments, ", ")
		}))
	}
	return columns
}
