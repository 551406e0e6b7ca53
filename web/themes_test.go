package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

const wrongCurrency = "Wrong <b>currency</b>"

// lampsTask has 24 failures, and gives its workspace the model "sorter".
func lampsTask(t *testing.T, site *webtest.Site) (eval.Task, *llmtest.Server) {
	provider := llmtest.New(t, llmtest.Themes)
	model := provider.Model("sorter")
	model.InputPrice, model.OutputPrice = new(10.0), new(30.0)
	must(site.Workspace.SaveModel(t.Context(), model, nil))
	site.ImportSet(t, site.Workspace, "lamps", llmtest.FailuresCSV(24))
	spec := plainSpec("lamps", "")
	spec.Sets, spec.App = []string{"lamps"}, eval.App{Kind: eval.AppRecorded}
	return site.RunTask(t, site.Workspace, spec), provider
}

// findThemes presses the page's button, and returns the page once the search has ended.
func findThemes(t *testing.T, site *webtest.Site, analyst *webtest.Client, task eval.Task, changes url.Values) *webtest.Reply {
	t.Helper()
	analyst.Get(reportPath(task)+"/themes").Submit("#themes-form", changes).WantStatus(http.StatusOK)
	storetest.AwaitJobs(t, site.DB, store.ThemesJob)
	return analyst.Get(reportPath(task) + "/themes")
}

func TestThemesShowTheirCostFirstAndLeadToTheirRows(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	task, provider := lampsTask(t, site)
	path := reportPath(task)
	form := analyst.Get(analyst.Get(path).Find(".findings-themes").AttrOr("href", "")).WantText("#themes-price", "4 calls", "costing about")
	form.Submit("#themes-form", url.Values{"cap.tokens": {"-1"}}).WantStatus(http.StatusUnprocessableEntity).WantText("form", "cannot be negative")
	if provider.Calls() != 0 {
		t.Error("a model was called before anyone asked")
	}

	page := findThemes(t, site, analyst, task, url.Values{"rows": {"8"}})
	page.WantText("#themes", "Failures read: 8 of 24.", "random sample", "of the 8 failures that were read", "of those read")
	followCounts(t, analyst, page, "#rows-count")
	page = findThemes(t, site, analyst, task, url.Values{"rows": {"24"}})
	page.WantText("li:nth-child(1):has(.finding-share)", "Theme “"+wrongCurrency+"”: 12 of the 24 failures.", "It answers in dollars.", "50%")
	page.WantText("li:nth-child(3):has(.finding-share)", "Other (no theme fits): 4 of the 24 failures.", "Blue 5.")
	followCounts(t, analyst, page, "#rows-count")
	report := analyst.Get(path).WantText("#findings", wrongCurrency, "Theme “Refusal”: 8 of the 24 failures.").WantText("#verdict", "24 of 25 failed")
	followCounts(t, analyst, report, "#rows-count")
	analyst.Get(analyst.Get(path+"/rows/tags").Find("a").AttrOr("href", "")).WantText("#rows-count", "8 ").WantText(".rows-theme", "Refusal")

	page.Submit("form[action*=delete]", nil).WantText("#themes-price", "Find themes")
	if strings.Contains(analyst.Get(path).Body, "Refusal") || provider.Calls() != 4 {
		t.Errorf("after %d calls, the report still has the discarded themes", provider.Calls())
	}
}

func TestPeopleCorrectThemes(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst, annotator := site.As(store.Analyst), site.As(store.Annotator)
	task, _ := lampsTask(t, site)
	path := reportPath(task)
	page := findThemes(t, site, analyst, task, nil)
	annotator.Get(path+"/rows/5").WantText(".focus-theme [selected]", "other").WantText(".focus-theme", "Chosen by a model")
	annotator.HTMX().Post(path+"/rows/5/theme", url.Values{"theme": {"Refusal"}}).WantStatus(http.StatusOK)
	annotator.HTMX().Post(path+"/rows/24/theme", url.Values{"theme": {"Refusal"}}).WantStatus(http.StatusUnprocessableEntity)
	annotator.Get(path+"/rows/5").WantText(".focus-theme [selected]", "Refusal").WantText(".focus-theme", "Chosen by a person")

	page.Submit(".theme-rename:has([value=Refusal])", url.Values{"name": {wrongCurrency}}).WantText("#flash", "already a theme")
	page = page.Submit(".theme-rename:has([value=Refusal])", url.Values{"name": {"Gives up"}})
	page.WantText("#themes", "Theme “Gives up”: 9 of the 24", "fits): 3 of the 24", "People corrected 1 row.")
	followCounts(t, analyst, page, "#rows-count")
	analyst.Get(path).WantText("#findings", "Theme “Gives up”: 9 of the 24")
	if file := analyst.API().Get(fmt.Sprintf("/api/v1/tasks/%d/export?format=csv", task.ID)).Body; strings.Count(file, ",Gives up") != 9 {
		t.Errorf("the CSV file is\n%s", file)
	}
}

func TestThemesWaitForABlindReview(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	task, _ := lampsTask(t, site)
	findThemes(t, site, analyst, task, nil)
	results := must(site.Workspace.Results(t.Context(), task))
	queue := must(results.CreateQueue(t.Context(), "correct", 5, 1))
	path, apiPath, program := reportPath(task), fmt.Sprint("/api/v1/tasks/", task.ID), analyst.API()
	replies := []*webtest.Reply{
		analyst.Get(path), analyst.Get(path + "/rows"), analyst.Get(path + "/rows/tags"), analyst.Get(fmt.Sprint(path, "/reviews/", queue.ID)),
		analyst.Get(path + "/themes").WantStatus(http.StatusConflict), program.Get(apiPath + "/summary"), program.Get(apiPath + "/themes"),
		analyst.Post(path+"/rows/0/theme", url.Values{"theme": {"none such"}}).WantStatus(http.StatusConflict),
	}
	for position := range 6 {
		replies = append(replies, analyst.Get(fmt.Sprint(path, "/rows/", position)))
	}
	for i, reply := range replies {
		if strings.Contains(reply.Body, "Refusal") || strings.Contains(reply.Body, "currency") {
			t.Errorf("reply %d names a theme", i)
		}
	}
	webtest.Check(t, results.Reveal(t.Context(), analyst.User.ID))
	analyst.Get(path+"/themes").WantText("#themes", "Refusal")
}

func TestThemesInBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	task, _ := lampsTask(t, site)
	b := site.As(store.Analyst).Browser()
	b.Open(reportPath(task))
	b.Press("Group by theme")
	b.Fill("#rows", "16")
	b.WaitText("#themes-price", "3 calls")
	b.Audit("themes-new")
	b.Press("Find themes")
	b.WaitText("#themes", "Theme “Refusal”")
	b.Audit("themes")
	b.Click(".finding-example a")
	b.Choose(".focus-theme select", "other")
	b.WaitText(".focus-theme", "Saved")
	b.Audit("themes-row")
	b.Open(reportPath(task) + "/themes")
	b.WaitText("#themes", "People corrected 1 row.")
	b.Open(reportPath(task))
	b.Audit("themes-report")
}

// sortIntoThemes takes each route of themes once.
func sortIntoThemes(t *testing.T, site *webtest.Site, c *contract) {
	lamps, _ := lampsTask(t, site)
	task := fmt.Sprint("/tasks/", lamps.ID)
	wantJSON(t, c.send(200, "GET "+task+"/themes?model=sorter&rows=8", ""), "cost.calls", "2", "failures", "24")
	c.send(422, "GET "+task+"/themes?variant=none", "")
	c.send(422, "POST "+task+"/themes", `{"model": "none"}`)
	c.send(409, "POST "+task+"/rows/5/theme", `{"theme": "other"}`)
	c.send(200, "POST "+task+"/themes", `{"model": "sorter", "cap": {"cost": 5}}`)
	storetest.AwaitJobs(t, site.DB, store.ThemesJob)
	c.send(204, "POST "+task+"/rows/5/theme", `{"theme": "Refusal"}`)
	c.send(422, "POST "+task+"/rows/5/theme", `{"theme": "Rude"}`)
	wantJSON(t, c.send(200, "POST "+task+"/themes/rename", `{"theme": "Refusal", "name": "Gives up"}`), "themes.1.value", "Gives up")
	wantJSON(t, c.send(200, "POST "+task+"/themes/stop", ""), "status", "succeeded", "themes.2.positions", "[11,17,23]")
	wantJSON(t, c.send(200, "GET "+task+"/summary", ""), "variants.0.findings.#(kind==theme).failed", "12")
	wantJSON(t, c.send(200, "DELETE "+task+"/themes", ""), "themes.#", "0")
}
