package web_test

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/web/webtest"
)

const cannedReply = "Sorry, please try <b>later</b>."

// supportTask has 400 recorded answers, and three planted causes of failure: a canned reply, the plan Team, and
// Chinese queries. Its variant, if it has one, is wrong on the topic billing too.
func (s reportSite) supportTask(name string, compared bool) eval.Task {
	lines := [][]string{{"query", "reference", "output", "new output", "plan", "tier", "topic"}}
	for i := range 400 {
		query, plan, tier := fmt.Sprintf("How many days do I have to return order %d?", i), "Solo", "basic"
		output := fmt.Sprintf("You have 30 days for order %d.", i)
		switch wrong := fmt.Sprintf("You have 14 days for order %d.", i); {
		case i%10 == 1:
			if plan, tier = []string{"Team", "Team ", "\u00a0Team"}[i%3], "gold"; i > 40 {
				output = wrong
			}
		case i%20 == 2:
			query, output = fmt.Sprintf("请问我的订单 %d 在多少天之内可以退货？我上周收到了包裹，但是一直没有打开，也没有用过。", i), wrong
		case i%10 >= 8:
			output = cannedReply
		}
		topic, changed := []string{"returns", "shipping", "billing"}[i%3], output
		if topic == "billing" {
			changed = fmt.Sprintf("Ask the bank about order %d.", i)
		}
		lines = append(lines, []string{query, "30 days", output, changed, plan, tier, topic})
	}
	var file strings.Builder
	webtest.Check(s.t, csv.NewWriter(&file).WriteAll(lines))
	s.ImportSet(s.t, s.Workspace, name, file.String())
	spec := plainSpec(name, "")
	spec.Sets, spec.App = []string{name}, eval.App{Kind: eval.AppRecorded}
	if compared {
		spec.Compare.Variants = []eval.Variant{{Name: "new", App: eval.App{Column: "new output"}}}
	}
	return s.run(spec)
}

func TestFindingsLeadToExactlyTheirRows(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task := s.supportTask("support", false)
	page := s.analyst.Get(reportPath(task)).WantText("#verdict h2", "66% correct (61 to 71%). 136 of 400 failed.")
	page.WantText("#findings li:nth-child(1)", "80 outputs are the same, and all failed: “"+cannedReply+"”", "59% of failures", "Row 10", "Row 11")
	page.WantText("#findings li:nth-child(2)", "plan is “Team”: 36 of 40 failed (90%), against 28% of the rest", "Related", "tier is “gold”")
	page.WantText("#findings li:nth-child(3)", "Queries in Chinese script: 20 of 20 failed")
	if n := page.Find("#findings li").Length(); n != 3 {
		t.Errorf("%d findings of three causes: %s", n, page.Text("#findings"))
	}
	followCounts(t, s.analyst, page, "#rows-count")
	s.analyst.Get(page.Find(".finding-example a").AttrOr("href", "")).WantText("main", "order 8?")
	s.analyst.Get(reportPath(task) + "/rows?trait=colour&is=red").WantStatus(http.StatusUnprocessableEntity)
	s.analyst.Get("/w/1/tasks").WantText(".task-score", "66%", "Correct")
}

func TestFindingsSayWhereAVariantLost(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task := s.supportTask("support", true)
	page := s.analyst.Get(reportPath(task)).WantText("#findings h2", "Fix first in new")
	page.WantText("#findings li:first-child", "topic is “billing”", "lost to baseline", "100% of losses", "Ask the bank", "You have 30 days")
	page.WantText("#findings-0", "Fix first in baseline", "80 outputs are the same")
	followCounts(t, s.analyst, page, "#rows-count")

	s.analyst.Get("/w/1/tasks").WantText(".task-score", "Worse", "new: -22 points")
	// A task that ended before verdicts were stored has none.
	task.Verdict = nil
	webtest.Check(t, s.Workspace.SetVerdict(t.Context(), task))
	s.analyst.Get("/w/1/tasks").WantText(".task-score", "Worse", "new: -22 points")
	if must(s.Workspace.Task(t.Context(), task.ID)).Verdict == nil {
		t.Error("the verdict was not stored for the next list")
	}
}

func TestFindingsNameTheRuleBehindMostFailures(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	s.supportTask("support", false)
	spec := plainSpec("rules", "")
	spec.Sets, spec.App = []string{"support"}, eval.App{Kind: eval.AppRecorded}
	spec.Scorers[0].Name = "house_style.v2"
	spec.Scorers[0].Rules = []eval.Rule{{Op: "contains", Value: "order 7", Not: true}, {Op: "contains", Value: "30 days"}}
	page := s.analyst.Get(reportPath(s.run(spec))).WantText("#findings li:first-child", "136 of the 144 failures miss rule 2 (contains 30 days).")
	page.WantText("#verdict", "pass on house style.v2").WantText("#metrics", "House style.v2")
	followCounts(t, s.analyst, page, "#rows-count")
}

func TestFindingsWaitForABlindReview(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task := s.supportTask("support", false)
	results := must(s.Workspace.Results(t.Context(), task))
	must(results.CreateQueue(t.Context(), "correct", 10, 1))
	summaryPath := fmt.Sprintf("/api/v1/tasks/%d/summary", task.ID)
	leaks := func(body string) bool { return strings.Contains(body, "please try") || strings.Contains(body, "Team") }
	program := s.analyst.API()
	page := s.analyst.Get(reportPath(task)).WantText("#findings", "blind review")
	if summary := program.Get(summaryPath).Body; leaks(page.Body) || leaks(summary) || !strings.Contains(summary, "findings_withheld") {
		t.Error("a reviewer who is still blind was shown findings, or not told of them")
	}
	webtest.Check(t, results.Reveal(t.Context(), s.analyst.User.ID))
	if !leaks(s.analyst.Get(reportPath(task)).Body) || !leaks(program.Get(summaryPath).Body) {
		t.Error("the findings stay away after the review was left")
	}
}

func TestFirstScreenInBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	b := s.analyst.Browser()
	for name, compared := range map[string]bool{"lone": false, "compared": true} {
		task := s.supportTask(name, compared)
		b.Resize(1280, 800)
		b.Open(reportPath(task))
		b.WaitText(".finding-example", "Row")
		if bottom := webtest.Eval[float64](b, `document.querySelector("#findings").getBoundingClientRect().bottom`); bottom > 800 {
			t.Errorf("%s: the findings end %.0f pixels down", name, bottom)
		}
		b.Audit("first-screen-" + name)
	}
	b.Open("/w/1/tasks")
	b.Audit("first-screen-list")

	b.Resize(1280, 800)
	b.Open(reportPath(s.richTask()) + "/rows")
	if height := webtest.Eval[float64](b, `document.querySelector(".rows-toolbar").offsetHeight`); height > 40 {
		t.Errorf("the toolbar wraps: it is %.0f pixels high", height)
	}
	b.Audit("first-screen-grid")
	b.Click("#output-0-0 .rows-more")
	b.WaitText("#output-0-0 details .rows-scores", "Context recall")
	b.Audit("first-screen-grid-open")
}
