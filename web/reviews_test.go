package web_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	"assay/web/webtest"
)

// namedResult has an output that tells its variant, so that a test can see through the shuffle.
func namedResult(position, variant int) eval.Result {
	result := answeredResult(position, variant)
	result.Output.Text = fmt.Sprint("text", variant)
	return result
}

// scoreRow gives each output of a blind page the score in its text, plus one. It reports whether there were any.
func scoreRow(person *webtest.Client, page *webtest.Reply) bool {
	for _, output := range page.Find("[data-output]").EachIter() {
		score := strings.TrimSpace(output.Find(".focus-text").Text())[4] + 1
		person.Post(output.AttrOr("data-save", ""), url.Values{"field": {"score.quality"}, "value": {string(score)}})
	}
	return page.Find("[data-output]").Length() > 0
}

// wantItem checks which row of its review a blind page shows.
func wantItem(t *testing.T, page *webtest.Reply, item int) *webtest.Reply {
	t.Helper()
	if address := page.Find("#focus").AttrOr("data-address", ""); !strings.HasSuffix(address, fmt.Sprint("/reviews/1/", item)) {
		t.Fatalf("the page is at %s, want item %d", address, item)
	}
	return page
}

func TestBlindPagesGiveNothingAway(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 40, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 40, 2))
	rival, person := task.site.As(store.Annotator), task.site.As(store.Admin)
	for position := range 40 {
		task.edit(rival, position, 0, "note", "rival's note")
		task.edit(person, position, 1, "score.quality", "5")
	}
	// With its texts and its own place taken out, every page must be the same page.
	varying := regexp.MustCompile(`text\d|refund \d+|reviews/1/\d+|after=\d+|You: [^<]+`)
	orders, frames := map[string]bool{}, map[string]bool{}
	for item := range 40 {
		scoreRow(rival, rival.Get(task.path+"/reviews/1"))
		page := person.Get(task.path + "/reviews/1")
		for _, secret := range []string{
			"baseline", "kestrel", "osprey", "judge found", "rival", rival.User.Name, "topic-", "human", "<mark", "Useful", "/rows",
			`aria-pressed="true"`,
		} {
			if strings.Contains(page.Body, secret) {
				t.Fatalf("the page holds %q", secret)
			}
		}
		if orders[page.Text(".focus-text")] = true; item > 0 {
			frames[varying.ReplaceAllString(page.Body, "")] = true
		}
		scoreRow(person, page)
	}
	if len(frames) != 1 || len(orders) < 4 {
		t.Errorf("the pages have %d frames and %d orders, want one frame and most of the 6 orders", len(frames), len(orders))
	}
	for _, a := range must(task.Annotations(t.Context())) {
		if a.QueueID != 0 && a.Scores["quality"] != float64(a.Variant+1) {
			t.Fatalf("a score went to the wrong variant: %+v", a)
		}
	}
	results := must(task.site.Workspace.TaskResults(t.Context(), task.Task().ID))
	people := must(report.Summarize(t.Context(), results.Task(), results)).Variants[2].Metrics["quality"].People
	if people.Blind != 40 || *people.Corrected.Mean != 3 {
		t.Errorf("the report has %d blind outputs and the estimate %v", people.Blind, people.Corrected)
	}
}

func TestAScoreFindsItsOutputThoughARetryAddsAnother(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 12, func(position, variant int) eval.Result {
		if variant == 0 {
			return eval.Result{Output: &eval.Output{Error: text.Verbatim("kestrel is down")}, Done: true}
		}
		return namedResult(position, variant)
	}, nil)
	person := task.site.As(store.Annotator)
	for _, position := range must(task.CreateQueue(t.Context(), "quality", 12, 1)).Positions {
		page := person.Get(task.path + "/reviews/1")
		if strings.Contains(page.Body, "kestrel") || page.Find("[data-output]").Length() != 2 {
			t.Fatalf("the page reads %s", page.Text("main"))
		}
		webtest.Check(t, task.Save(store.Change{Position: position, Reopened: true},
			store.Change{Position: position, Result: namedResult(position, 0), NewOutput: true}))
		scoreRow(person, page)
		for _, a := range must(task.AnnotationsAt(t.Context(), []int{position})) {
			if a.Scores["quality"] != float64(a.Variant+1) {
				t.Fatalf("a score went to the wrong variant: %+v", a)
			}
		}
		scoreRow(person, person.Get(task.path+"/reviews/1"))
	}
	person.Get(task.path+"/reviews").WantText("table", "12 of 12")
}

func TestEachRowGoesToSoManyReviewers(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 30, namedResult, nil)
	queue := must(task.CreateQueue(t.Context(), "quality", 12, 2))
	var reviewing sync.WaitGroup
	for range 5 {
		person := task.site.As(store.Annotator)
		reviewing.Go(func() {
			for more := true; more; {
				more = scoreRow(person, person.Get(task.path+"/reviews/1"))
			}
		})
	}
	reviewing.Wait()
	scores := map[int]int{}
	for _, a := range must(task.Annotations(t.Context())) {
		scores[a.Position]++
	}
	// Nobody waits at the end, so the rows that were open then may have more.
	for _, position := range queue.Positions {
		if scores[position] < 2*3 || len(scores) != 12 {
			t.Fatalf("the rows have these numbers of scores: %v", scores)
		}
	}
	task.site.As(store.Annotator).Get(task.path+"/reviews").WantText("table", "24 of 24 reviews", "Finished")
}

func TestAReviewerResumesAndAnAbandonedRowIsServedAgain(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	first, second, path := task.site.As(store.Annotator), task.site.As(store.Annotator), task.path+"/reviews/1"
	began := first.Get(path)
	first.Post(path+"/0?slot=1", url.Values{"field": {"score.quality"}, "value": {"4"}}).WantStatus(http.StatusOK)
	first.Get(path).WantText(".focus-text", began.Text(".focus-text")).WantText("#slot-1 [aria-pressed=true]", "4").
		WantText("#review-progress", "You: 0 done, 3 left", "0 of 3")
	scoreRow(second, wantItem(t, second.Get(path), 1))

	raw := must(sql.Open("sqlite", filepath.Join(task.site.DB.Dir(), store.FileName)))
	defer raw.Close()
	must(raw.Exec(`UPDATE turns SET served_at = served_at - ?`, store.TurnHold.Milliseconds()+1))
	scoreRow(second, wantItem(t, second.Get(path), 0))
	scoreRow(second, wantItem(t, second.Get(path), 2))
	first.Get(path).WantText(".empty", "Nothing left", "Back to the tasks").WantText("#review-progress", "3 of 3")
}

func TestScoresReachAQueueOnlyForRowsThatItServed(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	analyst, path := task.site.As(store.Analyst), task.path+"/reviews/1"
	form := analyst.Get(task.path + "/reviews")
	form.Submit("#new-review", url.Values{"rows": {"6"}, "reviewers": {"0"}}).WantStatus(http.StatusUnprocessableEntity).
		WantText("#new-review", "from 1 to 5", "from 1 to 10")
	form.Submit("#new-review", nil).WantText("table", "0 of 5 reviews")
	score := url.Values{"field": {"score.quality"}, "value": {"4"}, "queue": {"1"}, "queue_id": {"1"}}
	analyst.Post(path+"/0?slot=0", score).WantStatus(http.StatusNotFound)
	analyst.Get(path + "/3")
	for _, other := range []string{"/3?slot=0", "/0?slot=3", "/0?slot=-1", "/-1?slot=0"} {
		analyst.Post(path+other, score).WantStatus(http.StatusNotFound)
	}
	analyst.Post(path+"/0?slot=0", url.Values{"field": {"score.overlap"}, "value": {"1"}}).WantStatus(http.StatusUnprocessableEntity)
	analyst.Post(task.path+"/rows/0/annotation?variant=0", score).WantStatus(http.StatusOK)
	if _, err := task.Annotate(t.Context(), eval.Annotation{UserID: analyst.User.ID, QueueID: 1, Note: "x"}); err == nil {
		t.Error("Annotate took a queue")
	}
	if saved := must(task.Annotations(t.Context())); len(saved) != 1 || saved[0].QueueID != 0 {
		t.Errorf("these were saved: %+v", saved)
	}

	analyst.Post(path+"/0?slot=0", score).WantStatus(http.StatusOK)
	analyst.Post(path+"/delete", nil).WantStatus(http.StatusConflict)
	analyst.Post(path+"/0?slot=0", url.Values{"field": {"score.quality"}})
	analyst.Post(path+"/delete", nil).WantText("#flash", "deleted")
}
