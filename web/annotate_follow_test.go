package web_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

// rescored runs a task with three recorded outputs, of which the second is wrong, and scores it again.
func rescored(t *testing.T) (source, rescore scoredTask) {
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "faq", "query,reference,output\nfirst,yes,yes\nsecond,yes,no\nthird,no,no\n")
	run := func(name string, sourceID int64) scoredTask {
		id := must(site.Jobs.Start(t.Context(), site.Workspace, store.Submission{SourceID: sourceID, Spec: eval.Spec{
			Name: name, Sets: []string{"faq"}, App: eval.App{Kind: eval.AppRecorded},
			Scorers: []eval.Scorer{{Name: "quality", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
		}}))
		task := must(site.Jobs.Wait(t.Context(), site.Workspace, id))
		return scoredTask{must(site.Workspace.Results(t.Context(), task)), site, fmt.Sprint("/w/1/tasks/", id)}
	}
	source = run("March <b>", 0)
	return source, run("March again", source.Task().ID)
}

func TestARescoreShowsCountsAndExportsItsSourcesAnnotations(t *testing.T) {
	t.Parallel()
	source, rescore := rescored(t)
	person := source.site.As(store.Analyst)
	api := person.API()
	disagreements := func() int {
		var summary report.Summary
		api.Get("/api/v1/tasks/2/summary").Decode(&summary)
		if people := summary.Variants[0].Metrics["quality"].People; people != nil {
			return people.Disagreements
		}
		return 0
	}
	wantIn := func(path, want string) {
		t.Helper()
		if body := api.Get("/api/v1/tasks/2/" + path).WantStatus(http.StatusOK).Body; !strings.Contains(body, want) {
			t.Errorf("%s lacks %s: %s", path, want, body)
		}
	}
	wantIn("export?format=csv", "second")
	before := disagreements()
	for field, value := range map[string]string{"score.quality": "1", "rating": "good", "note": "Fair enough."} {
		source.edit(person, 1, 0, field, value).WantStatus(http.StatusOK)
	}
	if after := disagreements(); before != 0 || after != 1 {
		t.Errorf("the re-score has %d disagreements before the annotation and %d after", before, after)
	}
	for _, filter := range []string{"disagree=true", "rating=good", "review=any", "has=note", "search=fair"} {
		if page := person.Get(rescore.path + "/rows?" + filter); page.Find("#row-1 .rows-person[title*=March]").Length() != 1 ||
			page.Find("#row-0, #row-2").Length() != 0 {
			t.Errorf("%s lists %s", filter, page.Text("main"))
		}
	}
	focus := person.Get(rescore.path+"/rows/1").WantText(".annotation", "Fair enough.", "March <b>").WantText("main", "1 of 3 reviewed")
	if link := focus.Find(".annotation a").AttrOr("href", ""); link != source.path+"/rows/1" {
		t.Errorf("the annotation leads to %q", link)
	}
	if focus.Find(`.focus-form [aria-pressed="true"]`).Length() > 0 {
		t.Error("the form holds what was said in another task")
	}
	wantIn("export?format=csv", "(from March <b>): good; quality = 1")
	wantIn("export?format=jsonl", `"followed":true,"from_task":"March `)
	wantIn("results", `"followed":true,"from_task":"March `)
	workbook := must(excelize.OpenReader(bytes.NewReader([]byte(api.Get("/api/v1/tasks/2/export").Body))))
	if rows := must(workbook.GetRows("Annotations")); len(rows) != 2 || rows[1][len(rows[0])-1] != "March <b>" {
		t.Errorf("the workbook has the annotations %q", rows)
	}

	webtest.Check(t, source.site.Workspace.DeleteTask(t.Context(), source.Task().ID))
	person.Get(rescore.path+"/rows/1").WantText(".annotation", "Fair enough.", "From a deleted task")
	wantIn("export?format=csv", "(from a deleted task): good")
	rescore.edit(person, 1, 0, "score.quality", "0").WantStatus(http.StatusOK)
	if n := disagreements(); n != 0 {
		t.Errorf("with a score of its own, the re-score has %d disagreements", n)
	}
}

func TestARescoreShowsAReviewerNothingThatTheReviewHides(t *testing.T) {
	t.Parallel()
	source, rescore := rescored(t)
	rival, person, analyst := source.site.As(store.Annotator), source.site.As(store.Annotator), source.site.As(store.Analyst)
	for position := range 3 {
		source.edit(rival, position, 0, "tags", "hidden")
		rescore.edit(rival, position, 0, "note", "hidden")
	}
	must(source.CreateQueue(t.Context(), "quality", 3, 3))
	replies := []*webtest.Reply{
		person.Get(source.path + "/reviews/1"), rescore.edit(person, 0, 0, "tags", ""), person.API().Get("/api/v1/tasks/2/results"),
		person.API().JSON(http.MethodPost, "/api/v1/tasks/2/annotations", map[string]any{"position": 0, "rating": "good"}),
	}
	for _, path := range []string{"", "?review=any", "?has=note", "/tags", "/0", "/0/details", "/0/history"} {
		replies = append(replies, person.Get(rescore.path+"/rows"+path))
	}
	for _, reply := range replies {
		if reply.Status == http.StatusNotFound || strings.Contains(reply.Body, rival.User.Name) {
			t.Errorf("%s has the status %d and reads %s", reply.Path, reply.Status, reply.Body)
		}
	}

	analyst.Get(source.path + "/reviews/1")
	source.blindScore(analyst, 0, "1").WantStatus(http.StatusOK)
	analyst.Get(rescore.path).WantStatus(http.StatusOK)
	source.blindScore(analyst, 0, "0").WantStatus(http.StatusConflict)
}
