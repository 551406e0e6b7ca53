package grid

import (
	"context"
	"fmt"
	"io"
	"iter"
	"slices"

	"assay/eval"
	"assay/eval/sheet"
)

// RowReader reads some of a task's rows, and the annotations that count on them.
type RowReader interface {
	Task() eval.Task
	StreamAt(ctx context.Context, positions []int) iter.Seq2[eval.Line, error]
	AnnotationsAt(ctx context.Context, positions []int) ([]eval.Annotation, error)
}

// NewSet describes the workbook that WriteSet wrote.
type NewSet struct {
	// Roles is for sheet.Options, so that no column is guessed into a role that it did not have.
	Roles eval.Roles
	// Corrected counts the rows whose reference is a corrected answer.
	Corrected int
}

// WriteSet writes rows as a workbook, each with its newest corrected answer, if it has one, as its reference.
// Corrections of the filter's variant come before the others.
func (f Filter) WriteSet(ctx context.Context, w io.Writer, src RowReader, positions []int) (NewSet, error) {
	task := src.Task().Frozen
	annotations, err := src.AnnotationsAt(ctx, positions)
	if err != nil {
		return NewSet{}, err
	}
	corrections := newestCorrections(annotations, f.VariantIn(task))
	columns, roles := slices.Clone(task.Columns), task.Roles
	if roles.Reference == "" && len(corrections) > 0 {
		roles.Reference = "reference"
		for n := 2; task.Header().Index(roles.Reference) >= 0; n++ {
			roles.Reference = fmt.Sprint("reference ", n)
		}
		columns = append(columns, roles.Reference)
	}
	reference := slices.Index(columns, roles.Reference)
	for _, role := range []*string{&roles.Reference, &roles.Output, &roles.Passages} {
		if *role == "" {
			*role = sheet.None
		}
	}
	return NewSet{roles, len(corrections)}, sheet.Write(w, columns, func(yield func([]string, error) bool) {
		for line, err := range src.StreamAt(ctx, positions) {
			if err != nil {
				yield(nil, err)
				return
			}
			cells := append(line.Row.Cells, "")[:len(columns)]
			if a, ok := corrections[line.Row.Position]; ok {
				cells[reference] = a.Correction
			}
			if !yield(cells, nil) {
				return
			}
		}
	})
}

func newestCorrections(annotations []eval.Annotation, preferred int) map[int]eval.Annotation {
	newest := map[int]eval.Annotation{}
	for _, a := range annotations {
		held, ok := newest[a.Position]
		lead := oneIf(a.Variant == preferred) - oneIf(held.Variant == preferred)
		if a.Correction != "" && (!ok || lead > 0 || lead == 0 && a.ID > held.ID) {
			newest[a.Position] = a
		}
	}
	return newest
}
