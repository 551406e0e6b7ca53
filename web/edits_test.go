package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/store"
	"assay/web/webtest"
)

// editable is a form that edits a record, with one of its text fields.
type editable struct{ page, form, field, action string }

var editables = map[string]editable{
	"draft":          {"/w/1/tasks/1/edit", "#wizard", "name", wizardPath + "/draft"},
	"document":       {"/w/1/knowledge/1/documents/1/edit", "#document-form", "text", ""},
	"model":          {"/w/1/models/2", "#model-form", "model", ""},
	"application":    {"/w/1/applications/1/edit", "#application-form", "system", ""},
	"knowledge base": {"/w/1/knowledge/1/settings", "#knowledge-form", "name", ""},
	"guidelines":     {"/w/1/tasks/2/guidelines", "main form", "guidelines", ""},
	"workspace":      {"/w/1/settings", "#rename", "name", ""},
}

// newEditSite has one record of each editable kind, and the admins ann and bob.
func newEditSite(t *testing.T) (s *wizardSite, ann, bob *webtest.Client) {
	s = newWizardSite(t)
	w, ctx := s.Workspace, t.Context()
	spec := eval.Spec{Name: "draft", Sets: []string{"faq"}, App: eval.App{Name: "bot"}}
	must(w.SaveDraft(ctx, store.Submission{Spec: spec}))
	spec.Name = "done"
	s.RunTask(t, w, spec)
	base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "Help"}))
	must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "prices.md", Text: "Tea costs two.\nMilk is free."}))
	return s, s.Member(w, "ann", store.Admin), s.Member(w, "bob", store.Admin)
}

func (e editable) save(who *webtest.Client, page *webtest.Reply, text string, replace bool) *webtest.Reply {
	form := page.Form(e.form)
	form.Set(e.field, text)
	if replace {
		form.Set("replace_revision", page.Find("[name=replace_revision]").AttrOr("value", ""))
	}
	if e.action != "" {
		return who.Post(e.action, form)
	}
	return who.Post(e.page, form)
}

func (e editable) want(t *testing.T, page *webtest.Reply, text string) {
	t.Helper()
	if got := strings.TrimSpace(page.Form(e.form).Get(e.field)); got != text {
		t.Errorf("the form holds %q, want %q", got, text)
	}
}

func TestAStaleSaveIsRefusedAndKeepsBothTexts(t *testing.T) {
	t.Parallel()
	for name, e := range editables {
		t.Run(name, func(t *testing.T) {
			_, ann, bob := newEditSite(t)
			annsPage, bobsPage := ann.Get(e.page), bob.Get(e.page)
			e.save(ann, annsPage, "First", false).WantStatus(http.StatusOK)

			refused := e.save(bob, bobsPage, "Second", false).WantStatus(http.StatusConflict)
			refused.WantText("#missed-save", "ann", "saved another version").WantText("#missed-save tbody", "First", "Second")
			if rows := refused.Find("#missed-save tbody tr").Length(); rows != 1 {
				t.Errorf("%d fields are said to differ: %s", rows, refused.Text("#missed-save tbody"))
			}
			e.want(t, refused, "Second")
			e.save(bob, refused, "Second", false).WantStatus(http.StatusConflict)
			e.want(t, ann.Get(e.page), "First")

			// Ann's form has seen her own save, as after Back. Bob's leave to replace is for the version that he saw.
			e.save(ann, annsPage, "Third", false).WantStatus(http.StatusOK)
			refused = e.save(bob, refused, "First and second", true).WantStatus(http.StatusConflict).WantText("#missed-save", "Third")
			e.save(bob, refused, "Second and third", true).WantStatus(http.StatusOK)
			e.want(t, ann.Get(e.page), "Second and third")
			e.save(ann, annsPage, "Fourth", false).WantStatus(http.StatusConflict).WantText("#missed-save", "bob")
		})
	}
}

func TestAnEditThatMissedAnUploadIsToldWhoChangedWhichLines(t *testing.T) {
	t.Parallel()
	_, ann, bob := newEditSite(t)
	e := editables["document"]
	page := bob.Get(e.page)
	fromWindows := []byte("Tea costs two.\r\nCake costs five.\r\nMilk is free.")
	afterReading(t, ann, ann.Upload("/w/1/knowledge/1/upload", url.Values{"replace": {"true"}}, "files", "prices.md", fromWindows))
	refused := e.save(bob, page, "Tea costs two.\r\nMilk is free.\r\nSo is water.", false).WantStatus(http.StatusConflict).
		WantText("#missed-save [role=alert]", "ann").WantText("#missed-save tbody", "Cake costs five.", "So is water.")
	if shown := refused.Text("#missed-save tbody"); strings.Contains(shown, "Tea") {
		t.Errorf("a line that both have is shown: %s", shown)
	}
}

func TestOfSavesAtTheSameMomentOnlyOneIsTaken(t *testing.T) {
	t.Parallel()
	_, ann, _ := newEditSite(t)
	e, statuses := editables["document"], make(chan int)
	var pages []*webtest.Reply
	for range 8 {
		pages = append(pages, ann.Get(e.page))
	}
	for _, page := range pages {
		go func() { statuses <- e.save(ann, page, "Text", false).Status }()
	}
	counts := map[int]int{}
	for range pages {
		counts[<-statuses]++
	}
	if counts[http.StatusOK] != 1 || counts[http.StatusConflict] != len(pages)-1 {
		t.Errorf("the replies are %v", counts)
	}
}

func TestAStaleRoleIsNotSet(t *testing.T) {
	t.Parallel()
	s, ann, bob := newEditSite(t)
	form := "form[action='" + memberPath(s.analyst, "role") + "']"
	bobsPage := bob.Get("/w/1/people")
	ann.Get("/w/1/people").Submit(form, url.Values{"role": {"annotator"}})
	bobsPage = bobsPage.Submit(form, url.Values{"role": {"admin"}}).WantText("body", "was not set to admin")
	if role := bobsPage.Form(form).Get("role"); role != "annotator" {
		t.Errorf("the role is %s", role)
	}
	bobsPage.Submit(form, url.Values{"role": {"admin"}}).WantText("body", "The role is now admin")
}

func TestAnEditOutlivesItsRecord(t *testing.T) {
	t.Parallel()
	s, ann, bob := newEditSite(t)
	document, draft := editables["document"], editables["draft"]
	page := bob.Get(document.page)
	ann.Post("/w/1/knowledge/1/documents/1/delete", nil)
	document.save(bob, page, "Kept", false).WantStatus(http.StatusConflict).WantText("main", "was deleted").
		Submit(document.form, nil).WantText(".knowledge-passages", "Kept")

	page = bob.Get(draft.page)
	ann.Post("/w/1/tasks/1/start", nil)
	page = draft.save(bob, page, "Kept", false).WantStatus(http.StatusConflict).WantText("main", "already been started")
	draft.save(bob, page, "Kept", false).WantStatus(http.StatusOK)
	if kept := s.task("Kept"); kept.Status != eval.Draft || s.task("draft").ID != 1 {
		t.Errorf("the edit has become %+v", kept)
	}
}

func TestAStaleDraftIsNotStartedOrReplacedThroughTheAPI(t *testing.T) {
	t.Parallel()
	s, ann, bob := newEditSite(t)
	e, api := editables["draft"], ann.API()
	page, tag := bob.Get(e.page), api.Get("/api/v1/tasks/1").Header.Get("ETag")
	put := func(tag, name string) *webtest.Reply {
		return api.With("If-Match", tag).JSON(http.MethodPut, "/api/v1/tasks/1", eval.Spec{Name: name})
	}
	next := put(tag, "First").WantStatus(http.StatusOK).Header.Get("ETag")
	put(tag, "Lost").WantStatus(http.StatusPreconditionFailed)
	put("nonsense", "Lost").WantStatus(http.StatusBadRequest)
	put("W/"+next, "Second").WantStatus(http.StatusOK)
	bob.Post(wizardPath+"/start", page.Form(e.form)).WantStatus(http.StatusConflict).WantText("#missed-save", "ann", "Second")
	if status := s.task("Second").Status; status != eval.Draft {
		t.Errorf("the draft is %s", status)
	}
}
