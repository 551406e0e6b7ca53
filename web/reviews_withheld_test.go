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
	t.Parallel()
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
	t.Parallel()
	task := newScoredTask(t, 2, namedResult, nil)
	position := must(task.CreateQueue(t.Context(), "quality", 1, 1)).Positions[0]
	person, other := task.site.As(store.Annotator), task.site.As(store.Annotator)
	row := fmt.Sprint(task.path, "/rows/", position)
	person.Get(row).WantStatus(http.StatusConflict)
	scoreRow(other, other.Get(task.path+"/reviews/1"))
	person.Get(row).WantStatus(http.StatusOK)
}

func TestEveryTaskThatHoldsASampledOutputWithholdsIt(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "faq", "query,reference,output\nfirst,yes,yes\n")
	site.ImportSet(t, site.Workspace, "longer", "query,reference,output\nsecond,yes,yes\nfirst,yes,no\nfirst,no,yes\n")
	run := func(name, set string, source int64) int64 {
		rules := []eval.Rule{{Op: "equals", Value: "{{reference}}"}}
		id := must(site.Jobs.Start(t.Context(), site.Workspace, store.Submission{SourceID: source, Spec: eval.Spec{
			Name: name, Sets: []string{set}, App: eval.App{Kind: eval.AppRecorded},
			Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: rules}},
		}}))
		return must(site.Jobs.Wait(t.Context(), site.Workspace, id)).ID
	}
	source, longer := run("source", "faq", 0), run("longer", "longer", 0)
	reviewed, sibling := run("reviewed", "faq", source), run("sibling", "faq", source)
	must(must(site.Workspace.TaskResults(t.Context(), reviewed)).CreateQueue(t.Context(), "same", 1, 1))
	person := site.As(store.Annotator)
	for _, id := range []int64{source, reviewed, sibling, run("copy", "faq", 0)} {
		person.Get(fmt.Sprintf("/w/1/tasks/%d/rows/0", id)).WantStatus(http.StatusConflict)
		person.Get(fmt.Sprintf("/w/1/tasks/%d/rows/figures", id)).WantStatus(http.StatusConflict)
		if body := person.API().Get(fmt.Sprintf("/api/v1/tasks/%d/results", id)).WantStatus(http.StatusOK).Body; strings.Contains(body, "first") {
			t.Errorf("the results of task %d hold the sample: %s", id, body)
		}
	}
	// Another query with that output, and that query with another output, tell nothing of the sample.
	for position, status := range []int{http.StatusOK, http.StatusOK, http.StatusConflict} {
		person.Get(fmt.Sprintf("/w/1/tasks/%d/rows/%d", longer, position)).WantStatus(status)
	}
}

func TestAnotherTaskOnTheSetDoesNotShowTheSamplesLabels(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	site.ImportSet(t, site.Workspace, "faq", "query,reference,output,newer,human\nfirst,yes,yes,no,1\n")
	spec := eval.Spec{
		Name: "labelled", Sets: []string{"faq"}, App: eval.App{Kind: eval.AppRecorded}, Labels: map[string]string{"same": "human"},
		Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
	}
	labelled := site.RunTask(t, site.Workspace, spec)
	spec.Name, spec.App.Column, spec.Labels = "newer", "newer", nil
	row, person := fmt.Sprintf("/w/1/tasks/%d/rows/0", site.RunTask(t, site.Workspace, spec).ID), site.As(store.Annotator)
	person.Get(row).WantText(".focus-columns", "human")
	must(must(site.Workspace.Results(t.Context(), labelled)).CreateQueue(t.Context(), "same", 1, 1))
	person.Get(row).WantStatus(http.StatusConflict)
}

// blindScore gives the first output of a row of the task's first review a score, or takes it back.
func (s scoredTask) blindScore(person *webtest.Client, item int, value string) *webtest.Reply {
	return person.Post(fmt.Sprintf("%s/reviews/1/%d?slot=0", s.path, item), url.Values{"field": {"score.quality"}, "value": {value}})
}

func TestBlindScoresAreFinalOnceTheSampleCanBeSeen(t *testing.T) {
	t.Parallel()
	for _, look := range []struct {
		role store.Role
		path string
	}{
		{store.Annotator, "/w/1/tasks/1/rows"}, {store.Annotator, "/w/1/tasks/1/rows/0/details"},
		{store.Annotator, "/w/1/tasks/1/rows/figures"}, {store.Annotator, "/api/v1/tasks/1/results"},
		{store.Analyst, "/w/1/tasks/1/rows"}, {store.Analyst, "/w/1/tasks/1"}, {store.Analyst, "/api/v1/tasks/1/summary"},
	} {
		task := newScoredTask(t, 3, namedResult, nil)
		must(task.CreateQueue(t.Context(), "quality", 3, 1))
		person, path := task.site.As(look.role), task.path+"/reviews/1"
		scoreRow(person, person.Get(path))
		scoreRow(person, person.Get(path))
		task.blindScore(person, 0, "5").WantStatus(http.StatusOK)
		scoreRow(person, person.Get(path))
		task.blindScore(person, 1, "5").WantStatus(http.StatusConflict)
		task.blindScore(person, 2, "5").WantStatus(http.StatusOK)

		if strings.HasPrefix(look.path, "/api") {
			person.API().Get(look.path).WantStatus(http.StatusOK)
		} else {
			person.Get(look.path).WantStatus(http.StatusOK)
		}
		task.blindScore(person, 2, "").WantStatus(http.StatusConflict)
		task.blindScore(person, 2, "4").WantStatus(http.StatusConflict)
		// A browser that missed the reply sends a saved edit again.
		task.blindScore(person, 2, "5").WantStatus(http.StatusOK)
		// Another review of the same rows hides them again, and reopens nothing.
		must(task.CreateQueue(t.Context(), "overlap", 3, 1))
		task.blindScore(person, 0, "4").WantStatus(http.StatusConflict)
	}
}

func TestAScoreTakenBackReopensNothingForThoseWhoHaveLooked(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 2, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 2, 1))
	early, last, bystander := task.site.As(store.Annotator), task.site.As(store.Annotator), task.site.As(store.Annotator)
	path := task.path + "/reviews/1"
	scoreRow(early, early.Get(path))
	wantItem(t, bystander.Get(path), 1)
	scoreRow(last, wantItem(t, last.Get(path), 1))
	for _, person := range []*webtest.Client{early, bystander} {
		person.Get(task.path + "/rows/0").WantStatus(http.StatusOK)
	}
	task.blindScore(last, 1, "").WantStatus(http.StatusOK)

	last.Get(task.path + "/rows/0").WantStatus(http.StatusConflict)
	for item, person := range []*webtest.Client{early, bystander} {
		task.blindScore(person, item, "5").WantStatus(http.StatusConflict)
		person.Get(path).WantText(".empty", "You have seen this sample")
	}
	wantItem(t, last.Get(path), 1)
}
