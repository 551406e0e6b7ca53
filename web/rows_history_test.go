package web_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/store"
	"assay/web/api"
	"assay/web/webtest"
)

// playedTask compares two recorded variants on a conversation of two turns, and returns the task's address.
func playedTask(t *testing.T, site *webtest.Site) string {
	site.ImportSet(t, site.Workspace, "chat", "conversation,query,reference,output,other\n"+
		"returns,Can I return it?,Yes,Within 30 days.,Within a <month>.\nreturns,What does that cost?,Nothing,Nothing,Five euros\n")
	task := site.RunTask(t, site.Workspace, eval.Spec{
		Name: "Chat", Sets: []string{"chat"}, App: eval.App{Kind: eval.AppRecorded},
		Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
		Compare: eval.Compare{Variants: []eval.Variant{{Name: "new", App: eval.App{Column: "other"}}}},
	})
	return fmt.Sprint("/tasks/", task.ID)
}

func TestEachOutputShowsTheHistoryThatItSaw(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task, analyst := playedTask(t, site), site.As(store.Analyst)
	for _, path := range []string{"/rows", "/rows/1"} {
		folds := analyst.Get("/w/1" + task + path).Find("[data-output] .transcript-fold:not([open])")
		if folds.Length() != 2 || !strings.Contains(folds.First().Text(), "Within 30 days.") || !strings.Contains(folds.Last().Text(), "<month>") {
			t.Errorf("%s has %d histories: %s", path, folds.Length(), folds.Text())
		}
	}

	lines := strings.Split(analyst.API().Get(api.Prefix+task+"/export?format=jsonl").Body, "\n")
	if gjson.Get(lines[0], "history").Exists() || gjson.Get(lines[3], "history.1.content").Str != "Within a <month>." {
		t.Errorf("the JSONL file is %s", lines)
	}
	csv := analyst.API().Get(api.Prefix + task + "/export?format=csv").Body
	if !strings.Contains(csv, "new: transcript") || !strings.Contains(csv, "User: Can I return it?\n\nAssistant: Within a <month>.") {
		t.Errorf("the CSV file is %s", csv)
	}

	must(must(site.Workspace.TaskResults(t.Context(), 1)).CreateQueue(t.Context(), "same", 2, 1))
	reviewer := site.As(store.Annotator)
	first := reviewer.Get("/w/1" + task + "/reviews/1")
	second := reviewer.Get(first.Find("a[rel=next]").AttrOr("href", ""))
	if seen := first.Find(".transcript").Text() + second.Find(".transcript").Text(); !strings.Contains(seen, "30 days") || !strings.Contains(seen, "<month>") {
		t.Errorf("the blind review shows the histories %q", seen)
	}
}

func TestASavedTurnKeepsThoseBeforeIt(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task, analyst := playedTask(t, site), site.As(store.Analyst)
	analyst.Post("/w/1"+task+"/rows/set?column=other&value=Five+euros", url.Values{"name": {"Costs"}}).
		WantText("#set-rows tbody tr:first-child", "Can I return it?").WantText("#set-rows tbody tr:last-child", "What does that cost?")
	if reply := analyst.API().JSON("POST", api.Prefix+task+"/rows/1/set", object{"set": 2}); !strings.Contains(reply.Body, "turn 2 of a conversation") {
		t.Errorf("adding the second turn alone gave %s", reply.Body)
	}
}

func TestHistoriesUnfoldInTheBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task := playedTask(t, site)
	site.ImportSet(t, site.Workspace, "log", orderLog)
	logged := site.RunTask(t, site.Workspace, eval.Spec{Name: "Log", Sets: []string{"log"}, App: eval.App{Kind: eval.AppRecorded}})
	b := site.As(store.Analyst).Browser()
	for name, path := range map[string]string{"played": task + "/rows", "logged": fmt.Sprint("/tasks/", logged.ID, "/rows")} {
		b.Open("/w/1" + path)
		b.Click(".transcript-fold summary")
		b.WaitFor(".transcript .from-user")
		b.Audit("rows-history-" + name)
	}
	b.Open(fmt.Sprint("/w/1/tasks/", logged.ID, "/rows/0"))
	b.Click(".transcript-fold summary")
	b.WaitText(".transcript", "In Lyon")
	b.Audit("focus-history")
}
