package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// The walk follows every link from the task list, one of each shape.
func TestAViewerIsOfferedOnlyWhatAViewerCanUse(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	s.richTask()
	unscored := plainSpec("unscored", "small")
	unscored.Scorers = nil
	s.run(unscored)
	repeated := plainSpec("repeated", "small")
	repeated.Repeats = new(2)
	s.run(repeated)
	must(s.Workspace.SaveDraft(t.Context(), store.Submission{Spec: plainSpec("a draft", "big")}))
	viewer := s.As(store.Viewer)
	before := storetest.Dump(t, s.DB, s.Workspace.ID)

	detail := regexp.MustCompile(`=[^&]*|#.*|rows/\d+`)
	harmless := regexp.MustCompile(`^/sign-out$|^/language$|^/password$|/tokens$|/exports\?|/notifications/read`)
	seen, queue := map[string]bool{}, []string{"/w/1/tasks"}
	for ; len(queue) > 0; queue = queue[1:] {
		page := viewer.Get(queue[0]).WantStatus(http.StatusOK)
		if page.Find("[data-field], [data-undo], [hx-post]").Length() > 0 || strings.Contains(page.Body, "a draft") {
			t.Errorf("%s has a control that edits, or shows a draft", page.Path)
		}
		for _, form := range page.Find("form[method=post]").EachIter() {
			if action := form.AttrOr("action", ""); !harmless.MatchString(action) {
				t.Errorf("%s has a form that posts to %s", page.Path, action)
			}
		}
		for _, link := range page.Find(`a[href^="/w/"], [hx-get]`).EachIter() {
			address := link.AttrOr("hx-get", link.AttrOr("href", ""))
			if shape := detail.ReplaceAllString(address, ""); !seen[shape] && strings.Count(shape, "&") < 2 {
				seen[shape], queue = true, append(queue, address)
			}
		}
	}
	if !seen["/w/1/compare?after"] || !seen["/w/1/tasks/1//history"] {
		t.Errorf("the walk reached only %v", seen)
	}
	if storetest.Dump(t, s.DB, s.Workspace.ID) != before {
		t.Error("reading changed the workspace")
	}
}

func TestAViewerDownloadsResultsAndATokenOnlyReads(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	viewer := r.As(store.Viewer)
	id, draft := r.recorded("done"), r.draft(r.spec("unstarted"))
	viewer.Get("/w/1/notifications").WantText(".bell-entry", "done")
	if file := viewer.Post(taskPath(id, "/exports?format=csv"), nil).WantStatus(http.StatusOK); !strings.Contains(file.Body, "Question 9.") {
		t.Errorf("the file holds %q", file.Body)
	}
	viewer.Get(taskPath(draft, "")).WantStatus(http.StatusNotFound)

	api := viewer.API()
	var task struct {
		Headline  any
		ReportURL string `json:"report_url"`
	}
	api.Get(fmt.Sprint("/api/v1/tasks/", id)).Decode(&task)
	if task.Headline == nil || task.ReportURL == "" {
		t.Errorf("the task is %+v", task)
	}
	api.Get(fmt.Sprint("/api/v1/tasks/", draft)).WantStatus(http.StatusNotFound)
	api.JSON(http.MethodPost, "/api/v1/tasks", r.spec("spending")).WantStatus(http.StatusForbidden)
}

func TestAViewerSeesABlindSampleAndCannotScoreItLater(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 4, namedResult, nil)
	position := must(task.CreateQueue(t.Context(), "quality", 2, 1)).Positions[0]
	task.site.As(store.Admin)
	viewer, idle := task.site.As(store.Viewer), task.site.As(store.Viewer)
	row := fmt.Sprint(task.path, "/rows/", position)
	viewer.Get(row).WantStatus(http.StatusOK)
	for _, person := range []*webtest.Client{viewer, idle} {
		webtest.Check(t, task.site.Workspace.SetRole(t.Context(), person.User.ID, store.Annotator))
	}
	if viewer.Get(task.path+"/reviews/1").Find("[data-field]").Length() > 0 {
		t.Error("someone who saw the machine's scores was served a row to score blind")
	}
	idle.Get(row).WantStatus(http.StatusConflict)
	if idle.Get(task.path+"/reviews/1").Find("[data-field]").Length() == 0 {
		t.Error("someone who saw nothing was served no row")
	}
}

func TestAReportLinkEndsWhenItsMakerBecomesAViewer(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	admin, results := r.As(store.Admin), must(r.Workspace.TaskResults(t.Context(), r.recorded("shared")))
	_, code, err := results.CreateReportLink(t.Context(), r.analyst.User.ID, store.LinkTerms{Days: 1})
	webtest.Check(t, err)
	r.As(store.Viewer).Get("/shared/" + code).WantStatus(http.StatusOK)
	for _, role := range []string{"viewer", "analyst"} {
		admin.Get("/w/1/people").Submit(fmt.Sprintf("#member-%d .member-role", r.analyst.User.ID), url.Values{"role": {role}}).
			WantText("#flash", role)
		if reply := r.Stranger().Get("/shared/" + code); reply.Status == http.StatusOK {
			t.Errorf("the link works after its maker became %s", role)
		}
	}
}

func TestAViewerReadsInTheBrowser(t *testing.T) {
	t.Parallel()
	s := newReportSite(t)
	task := s.richTask()
	b := s.As(store.Viewer).Browser()
	b.Open("/w/1/tasks")
	b.Audit("viewer-tasks")
	b.Press("View report")
	b.Click("#breakdown summary")
	b.Choose("#breakdown select", "ticket")
	b.WaitText("#breakdown table", "T-1")
	b.Audit("viewer-report")
	s.analyst.Get(reportPath(task)).WantText("#breakdown table", "Shipping")

	b.Press("Rows")
	b.WaitFor("#rows")
	b.Keys("jgu")
	b.Audit("viewer-rows")
	b.Keys(kb.Enter)
	b.WaitText("#focus h2", "Row 2")
	b.Keys("g5j")
	b.WaitText("#focus h2", "Row 3")
	b.Audit("viewer-row")
	if status := webtest.Eval[string](b, `document.querySelector("#save-status").textContent`); status != "" {
		t.Errorf("the keys tried to save: %s", status)
	}
}
