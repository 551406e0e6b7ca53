package setedit_test

import (
	"testing"

	"assay/eval"
	"assay/jobs/setedit"
)

func TestReplacingPairsRowsByInputAndStoresOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	b := newBench(t, fourRows)
	const newer = "ground_truth,question\n0,new\n1,a\nx,\ntwo,b\n4,d\n"
	preview := must(setedit.Preview(t.Context(), b.w, b.set, b.file(newer, true)))
	b.want("the preview", []string{spell(preview.Added), spell([]eval.Row{preview.Changed[0].Before, preview.Changed[0].After}), spell(preview.Removed)},
		[]string{"2:new|0", "3:b|2 5:b|two", "4:c|3"})
	b.want("versions after the preview", b.stored("set_versions"), 1)
	b.applyFile(newer, true)
	b.want("what it says", b.set.Change.Words().String(), "From new.csv: 1 changed, 1 added, 1 removed")
	b.want("the rows, numbered as in the file", b.rows(1), "2:new|0 3:a|1 5:b|two 6:d|4")
	b.want("skipped", b.set.Skipped.First, []int{4})
	b.want("stored rows", b.stored("rows"), 6)
	task := &eval.Frozen{Sets: []eval.TaskSet{{ID: b.set.ID, Version: 1, Rows: 4}}, Rows: 4, Columns: b.set.Columns}
	b.want("a task's rows", spell(must(b.w.RowsOf(task).Rows(t.Context(), []int{0, 1, 2, 3}))), b.rows(1))

	b.applyFile(newer, true)
	b.want("the version after the same file again", b.set.Version, 1)
	b.applyFile("query,output\nd,o\nnew,\n", true)
	b.want("other columns", b.rows(2), "2:d|o 3:new|")
	b.want("their roles", b.set.Roles, eval.Roles{Query: "query", Output: "output"})
}

func TestAppendingMatchesColumnsByNameOrRole(t *testing.T) {
	t.Parallel()
	b := newBench(t, "input,Prompt,reference\nx,a,1\n")
	b.apply(edit{Roles: eval.Roles{Query: "Prompt"}})
	b.applyFile("topic,input,prompt\nt,y,b\n", false)
	b.applyFile("question,expected\nc,\"['3']\"\n", false)
	b.want("the rows", b.rows(3), "2:x|a|1| 3:y|b||t 4:|c|['3']|")
	b.want("the counts", []any{b.set.WithoutReference.First, b.set.ListReferences}, []any{[]int{3}, 1})
	for want, csv := range map[string]string{"Say which column": "one,two\n1,2\n", "the role that “Prompt” has": "input\nz\n", "not closed": "Prompt\nok\n\"open"} {
		_, err := setedit.ApplyFile(t.Context(), b.w, b.set.ID, nil, b.file(csv, false))
		b.wantRefused(err, want)
	}
}
