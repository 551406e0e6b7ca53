package views

import (
	"context"

	"assay/eval"
	"assay/eval/grid"
	"assay/views/kit"
)

// RowFilter is a view of a task's rows. See [grid.Filter] for its fields.
type RowFilter grid.Filter

// URL returns the address of the task's grid under the filter.
func (f RowFilter) URL(ctx context.Context, taskID int64) string {
	return FilteredURL(kit.URL(ctx, "/tasks/%d/rows", taskID), grid.Filter(f))
}

// FilteredURL returns a path with a filter as its query.
func FilteredURL(path string, f grid.Filter) string {
	if query := f.Query(); len(query) > 0 {
		return path + "?" + query.Encode()
	}
	return path
}

// VariantChoices lists a task's variants for a select.
func VariantChoices(ctx context.Context, f *eval.Frozen) (options []kit.Option) {
	for _, variant := range f.Variants {
		options = append(options, kit.Option{Value: variant.Name, Label: eval.VariantLabel(variant.Name).In(ctx)})
	}
	return options
}
