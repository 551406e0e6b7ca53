package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/grid"
	"assay/eval/report"
	"assay/store"
	"assay/web/api"
	"assay/web/webtest"
)

// longRows is a recorded task whose rows take many reads. Its column "page" has three values, which differ only
// at their ends.
func longRows(t *testing.T) (site *webtest.Site, results *store.Results, long string) {
	site, long = webtest.New(t), strings.Repeat("A long text. ", 8000)
	csv := "query,output,page\n"
	for i := range 30 {
		csv += fmt.Sprintf("%sQuestion %d.,%[1]sAnswer %[2]d.,%[1]s%[3]d\n", long, i, i%3)
	}
	site.ImportSet(t, site.Workspace, "long", csv)
	task := site.RunTask(t, site.Workspace, eval.Spec{
		Name: "long", Sets: []string{"long"}, App: eval.App{Kind: eval.AppRecorded}, Breakdown: "page",
		Scorers: []eval.Scorer{{Name: "ones", Kind: eval.ScorerRule, Rules: []eval.Rule{{Op: "contains", Value: "Answer 1"}}}},
	})
	return site, must(site.Workspace.Results(t.Context(), task)), long
}

func TestLongRowsAreReadWholeAndInOrder(t *testing.T) {
	t.Parallel()
	site, results, long := longRows(t)
	id, analyst := results.Task().ID, site.As(store.Analyst)

	var list api.List[api.Result]
	analyst.API().Get(fmt.Sprintf("/api/v1/tasks/%d/results?per_page=25", id)).WantStatus(200).Decode(&list)
	if len(list.Items) != 25 || list.Total != 30 || list.NextPage != 2 {
		t.Fatalf("%d items of %d, then page %d", len(list.Items), list.Total, list.NextPage)
	}
	for i, item := range list.Items {
		if item.Position != i || item.Output != fmt.Sprintf("%sAnswer %d.", long, i) {
			t.Errorf("item %d is of row %d, or its output is not whole", i, item.Position)
		}
	}

	for text, want := range map[string]int{"text. QUESTION 17.": 17, "answer 29.": 29, "answer 0.": 0} {
		if found := must(grid.Filter{Search: text}.Select(t.Context(), results, grid.Person{})); !slices.Equal(found, []int{want}) {
			t.Errorf("searching for %q finds the rows %v", text, found)
		}
	}

	for _, line := range must(results.ExcerptsAt(t.Context(), []int{3, 29})) {
		if line.Size() > len(long)/5 {
			t.Errorf("the excerpt of a row has %d bytes", line.Size())
		}
	}
}

func TestABreakdownByLongCellsIsSmallAndExact(t *testing.T) {
	t.Parallel()
	site, results, long := longRows(t)
	groups := must(report.Breakdown(t.Context(), results.Task(), results, "page")).Groups
	if len(groups) != 3 {
		t.Fatalf("%d groups", len(groups))
	}
	for _, value := range []string{groups[1].Value, long + "1"} {
		found := must(grid.Filter{Column: "page", Value: value}.Select(t.Context(), results, grid.Person{}))
		if len(found) != 10 || found[0] != 1 {
			t.Errorf("a value of %d bytes picks the rows %v", len(value), found)
		}
	}
	analyst := site.As(store.Analyst)
	page := analyst.Get(taskPath(results.Task().ID, "")).WantStatus(200)
	link := page.Find(`#breakdown a[href*="column=page"]`).First().AttrOr("href", "")
	if rows := analyst.Get(link).WantStatus(200).Find("#rows tbody tr").Length(); len(page.Body) > len(long) || rows != 10 {
		t.Errorf("the report has %d bytes, and its link leads to %d rows", len(page.Body), rows)
	}
}
