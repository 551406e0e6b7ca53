package views

import (
	"context"

	"assay/eval/grid"
)

// RowFilter is a view of a task's rows. See [grid.Filter] for its fields.
type RowFilter grid.Filter

// URL returns the address of the task's grid under the filter.
func (f RowFilter) URL(ctx context.Context, taskID int64) string {
	return filtered(URL(ctx, "/tasks/%d/rows", taskID), grid.Filter(f))
}

func filtered(path string, f grid.Filter) string {
	if query := f.Query(); len(query) > 0 {
		return path + "?" + query.Encode()
	}
	return path
}
