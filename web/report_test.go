package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

// followCounts checks that each linked count is the first word of what selector finds behind its link.
func followCounts(t *testing.T, client *webtest.Client, page *webtest.Reply, selector string) {
	t.Helper()
	seen := map[string]bool{}
	for _, link := range page.Find("a.count").EachIter() {
		address, want := link.AttrOr("href", ""), strings.Fields(link.Text())[0]
		if seen[address+want] {
			continue
		}
		seen[address+want] = true
		if got := client.Get(address).WantStatus(http.StatusOK).Text(selector); !strings.HasPrefix(got, want+" ") {
			t.Errorf("%s lists %q, but its link says %s", address, got, want)
		}
	}
}

func TestReportCountsLeadToTheirRows(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	path := reportPath(s.richTask())
	page := s.analyst.Get(path)
	for _, id := range strings.Fields(
		"verdict findings metrics differences pairwise diagnoses pass-rates distributions people agreement breakdown errors") {
		if page.Find("#"+id+" a.count").Length() == 0 {
			t.Errorf("the section %s links no count", id)
		}
	}
	followCounts(t, s.analyst, page, "#rows-count")

	pooled := s.analyst.Get(path+"?breakdown=ticket").WantText("#breakdown", "(20 other values)")
	others := pooled.Find("#breakdown .group a.count").Last().AttrOr("href", "")
	s.analyst.Get(others).WantText("#rows-count", "20 of 70")
}

func TestReportKeepsTheBreakdown(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task := s.run(plainSpec("plain", "big"))
	page := s.analyst.Get(reportPath(task)).Submit("#breakdown-form", url.Values{"column": {"topic & area"}})
	page.WantText("#breakdown table", "Shipping 14 rows", "(blank)", "<b>a&b=c</b>")
	results := must(s.Workspace.TaskResults(t.Context(), task.ID))
	summary := must(report.Summarize(t.Context(), results.Task(), results))
	if summary.Breakdown == nil || summary.Breakdown.Column != "topic & area" {
		t.Errorf("the summary's breakdown is %+v", summary.Breakdown)
	}
	page.Submit("#breakdown-form", url.Values{"column": {"nope"}}).WantStatus(http.StatusUnprocessableEntity)
	if page.Submit("#breakdown-form", url.Values{"column": {""}}).Find("#breakdown table").Length() > 0 {
		t.Error("the breakdown cannot be removed")
	}
}

func TestReportWithoutScores(t *testing.T) {
	t.Parallel()
	// The provider waits for its calls as it closes, so it must outlive the scheduler.
	hanging := llmtest.New(t, func(llmtest.Call) llmtest.Response { return llmtest.Response{Hang: true} })
	s := newReportSite(t)
	spec := plainSpec("outputs only", "small")
	spec.Scorers = nil
	page := s.analyst.Get(reportPath(s.run(spec))).WantText("#verdict", "with no scorer", "of 70 rows answered")
	page.WantText("#spending [data-label=Calls]", "70")
	if empty := page.Find("#metrics, #distributions, #people, #breakdown, #report[hx-get]"); empty.Length() > 0 {
		t.Errorf("%d parts with nothing to say", empty.Length())
	}

	must(s.Workspace.SaveModel(t.Context(), hanging.Model("slow"), nil))
	id := must(s.Jobs.Start(t.Context(), s.Workspace, store.Submission{Spec: plainSpec("running", "slow")}))
	s.analyst.HTMX().Get(reportPath(eval.Task{ID: id})).WantText("#report[hx-get]", "No results yet")

	id = must(s.Workspace.SaveDraft(t.Context(), store.Submission{Spec: plainSpec("draft", "big")}))
	path := reportPath(eval.Task{ID: id})
	if got := s.analyst.Staying().Get(path).Header.Get("Location"); got != path+"/edit" {
		t.Errorf("a draft leads to %q", got)
	}
}

func TestCompareTwoTasks(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	s.analyst.Get("/w/1/compare").WantText("main", "Nothing to compare yet")
	before := s.run(plainSpec("before", "big"))
	s.analyst.Get(fmt.Sprint("/w/1/compare?after=", before.ID)).WantText("main", "No other finished task")
	after := s.run(plainSpec("after", "small"))
	path := fmt.Sprint("/w/1/compare?after=", after.ID)
	page := s.analyst.Get(path).WantText("#verdict", "after is worse than before on correct")
	page.WantText("#change-count + .change", "Worse", "Yes, within 30 days.", "No, all sales are final.")
	followCounts(t, s.analyst, page, "#change-count")
	s.analyst.Get(page.Find("a[rel=last]").AttrOr("href", "")).WantText(".change", "Better")
	s.analyst.Get(path+"&page=99").WantText("#changes", "The list ends before this page")
	s.analyst.Get(fmt.Sprint(path, "&before=", after.ID)).WantText("main", "Both sides are the same")
	s.analyst.Get(path + "&before=999").WantStatus(http.StatusNotFound)
}

// trendPath runs a saved application twice, and returns the address of its page.
func (s reportSite) trendPath() string {
	app := plainSpec("", "small").App
	app.Name = "bot"
	id := must(s.Workspace.SaveApplication(s.t.Context(), app, nil))
	for _, name := range []string{"first", "second"} {
		spec := plainSpec(name, "")
		spec.App = eval.App{Name: "bot"}
		s.run(spec)
	}
	return fmt.Sprint("/w/1/applications/", id)
}

func TestApplicationTrend(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	s.run(plainSpec("another application", "big"))
	trend := s.analyst.HTMX().Get(s.analyst.Get(s.trendPath()).Find("[hx-get$=trend]").AttrOr("hx-get", ""))
	if dots, steps := trend.Find("circle").Length(), trend.Find(".step").Length(); dots != 2 || steps != 1 {
		t.Errorf("%d dots and %d steps, want 2 and 1", dots, steps)
	}
	mean := must(s.Workspace.TaskNamed(t.Context(), "second")).Headline
	trend.WantText(".mean", report.FormatPercent(*mean))
	s.analyst.Get(trend.Find("td a").AttrOr("href", "")).WantText("#verdict", "No clear difference between second and first")

	resampled, rescored := plainSpec("resampled", ""), plainSpec("rescored", "")
	resampled.App, resampled.Sample = eval.App{Name: "bot"}, 2
	rescored.App, rescored.Scorers = resampled.App, []eval.Scorer{
		{Name: rescored.Scorers[0].Name, Kind: eval.ScorerRule, Rules: []eval.Rule{{Op: "contains", Value: "e"}}},
	}
	rescored.Sample = resampled.Sample
	s.run(resampled)
	s.run(rescored)
	trend = s.analyst.HTMX().Get(trend.Path).WantText(".trend-changes", "#3 has another sample; #4 has a changed scorer.")
	if steps := trend.Find(".step").Length(); steps != 1 {
		t.Errorf("%d steps, want only that from the first task to the second", steps)
	}
}
