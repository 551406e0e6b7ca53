package plan

import (
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
)

// Reads names the columns that a part of a task takes from a row. Each list is in the order of the task's columns.
type Reads struct {
	// Cells are what the part is asked. A row is edited when one of them changes.
	Cells []string
	// Recorded hold the outputs and passages that an application gave earlier. They are what tasks compare.
	Recorded []string
}

// All returns every column that is read.
func (r Reads) All() []string { return slices.Concat(r.Cells, r.Recorded) }

// VariantReads returns what the variant of that index reads.
func VariantReads(f *eval.Frozen, variant int) Reads {
	return newReads(f, app.Columns(f.Variants[variant].App, f.Header()))
}

// ScorerReads returns what a scorer reads, beside the output that it scores and that output's passages.
func ScorerReads(f *eval.Frozen, scorer eval.Scorer) Reads {
	return newReads(f, score.Columns(scorer, f.Header()))
}

// JudgeReads is ScorerReads for the pairwise judge. It is empty if the task has none.
func JudgeReads(f *eval.Frozen) Reads {
	if f.Judge == nil {
		return Reads{}
	}
	return newReads(f, f.Header().ColumnsIn(f.Judge.Prompt))
}

// TaskReads returns what any variant, any scorer or the pairwise judge reads.
func TaskReads(f *eval.Frozen) Reads {
	columns := JudgeReads(f).All()
	for variant := range f.Variants {
		columns = append(columns, VariantReads(f, variant).All()...)
	}
	for _, scorer := range f.Scorers {
		columns = append(columns, ScorerReads(f, scorer).All()...)
	}
	return newReads(f, columns)
}

func newReads(f *eval.Frozen, columns []string) (r Reads) {
	recorded := []string{f.Roles.Output, f.Roles.Passages, f.Roles.ToolCalls}
	for _, variant := range f.Variants {
		recorded = append(recorded, variant.App.Column, variant.App.PassagesColumn, variant.App.ToolCallsColumn)
	}
	for _, column := range f.Columns {
		switch {
		case !slices.Contains(columns, column):
		case slices.Contains(recorded, column):
			r.Recorded = append(r.Recorded, column)
		default:
			r.Cells = append(r.Cells, column)
		}
	}
	return r
}
