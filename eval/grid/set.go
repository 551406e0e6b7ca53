package grid

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"assay/eval"
)

// RowReader reads some of a task's rows, and the annotations that count on them.
type RowReader interface {
	Task() eval.Task
	StreamAt(ctx context.Context, positions []int) iter.Seq2[eval.Line, error]
	AnnotationsAt(ctx context.Context, positions []int) ([]eval.Annotation, error)
}

// NewSet is some of a task's rows, ready to be stored as a set.
type NewSet struct {
	Header *eval.Header
	Rows   iter.Seq2[[]string, error]
	// Corrected counts the rows whose reference is a corrected answer.
	Corrected int
}

// AsSet returns rows each with its newest corrected answer, if it has one, as its reference.
// Corrections of the filter's variant come before the others.
func (f Filter) AsSet(ctx context.Context, src RowReader, positions []int) (NewSet, error) {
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
	header := eval.NewHeader(columns, roles)
	header.ReferenceList = task.ReferenceList
	rows := func(yield func([]string, error) bool) {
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
	}
	return NewSet{header, rows, len(corrections)}, nil
}

func newestCorrections(annotations []eval.Annotation, preferred int) map[int]eval.Annotation {
	newest := map[int]eval.Annotation{}
	for _, a := range annotations {
		held, ok := newest[a.Position]
		lead := oneIf(a.Variant == preferred) - oneIf(held.Variant == preferred)
		if lead == 0 {
			lead = oneIf(held.Followed()) - oneIf(a.Followed())
		}
		if a.Correction != "" && (!ok || lead > 0 || lead == 0 && a.ID > held.ID) {
			newest[a.Position] = a
		}
	}
	return newest
}
