package store

import (
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/text"
)

func TestAPageOfRowsEndsBeforeItsTextIsTooLong(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	db, err := Open(ctx, t.TempDir())
	check(err)
	defer db.Close()
	w, long := db.In(DefaultWorkspaceID), strings.Repeat("x", pageBytes*2/3)
	writer, err := w.NewSet(ctx)
	check(err)
	for number, query := range []string{"a", "b", "c", "d", "e", "f", "g", "h", long} {
		check(writer.AddRow(ctx, number+2, []string{query}))
	}
	set, err := writer.Finish(ctx, eval.Set{Name: "set", Rows: 9})
	check(err)
	frozen := &eval.Frozen{Rows: 9, Sets: []eval.TaskSet{{ID: set.ID, Rows: 9}}, Variants: make([]eval.Variant, 2)}
	id, err := w.StartTask(ctx, Submission{Spec: eval.Spec{Name: "task"}}, frozen)
	check(err)
	results, err := w.TaskResults(ctx, id)
	check(err)
	for position, result := range map[int]eval.Result{
		2: {Output: &eval.Output{Text: long}},
		3: {Output: &eval.Output{Reasoning: long}},
		7: {Output: &eval.Output{}, Verdicts: map[string]eval.Verdict{"judge": {Error: text.Verbatim(long)}}},
	} {
		check(results.Save(Change{Position: position, Variant: 1, NewOutput: true, Result: result}))
	}
	for _, c := range []struct {
		positions []int
		want      [][]int
	}{
		{[]int{0, 1, 2, 4, 5, 6}, [][]int{{0, 1, 2, 4, 5, 6}}},
		{[]int{1, 2, 3, 4}, [][]int{{1, 2}, {3, 4}}},
		{[]int{7, 2}, [][]int{{7}, {2}}},
		{[]int{7, 8}, [][]int{{7}, {8}}},
	} {
		var pages [][]int
		for page, err := range results.pagesOf(ctx, c.positions) {
			check(err)
			pages = append(pages, page)
		}
		if !slices.EqualFunc(pages, c.want, slices.Equal) {
			t.Errorf("the rows %v are read as %v, want %v", c.positions, pages, c.want)
		}
	}
}
