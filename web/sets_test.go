package web_test

import (
	"fmt"
	"mime"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// storedSet imports a file of numbered questions into the Default workspace.
func storedSet(site *webtest.Site, name string, rows int) eval.Set {
	var content strings.Builder
	content.WriteString("query,reference,output\n")
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&content, "Question %d?,Answer %[1]d,%s end %[1]d\n", i, strings.Repeat("word ", 60))
	}
	upload := must(site.Jobs.Imports.Stage(site.Workspace, name, strings.NewReader(content.String())))
	<-upload.Import()
	return upload.State().Imported.Set
}

func TestSetsAndTheirRowsArePaged(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	storedSet(site, "oldest.csv", 60)
	for i := range 25 {
		storedSet(site, fmt.Sprint(i, ".csv"), 1)
	}
	if rows := analyst.Get("/w/1/sets").Find("tbody tr").Length(); rows != 25 {
		t.Errorf("the first page lists %d sets", rows)
	}
	analyst.Get("/w/1/sets?page=2").WantText("tbody", "oldest.csv", "60", "reference", "Every row")
	last := analyst.Get("/w/1/sets/1?page=3").WantText("main", "51–60 of 60").WantText("tbody tr:first-child", "52", "Question 51?")
	row := analyst.Get(last.Find("tbody a").AttrOr("href", "")).WantText("h1", "Row 52").WantText("main", "end 51")
	if back := row.Find("a.back").AttrOr("href", ""); back != last.Path {
		t.Errorf("the row leads back to %s", back)
	}
	analyst.Get("/w/1/sets/1?page=9").WantText("main", "ends before this page")
	analyst.Get("/w/1/sets/1/row?page=61").WantStatus(http.StatusNotFound)
}

func TestTemplatesUploadAndDownloadUnchanged(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	for kind, column := range map[string]string{"basic": "reference_output", "rag": "recall_docs"} {
		template := analyst.Get("/w/1/sets/template?kind=" + kind).WantStatus(http.StatusOK)
		name := `问题 "` + kind + `"; 1.xlsx`
		page := confirmImport(analyst, previewSet(analyst, name, template.Body), nil).WantText("thead", column)
		download := analyst.Get(page.Path + "/download")
		_, params, err := mime.ParseMediaType(download.Header.Get("Content-Disposition"))
		if err != nil || params["filename"] != name || download.Body != template.Body {
			t.Errorf("%s came back changed, or as %v (%v)", name, params, err)
		}
	}
	analyst.Get("/w/1/sets/template?kind=other").WantStatus(http.StatusNotFound)
}

func TestDeletingASetSparesItsTasks(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	analyst, set := site.As(store.Analyst), storedSet(site, "faq.csv", 3)
	spec := eval.Spec{Name: "Started", Sets: []string{set.Name}, App: eval.App{Kind: eval.AppRecorded}}
	id := must(site.Jobs.Start(ctx, site.Workspace, store.Submission{Spec: spec}))
	spec.Name = "Planned"
	must(site.Workspace.SaveDraft(ctx, store.Submission{Spec: spec}))
	must(site.Workspace.SaveDraft(ctx, store.Submission{Spec: eval.Spec{Name: "Without sets"}}))

	analyst.Get("/w/1/sets").WantText("tbody", "1 task, 1 draft")
	page := analyst.Get("/w/1/sets/1").WantText(".facts", "Started", "Planned")
	warning := page.Find("form[action$=delete]").AttrOr("data-confirm-text", "")
	if !strings.Contains(warning, "stay with the 1 task") || !strings.Contains(warning, "1 draft will need another set") {
		t.Errorf("the warning is %q", warning)
	}
	page.Submit("form[action$=delete]", nil).WantText("main", "has been deleted", "No sets yet")
	analyst.Get("/w/1/sets/1/download").WantStatus(http.StatusNotFound)
	webtest.Check(t, site.DB.Purge(ctx, func() []int64 { return nil }))
	task := must(site.Workspace.Task(ctx, id))
	if rows := must(site.Workspace.RowsOf(task.Frozen).Rows(ctx, []int{2})); rows[0].Query() != "Question 3?" {
		t.Errorf("the task's last row is %q", rows[0].Cells)
	}
}

// BenchmarkSetPage shows the last page of 100,000 rows.
func BenchmarkSetPage(b *testing.B) {
	site := webtest.New(b)
	storedSet(site, "big.csv", 100_000)
	analyst := site.As(store.Analyst)
	for b.Loop() {
		analyst.Get("/w/1/sets/1?page=4000").WantStatus(http.StatusOK)
	}
}
