package setedit_test

import (
	"testing"

	"assay/eval"
	"assay/jobs/setedit"
)

type renames = map[string]string

func TestARenamedColumnKeepsItsRoleItsRowsAndItsFormerName(t *testing.T) {
	t.Parallel()
	b := newBench(t, "query,Best,topic\na,1,x\nb,,y\n")
	b.apply(edit{Roles: eval.Roles{Reference: "Best"}})
	before := b.set
	b.apply(edit{RenameColumns: renames{"best": " Gold  answer ", "topic": "主题", "query": "query"}})
	b.want("columns", b.set.Columns, []string{"query", "Gold answer", "主题"})
	b.want("roles", b.set.Roles, eval.Roles{Query: "query", Reference: "Gold answer"})
	b.want("without a reference", b.set.WithoutReference, before.WithoutReference)
	b.want("change", b.set.Change.Words().String(), "column “Best” renamed to “Gold answer”, column “topic” renamed to “主题”")
	b.want("stored rows", b.stored("rows"), 2)

	// An edit that was typed before the rename, and a file with the old headers, land in the renamed columns.
	stale := edit{Version: &before.Version, Change: changes{{Row: 2, Cells: cells{"topic": "z"}}}}
	carried, _, err := setedit.Rebase(t.Context(), b.w, b.set, stale)
	b.want("carried over", []any{carried.Change, carried.AddColumns, err}, []any{changes{{Row: 2, Cells: cells{"主题": "z"}}}, []string(nil), nil})
	b.applyFile("topic,Best,query\nx,1,a\ny,2,b\n", true)
	b.want("replaced", []any{b.set.Change.Words().String(), b.set.Roles.Reference}, []any{"From new.csv: 1 changed", "Gold answer"})

	// A file with both names has two columns.
	b.applyFile("query,topic,主题\nc,new,w\n", false)
	b.want("appended", b.rows(b.set.Version), "2:a|1|x| 3:b|2|y| 4:c||w|new")
	b.want("former names", b.set.FormerNames, eval.FormerNames{"Best": "Gold answer"})

	restored := must(setedit.Restore(t.Context(), b.w, b.set.ID, before.Version, nil))
	b.want("restored", []any{restored.Columns, restored.FormerNames}, []any{before.Columns, eval.FormerNames{"Gold answer": "Best"}})
}

func TestABadRenameChangesNothing(t *testing.T) {
	t.Parallel()
	b := newBench(t, "query,reference,topic\na,1,x\n")
	for _, c := range []struct {
		names renames
		want  string
	}{
		{renames{"plan": "tier"}, "no column “plan”"},
		{renames{"": "tier"}, "Choose the column"},
		{renames{"topic": " _ "}, "Enter a new name"},
		{renames{"topic": "Query"}, "already has a column"},
		{renames{"topic": "a", "Topic": "b"}, "renamed twice"},
		{renames{"topic": "same", "reference": "Same"}, "already has a column"},
		{renames{"topic": "reference", "reference": "gold"}, "already has a column"},
	} {
		_, err := setedit.Apply(t.Context(), b.w, b.set.ID, edit{RenameColumns: c.names})
		b.wantRefused(err, c.want)
	}
}
