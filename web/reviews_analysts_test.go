package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestAnAnalystWhoSeesTheScoresOfRowsCanGiveNoMoreBlindScores(t *testing.T) {
	t.Parallel()
	looks := map[string]func(analyst *webtest.Client) *webtest.Reply{
		"rows": func(c *webtest.Client) *webtest.Reply {
			return c.Get("/w/1/tasks/1/rows").Submit("form[action$=leave]", nil).WantText("#row-0", "first")
		},
		"download": func(c *webtest.Client) *webtest.Reply {
			return c.Post("/w/1/tasks/1/exports", url.Values{"format": {"csv"}})
		},
		"comparison": func(c *webtest.Client) *webtest.Reply {
			return c.Get("/w/1/compare?before=1&after=2")
		},
		"API results":   func(c *webtest.Client) *webtest.Reply { return c.API().Get("/api/v1/tasks/1/results") },
		"copy's export": func(c *webtest.Client) *webtest.Reply { return c.API().Get("/api/v1/tasks/2/export?format=csv") },
	}
	for name, look := range looks {
		t.Run(name, func(t *testing.T) {
			site := webtest.New(t)
			site.ImportSet(t, site.Workspace, "faq", "query,reference,output\nfirst,yes,yes\nsecond,yes,no\nthird,no,no\n")
			spec := eval.Spec{
				Name: "reviewed", Sets: []string{"faq"}, App: eval.App{Kind: eval.AppRecorded},
				Scorers: []eval.Scorer{{Name: "quality", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
			}
			task := scoredTask{must(site.Workspace.Results(t.Context(), site.RunTask(t, site.Workspace, spec))), site, "/w/1/tasks/1"}
			spec.Name = "copy"
			site.RunTask(t, site.Workspace, spec)
			must(task.CreateQueue(t.Context(), "quality", 3, 1))
			analyst, other, path := site.As(store.Analyst), site.As(store.Analyst), task.path+"/reviews/1"
			analyst.Get(path)
			task.blindScore(analyst, 0, "1").WantStatus(http.StatusOK)
			wantItem(t, analyst.Get(path), 1)
			look(analyst).WantStatus(http.StatusOK)

			task.blindScore(analyst, 0, "0").WantStatus(http.StatusConflict)
			task.blindScore(analyst, 1, "0").WantStatus(http.StatusConflict)
			analyst.Get(path).WantText(".empty", "You have seen this sample", "You reviewed 1 row")
			analyst.Get(task.path+"/reviews").WantText("table", "Open", "1 of 3", "You have seen its scores")
			analyst.Get(task.path + "/rows/0").WantStatus(http.StatusOK)
			wantItem(t, other.Get(path), 2)
		})
	}
}

func TestAnAnalystStaysBlindInTheRowsTab(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	analyst := task.site.As(store.Analyst)
	page := analyst.Get(task.path+"/rows").WantText(".notice", "leaves out 3 rows", "Leave the review")
	if advice := page.Text(".empty"); advice != "" {
		t.Errorf("with every row withheld and no filter, the page says %q", advice)
	}
	analyst.Get(task.path + "/rows/0").WantStatus(http.StatusConflict)
	analyst.Get(task.path + "/rows/set").WantStatus(http.StatusConflict)
	wantItem(t, analyst.Get(task.path+"/reviews/1"), 0)
}

func TestTheReportSealsTheBlindScoresGivenSoFar(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 3, 1))
	analyst, path := task.site.As(store.Analyst), task.path+"/reviews/1"
	scoreRow(analyst, analyst.Get(path))
	analyst.Get(path)
	task.blindScore(analyst, 1, "4").WantStatus(http.StatusOK)
	analyst.Get(task.path).WantStatus(http.StatusOK)

	task.blindScore(analyst, 0, "5").WantStatus(http.StatusConflict)
	task.blindScore(analyst, 1, "").WantStatus(http.StatusConflict)
	page := wantItem(t, analyst.Get(path), 1).WantText("#blind-notice", "before you opened the report")
	if final := page.Find(".focus-form[disabled]").Length(); final != 1 {
		t.Errorf("%d outputs are final, want the one that has a score", final)
	}
	second := func(score string) *webtest.Reply {
		return analyst.Post(path+"/1?slot=1", url.Values{"field": {"score.quality"}, "value": {score}})
	}
	second("2").WantStatus(http.StatusOK)
	second("3").WantStatus(http.StatusOK)
	analyst.Get(task.path)
	second("4").WantStatus(http.StatusConflict)
	scoreRow(analyst, page)
	wantItem(t, analyst.Get(path), 2)
}
