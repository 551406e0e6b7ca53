package web_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

var everyTick = url.Values{
	"shows.findings": {"true"}, "shows.rows": {"true"}, "shows.breakdowns": {"true"}, "shows.prompts": {"true"}, "shows.errors": {"true"},
}

// share makes a read-only link with the page's form, and returns its path.
func share(client *webtest.Client, taskPath string, choices url.Values) string {
	page := client.Get(taskPath+"/links").Submit("#new-link", choices).WantStatus(http.StatusOK)
	return must(url.Parse(page.Find("#credential").AttrOr("value", page.Text("#credential")))).Path
}

func TestALinkShowsOneReportAndNothingElse(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	path, stranger := reportPath(s.supportTask("support", false)), s.Stranger().Staying()
	link := share(s.analyst, path, url.Values{"note": {"the board"}})
	page := stranger.Get(link+"?page=2").WantStatus(http.StatusOK).WantText("#verdict h2", "136 of 400 failed")
	for _, hidden := range []string{"please try", "Team", "How many days", "{{reference}}", "the board", "href=", "<form", "<script"} {
		if strings.Contains(page.Body, hidden) {
			t.Errorf("a link with nothing ticked shows %q", hidden)
		}
	}
	if page.Header.Get("Cache-Control") != "no-store" || page.Header.Get("Set-Cookie") != "" {
		t.Errorf("the headers are %v", page.Header)
	}
	code := strings.TrimPrefix(link, "/shared/")
	if !sentToSignIn(stranger.Get(path)) || !sentToSignIn(stranger.With("Authorization", "Bearer "+code).Get("/api/v1/tasks")) {
		t.Error("the link opened something else")
	}
	s.analyst.Get(path+"/links").WantText("#links", "the board", "Verdict and figures")

	whole := share(s.analyst, path, everyTick)
	stranger.Get(whole).WantText("#findings-0", cannedReply, "order 8?").WantText("#configuration", "{{reference}}")
	stranger.Get(whole+"?page=2").WantText("#rows", "page 2 of 20", "order 20?", "Previous", "Next")
	stranger.Get(whole+"?page=999").WantText("#rows", "page 20 of 20", "order 399?")
}

func TestALinkEnds(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task, admin, stranger := s.supportTask("support", false), s.As(store.Admin), s.Stranger()
	path := reportPath(task)
	for _, days := range []string{"0", "366", "1.5", "soon"} {
		s.analyst.Post(path+"/links", url.Values{"days": {days}, "note": {"kept"}}).WantStatus(http.StatusUnprocessableEntity)
	}
	raw := must(sql.Open("sqlite", filepath.Join(s.DB.Dir(), store.FileName)+"?_busy_timeout=30000"))
	defer raw.Close()
	setRole := func(role store.Role) {
		admin.Post(fmt.Sprintf("/w/1/people/%d/role", s.analyst.User.ID), url.Values{"role": {string(role)}}).WantStatus(http.StatusOK)
	}
	for _, end := range []func(){
		func() { admin.Get(path+"/links").Submit("#links form", nil).WantText("#flash", "revoked") },
		func() {
			must(raw.ExecContext(t.Context(), `UPDATE report_links SET expires_at = expires_at - 7 * 86400000`))
		},
		func() { setRole(store.Annotator); setRole(store.Analyst) },
		func() { webtest.Check(t, s.Jobs.Delete(t.Context(), s.Workspace, task.ID)) },
	} {
		link := share(s.analyst, path, nil)
		stranger.Get(link).WantStatus(http.StatusOK)
		end()
		stranger.Get(link).WantStatus(http.StatusGone).WantText("main", "expired or was revoked")
	}
}

func TestALinkKeepsABlindReviewBlind(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 4, namedResult, nil)
	analyst, reviewer, stranger := task.site.As(store.Analyst), task.site.As(store.Annotator), task.site.Stranger()
	link := share(analyst, task.path, everyTick)
	queue := must(task.CreateQueue(t.Context(), "quality", 2, 1))
	blind := stranger.Get(link).WantText("#verdict", "reviewing these outputs blind")
	if blind.Find("#rows, .findings").Length() > 0 {
		t.Error("a link shows rows or findings during a blind review")
	}
	analyst.Get(task.path+"/links").WantText(".notice", "blind review")
	scoreRow(reviewer, reviewer.Get(task.path+"/reviews/1"))
	if stranger.Get(link).Body != blind.Body {
		t.Error("a blind score changed what the link shows")
	}
	scoreRow(reviewer, reviewer.Get(task.path+"/reviews/1"))
	stranger.Get(link).WantText("main", "Scores after review").WantText("#rows", "Row")
	for item := range queue.Positions {
		turn := must(task.Turn(t.Context(), queue, reviewer.User.ID, item))
		if !must(task.IsFinal(t.Context(), turn, eval.Annotation{})) {
			t.Errorf("item %d can be changed after the link has shown its scores", item)
		}
	}
}

func TestSharingInBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	path, b := reportPath(s.supportTask("support", true)), s.analyst.Browser()
	b.Open(path)
	b.Click("#task-download")
	name, content := b.Download(func() { b.Press("Summary as HTML") })
	if name != "support report.html" || !strings.Contains(string(content), "Fix first in new") {
		t.Errorf("the download %q holds %.300s", name, content)
	}
	b.Click(`[popovertarget="task-menu"]`)
	b.Press("Share the report")
	b.Click("#shows-findings")
	b.Click("#shows-rows")
	b.Press("Create link")
	b.WaitText("#links", "Findings, Rows")
	b.Audit("sharing")
	b.Open(must(url.Parse(webtest.Eval[string](b, `document.querySelector("#credential").value`))).Path)
	b.WaitText(".findings", "Ask the bank")
	if width := webtest.Eval[string](b, `getComputedStyle(document.querySelector("main")).maxWidth`); width == "none" {
		t.Error("the page's policy blocks its own styles")
	}
	b.Audit("shared")
	b.Open(share(s.analyst, reportPath(s.richTask()), everyTick) + "?page=1")
	webtest.Eval[bool](b, `(document.querySelectorAll("details").forEach((d) => { d.open = true; }), true)`)
	b.Audit("shared-whole")
}

// shareByAPI takes each route of links once.
func shareByAPI(t *testing.T, site *webtest.Site, c *contract, task string) {
	c.send(422, "POST "+task+"/links", `{"days": 366}`)
	made := c.send(201, "POST "+task+"/links", `{"note": "the board", "shows": {"rows": true}}`)
	link := must(url.Parse(gjson.Get(made.Body, "url").String())).Path
	site.Stranger().Get(link).WantText("#rows", "Row")
	wantJSON(t, c.send(200, "GET "+task+"/links", ""), "items.0.note", "the board", "items.0.shows.findings", "false", "items.0.url", "")
	c.send(204, "DELETE "+task+"/links/"+gjson.Get(made.Body, "id").String(), "")
	site.Stranger().Get(link).WantStatus(http.StatusGone)
}
