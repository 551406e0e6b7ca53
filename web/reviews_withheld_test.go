package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestTheGridWithholdsTheSampleUntilAnAnnotatorHasFinished(t *testing.T) {
	task := newScoredTask(t, 6, namedResult, nil)
	sample := must(task.CreateQueue(t.Context(), "quality", 3, 2)).Positions
	person, rival := task.site.As(store.Annotator), task.site.As(store.Analyst)
	for _, position := range sample {
		task.edit(rival, position, 0, "tags", "rival-tag").WantStatus(http.StatusOK)
	}
	open := 0
	for slices.Contains(sample, open) {
		open++
	}
	// The first round comes before the review has been opened, and the others after a row of it has been scored.
	for range sample {
		for _, filter := range []string{"", "sort=lowest", "score=any", "search=refund", "tag=rival-tag", "review=any"} {
			page := person.Get(task.path+"/rows?"+filter).WantText(".notice", "leaves out 3 rows")
			for _, position := range sample {
				if page.Find(fmt.Sprint("#row-", position)).Length() > 0 {
					t.Errorf("the filter %q lists the row at %d", filter, position)
				}
			}
		}
		for _, position := range sample {
			for _, part := range []string{"", "/details", "/history", "/next"} {
				person.Get(fmt.Sprint(task.path, "/rows/", position, part)).WantStatus(http.StatusConflict)
			}
		}
		for _, part := range []string{"figures", "tags", "values?of=human"} {
			person.Get(task.path + "/rows/" + part).WantStatus(http.StatusConflict)
		}
		focus := person.Get(fmt.Sprint(task.path, "/rows/", open)).WantStatus(http.StatusOK)
		if strings.Contains(focus.Body, "rival-tag") {
			t.Error("the focus view suggests a tag of a withheld row")
		}
		scoreRow(person, person.Get(task.path+"/reviews/1"))
	}
	person.Get(fmt.Sprint(task.path, "/rows/", sample[0])).WantText(".annotation", "Blind")
	person.Get(task.path + "/rows/figures").WantStatus(http.StatusOK)
}

func TestAReviewThatOthersHaveFinishedWithholdsNothing(t *testing.T) {
	task := newScoredTask(t, 2, namedResult, nil)
	position := must(task.CreateQueue(t.Context(), "quality", 1, 1)).Positions[0]
	person, other := task.site.As(store.Annotator), task.site.As(store.Annotator)
	row := fmt.Sprint(task.path, "/rows/", position)
	person.Get(row).WantStatus(http.StatusConflict)
	scoreRow(other, other.Get(task.path+"/reviews/1"))
	person.Get(row).WantStatus(http.StatusOK)
}

func TestRescoresOfTheSameOutputsWithholdTheSampleToo(t *testing.T) {
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "faq", "query,reference,output\nfirst,yes,yes\n")
	run := func(name string, source int64) int64 {
		rules := []eval.Rule{{Op: "equals", Value: "{{reference}}"}}
		id := must(site.Jobs.Start(t.Context(), site.Workspace, store.Submission{SourceID: source, Spec: eval.Spec{
			Name: name, Sets: []string{"faq"}, App: eval.App{Kind: eval.AppRecorded},
			Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: rules}},
		}}))
		return must(site.Jobs.Wait(t.Context(), site.Workspace, id)).ID
	}
	source, unrelated := run("source", 0), run("unrelated", 0)
	reviewed, sibling := run("reviewed", source), run("sibling", source)
	must(must(site.Workspace.TaskResults(t.Context(), reviewed)).CreateQueue(t.Context(), "same", 1, 1))
	person := site.As(store.Annotator)
	for _, id := range []int64{source, reviewed, sibling} {
		person.Get(fmt.Sprintf("/w/1/tasks/%d/rows/0", id)).WantStatus(http.StatusConflict)
	}
	person.Get(fmt.Sprintf("/w/1/tasks/%d/rows/0", unrelated)).WantStatus(http.StatusOK)
}

func TestBlindScoresAreFinalOnceTheSampleCanBeSeen(t *testing.T) {
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	person, path := task.site.As(store.Annotator), task.path+"/reviews/1"
	score := url.Values{"field": {"score.quality"}, "value": {"5"}}
	scoreRow(person, person.Get(path))
	scoreRow(person, person.Get(path))
	person.Post(path+"/0?slot=0", score).WantStatus(http.StatusOK)

	scoreRow(person, person.Get(path))
	person.Post(path+"/1?slot=0", score).WantStatus(http.StatusConflict)
	person.Post(path+"/2?slot=0", score).WantStatus(http.StatusOK)
}
