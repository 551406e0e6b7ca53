package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func reload(b *webtest.Browser) {
	b.Wait(`(window.stale = true, location.reload(), true)`)
	b.Wait(`!window.stale && document.readyState === "complete"`)
}

func waitValue(b *webtest.Browser, selector, value string) {
	b.Wait(`document.querySelector('` + selector + `')?.value === '` + value + `'`)
}

func TestReloadKeepsInputButNoSecret(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Admin).Browser()
	b.Open("/w/1/applications/new?kind=http")
	b.Choose("#preset", "RAGFlow")
	b.Fill("#name", "Typed")
	b.Fill("#body", "{}")
	b.Fill("#key", "a-secret-key")
	b.Fill("#secret_headers-0-name", "X-First")
	b.Fill("#secret_headers-1-name", "X-Second")
	b.Fill("#try-form textarea", "Asked")
	reload(b)
	waitValue(b, "#name", "Typed")
	waitValue(b, "#secret_headers-1-name", "X-Second")
	waitValue(b, "#try-form textarea", "Asked")
	b.WaitFor("#chat")
	b.WaitText("#key + .lost", "enter it again")
	if body := b.Value("#body"); body != "{}" {
		t.Errorf("the body is %q", body)
	}
	b.Fill("#key", "a-secret-key")
	b.WaitGone(".lost")
	b.Press("A prompt on a model")
	b.WaitFor("#system")
	if stored := webtest.Eval[string](b, "JSON.stringify(sessionStorage)"); !strings.Contains(stored, "Typed") ||
		strings.Contains(stored, "a-secret-key") {
		t.Errorf("the browser has stored %s", stored)
	}
	b.Press("Your own service (HTTP)")
	b.WaitFor("#preset")
	if name := b.Value("#name"); name != "" {
		t.Errorf("a new form starts with the name %q", name)
	}
}

func TestReloadKeepsTicksButNotWhatWasSent(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	must(site.Workspace.SaveModel(t.Context(), keyedProvider(t).Model("small"), new(eval.Secret(modelKey))))
	b := site.As(store.Admin).Browser()
	b.Open("/w/1/models/1")
	b.Click("#remove_key")
	reload(b)
	b.WaitFor("#remove_key:checked")

	b.Open("/w/1/models/new")
	b.Click(".providers button")
	reload(b)
	waitValue(b, "#base_url", "https://api.openai.com/v1")

	b.Open("/w/1/people")
	b.Click("#invite [value=annotator]")
	b.Fill("#note", "Typed")
	reload(b)
	b.WaitFor("#invite [value=annotator]:checked")
	b.Press("Create invitation link")
	b.WaitText("#invitations", "Typed")
	reload(b)
	if note := b.Value("#note"); note != "" {
		t.Errorf("the form still holds the note %q, which has been sent", note)
	}
}

func TestReloadingAfterTheSignInHasEndedLosesNoInput(t *testing.T) {
	t.Parallel()
	s := newWizardSite(t)
	b := s.analyst.Browser()
	for _, path := range []string{"/w/1/knowledge/new", wizardPath} {
		b.Open(path)
		b.Fill("#name", "Typed")
		webtest.Eval[int](b, `fetch("/sign-out", {method: "POST"}).then((r) => r.status)`)
		reload(b)
		b.Fill("[autocomplete=username]", s.analyst.User.Name)
		b.Fill("#password", webtest.Password)
		b.Keys(kb.Enter)
		b.WaitFor(".bar")
		waitValue(b, "#name", "Typed")
	}
}

func TestTabKeepsNothingOfAStrangerOrAfterSigningOut(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	link := "/invitation/" + must(site.Workspace.Invite(t.Context(), admin.User.ID, store.Analyst, ""))
	b := admin.Browser()
	wantNothingStored := func() {
		t.Helper()
		if stored := webtest.Eval[string](b, "JSON.stringify(sessionStorage)"); stored != "{}" {
			t.Errorf("at %s the browser has stored %s", b.Path(), stored)
		}
	}
	b.Open("/w/1/applications/new?kind=http")
	b.Fill("#headers", "Authorization: Bearer a-misplaced-key")
	b.Open("/w/1/knowledge/new")
	b.Fill("#name", "Typed")
	b.Click("[popovertarget=user-menu]")
	b.Press("Sign out")
	b.WaitText("h1", "Sign in")
	wantNothingStored()
	b.Wait(`(history.back(), true)`)
	b.Wait(`location.search.includes("knowledge") && document.querySelector("h1")?.innerText === "Sign in"`)
	wantNothingStored()

	b.Open(link)
	b.Fill("#name", "Newcomer")
	b.Press("Sign in to join")
	b.WaitText("h1", "Sign in")
	wantNothingStored()
}

func TestEachVisitToTheWizardKeepsItsOwnForm(t *testing.T) {
	t.Parallel()
	b := newWizardSite(t).analyst.Browser()
	b.Open(wizardPath)
	b.Fill("#name", "First")
	b.Open("/w/1/sets")
	b.Open(wizardPath)
	if name := b.Value("#name"); name == "First" {
		t.Error("a new task starts with the name of the one before")
	}
	b.Fill("#name", "Second")
	b.Wait(`(history.go(-2), true)`)
	waitValue(b, "#name", "First")
	reload(b)
	waitValue(b, "#name", "First")
}
