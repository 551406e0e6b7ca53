package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

func goOn(person *webtest.Client, page *webtest.Reply) *webtest.Reply {
	return person.Get(page.Find("a[rel=next]").AttrOr("href", ""))
}

func TestAReviewWithScoresIsClosedAndKeepsThem(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 5, 1))
	analyst, person, path := task.site.As(store.Analyst), task.site.As(store.Annotator), task.path+"/reviews/1"
	person.Get(path)
	analyst.Get(task.path+"/reviews").WantText("table .actions", "Delete")
	task.blindScore(person, 0, "4").WantStatus(http.StatusOK)
	person.Get(task.path + "/rows/0").WantStatus(http.StatusConflict)

	analyst.Get(task.path+"/reviews").WantText("table", "Open").Submit("form[action$=close]", nil).WantText("table", "Closed")
	person.Get(path).WantText(".empty", "This review is closed")
	person.Get(path+"/0").WantText("#blind-notice", "final").WantText("fieldset[disabled] [aria-pressed=true]", "4")
	task.blindScore(person, 0, "5").WantStatus(http.StatusConflict)
	person.Post(path+"/0?slot=0", url.Values{"field": {"note"}, "value": {"late"}}).WantStatus(http.StatusConflict)
	person.Get(task.path + "/rows/0").WantStatus(http.StatusOK)
	if said := task.said(t, person); !strings.HasSuffix(said, " score.quality=4") {
		t.Errorf("the review holds %q", said)
	}
}

func TestOpeningAReviewKeepsNoRowFromItsReviewers(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	analyst, person, path := task.site.As(store.Analyst), task.site.As(store.Annotator), task.path+"/reviews/1"
	wantItem(t, analyst.Get(path), 0)
	for _, item := range []int{1, 2, 0} {
		scoreRow(person, wantItem(t, person.Get(path), item))
	}
	page := analyst.Get(task.path+"/reviews").WantText("table", "Finished", "3 of 3 reviews").
		WantText("#reviewers", person.User.Name, "3 of 3")
	if listed := page.Find("#reviewers tr").Length(); listed != 1 {
		t.Errorf("%d reviewers are listed, want only the one who scored", listed)
	}
}

func TestARowThatIsPutOffGoesToAnotherReviewerFirst(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	first, second, path := task.site.As(store.Annotator), task.site.As(store.Annotator), task.path+"/reviews/1"
	wantItem(t, goOn(first, first.Get(path)), 1)
	wantItem(t, first.Get(path), 1)
	task.site.As(store.Analyst).Get(task.path+"/reviews").WantText("#reviewers [data-label='Put off']", "1")
	scoreRow(second, wantItem(t, second.Get(path), 0))
	scoreRow(first, first.Get(path))
	scoreRow(first, wantItem(t, first.Get(path), 2))
	first.Get(path).WantText(".empty", "Nothing left")
}

func TestClosingAfterPickingTheEasyRowsGivesNoEstimate(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 40, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 40, 1))
	person := task.site.As(store.Annotator)
	page := person.Get(task.path + "/reviews/1")
	for item := range 30 {
		if item%2 == 0 {
			scoreRow(person, page)
		}
		page = goOn(person, page)
	}
	webtest.Check(t, task.CloseQueue(t.Context(), 1))
	results := must(task.site.Workspace.TaskResults(t.Context(), task.Task().ID))
	if people := must(report.Summarize(t.Context(), results.Task(), results)).Variants[1].Metrics["quality"].People; people.Reviewed != 15 || people.Corrected != nil {
		t.Errorf("%d rows were reviewed and give the estimate %v, want 15 and none", people.Reviewed, people.Corrected)
	}
}

func TestTheJudgesCriteriaAreTheGuidelinesUntilSomeAreWritten(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 2, namedResult, func(f *eval.Frozen) {
		f.Scorers[0].Prompt = "5: It names the days.\n\n<data_answer>\n{{output}}\n</data_answer>"
	})
	person := task.site.As(store.Annotator)
	guidelines := func(metric string) string {
		queue := must(task.CreateQueue(t.Context(), metric, 1, 1))
		return person.Get(fmt.Sprint(task.path, "/reviews/", queue.ID)).Find("#guidelines").Text()
	}
	if text := guidelines("quality"); !strings.Contains(text, "5: It names the days.") || strings.Contains(text, "{{") {
		t.Errorf("the guidelines of the judge's metric read %q", text)
	}
	if text := guidelines("overlap"); text != "" {
		t.Errorf("the guidelines of a rule's metric read %q", text)
	}
	task.site.As(store.Admin).Get(task.path+"/guidelines").WantText("textarea", "5: It names the days.").
		Submit("form[action$=guidelines]", url.Values{"guidelines": {"Be strict."}}).WantText("#flash", "saved")
	if text := guidelines("quality"); !strings.Contains(text, "Be strict.") || strings.Contains(text, "days") {
		t.Errorf("the written guidelines read %q", text)
	}
}
