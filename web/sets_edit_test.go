package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

const editedCSV = "query,reference,output\nOne?,1,1\nTwo?,3,2\nThree?,3,3\n"

func matchingSpec(name, set string) eval.Spec {
	return eval.Spec{Name: name, Sets: []string{set}, App: eval.App{Kind: eval.AppRecorded}, Scorers: []eval.Scorer{
		{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "contains", Value: "{{reference}}"}}},
	}}
}

func TestTasksKeepTheirVersionAndDraftsTakeTheNewest(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	ana := site.Member(site.Workspace, "Ana", store.Analyst)
	site.ImportSet(t, site.Workspace, "faq", editedCSV)
	task := site.RunTask(t, site.Workspace, matchingSpec("first", "faq"))
	draft := must(site.Workspace.SaveDraft(ctx, store.Submission{Spec: matchingSpec("planned", "faq")}))

	row := fmt.Sprintf("/w/1/tasks/%d/rows/1", task.ID)
	form := ana.Get(ana.Get(row).Find("a[href*=reference]").AttrOr("href", ""))
	ana.Get("/w/1/sets/1/settings").Submit("#set-settings", url.Values{"name": {"FAQ 2"}, "add_columns": {"topic"}}).
		WantText("main", "column “topic” added, renamed from “faq”")
	stale := form.Submit("#to-set", url.Values{"reference": {"2"}}).WantText(".problems", "Ana has saved version 1").WantText("textarea", "2")
	stale.Submit("#to-set", nil).WantText("main", "Saved as version 2 of “FAQ 2” (1 changed).").WantText(".focus-question", "3")
	ana.Get("/w/1/sets/1").WantText(".set-versions li:first-child", "Version 2", "1 changed", "Ana")

	api := ana.API()
	for id, want := range map[int64]string{task.ID: "3", draft: "2"} {
		path := fmt.Sprint("/api/v1/tasks/", id)
		api.Post(path+"/start", nil)
		api.Get(path + "?wait=20")
		wantJSON(t, api.Get(path+"/results"), "items.1.columns.reference", want)
	}
	rescore := api.JSON(http.MethodPost, fmt.Sprintf("/api/v1/tasks/%d/rescore", task.ID), object{"name": "again", "scorers": task.Spec.Scorers})
	api.Get("/api/v1" + apiTask(rescore.WantStatus(http.StatusCreated)) + "?wait=20")
	wantJSON(t, api.Get("/api/v1"+apiTask(rescore)+"/results"), "items.1.columns.reference", "3")

	ana.Get("/w/1/sets/1?version=0").WantText("main", "earlier version").Submit("form[action*=restore]", nil).
		WantText("main", "original restored", "FAQ 2", "3 columns")
	ana.Get(row+"/set").Submit("#to-set", url.Values{"set": {"1"}}).WantText(".problems", "already has this row, as row 3")
	ana.Get(row+"/set").Submit("#to-set", url.Values{"name": {"Hard"}, "reference": {""}}).WantText("main", "Added to “Hard” as row 2.")
	wantJSON(t, api.Get("/api/v1/sets/2/rows"), "items.0.cells", `{"output":"2","query":"Two?","reference":""}`)
}

func TestADownloadedVersionIsTheSameSetAgain(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	analyst.Get("/w/1/sets/empty").Submit("#set-empty", url.Values{"name": {"typed"}}).WantText("main", "No rows yet", "Started empty")
	api := analyst.API()
	wantJSON(t, api.JSON(http.MethodPost, "/api/v1/check", matchingSpec("none", "typed")), "problems.0.message",
		"The set “typed” has no rows. Add some on its page.")
	wantJSON(t, api.JSON(http.MethodPatch, "/api/v1/sets/1", object{"paste": "query\n\"two\nlines\"\n=1+1"}), "roles.reference", "")
	edited := api.JSON(http.MethodPatch, "/api/v1/sets/1", object{"paste": "三\t[\"a\"]"})
	uploaded := api.Upload("/api/v1/sets", nil, "file", "typed.xlsx", []byte(analyst.Get("/w/1/sets/1/download").Body))
	for _, set := range []*webtest.Reply{edited, uploaded} {
		wantJSON(t, set, "rows", "3", "roles.reference", "reference", "without_reference.first", "[2,3]", "list_references", "1")
	}
	if typed, read := api.Get("/api/v1/sets/1/rows").Body, api.Get("/api/v1/sets/2/rows").Body; typed != read {
		t.Errorf("the rows %s came back as %s", typed, read)
	}
}

func TestAFileIsSavedOnlyAgainstTheVersionThatWasShown(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	site.ImportSet(t, site.Workspace, "faq", editedCSV)
	preview := analyst.Upload("/w/1/sets/1/file?mode=replace", nil, "file", "new.csv", []byte("query,reference,output\nOne?,1,1\nTwo?,2,2\n")).
		WantText(".set-confirm", "1 changed, 1 removed").WantText("ins", "2")
	analyst.API().JSON(http.MethodPatch, "/api/v1/sets/1", object{"paste": "Four?\t4\t4"})
	preview.Submit("#set-file-changes", nil).WantText(".problems", "in the meantime").WantText(".set-confirm", "1 changed, 2 removed").
		Submit("#set-file-changes", nil).WantText("main", "Saved as version 2", "2 rows")
	analyst.Upload("/w/1/sets/1/file", nil, "file", "bad.csv", []byte("a,b\n1,2\n")).WantText(".problems", "Say which column")
	analyst.Upload("/w/1/sets/1/file", nil, "file", "bad.xlsx", []byte("PK\x03\x04")).WantText(".problems", "bad.xlsx")
	analyst.Get("/w/1/sets/1/versions").WantText("ol", "From new.csv", "1 added", "Original")
}

func TestARenamedColumnStillPairsAndRunsAgain(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	ana := site.Member(site.Workspace, "Ana", store.Analyst)
	site.ImportSet(t, site.Workspace, "faq", editedCSV)
	task := site.RunTask(t, site.Workspace, matchingSpec("first", "faq"))

	ana.Get("/w/1/sets/1/settings").Submit("#set-settings", url.Values{"renamed": {"reference"}, "new_name": {"Query"}}).
		WantText(".problems", "already has a column").
		Submit("#set-settings", url.Values{"new_name": {"Gold"}}).WantText("main", "column “reference” renamed to “Gold”")
	api := ana.API()
	wantJSON(t, api.JSON(http.MethodPatch, "/api/v1/sets/1", object{"rename_columns": object{"output": "Bot"}}), "roles.output", "Bot")
	wantJSON(t, api.Get(fmt.Sprintf("/api/v1/tasks/%d/again", task.ID)), "rows.paired", "3")
}
