package diff

import (
	"slices"

	"assay/eval"
	"assay/eval/plan"
)

// Columns says which cells pair the rows of two tasks. The query, the history and the reference are matched by their
// roles, and other columns by name, through any rename.
// A column that only one task has is a change to the task, and edits no row.
func Columns(then, now *eval.Frozen) eval.PairedColumns {
	earlier, later := then.Header(), now.Header()
	readThen, readNow := plan.TaskReads(then), plan.TaskReads(now)
	byRole := func(before, after string) [2]int { return [2]int{earlier.Index(before), later.Index(after)} }
	c := eval.PairedColumns{Input: [][2]int{byRole(then.Roles.Query, now.Roles.Query), byRole(then.Roles.History, now.Roles.History)}}
	add := func(before, after string) {
		if slices.Contains(readThen.Cells, before) || slices.Contains(readNow.Cells, after) {
			c.Read = append(c.Read, byRole(before, after))
		} else {
			c.Other = append(c.Other, byRole(before, after))
		}
	}
	if then.Roles.Reference != "" && now.Roles.Reference != "" {
		add(then.Roles.Reference, now.Roles.Reference)
	}
	for _, after := range now.Columns {
		i := earlier.Counterpart(later, after)
		if i < 0 || isRecorded(then, readThen, then.Columns[i]) || isRecorded(now, readNow, after) {
			continue
		}
		if pair := byRole(then.Columns[i], after); !slices.Contains(slices.Concat(c.Input, c.Read, c.Other), pair) {
			add(then.Columns[i], after)
		}
	}
	return c
}

// isRecorded reports whether a column holds outputs, passages or calls, which are what is compared.
func isRecorded(f *eval.Frozen, reads plan.Reads, column string) bool {
	return slices.Contains([]string{f.Roles.Output, f.Roles.Passages, f.Roles.ToolCalls}, column) || slices.Contains(reads.Recorded, column)
}
