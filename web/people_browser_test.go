package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"assay/store"
	"assay/web/webtest"
)

func TestPeopleInBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	site.Member(site.Workspace, "مراجع الجودة", store.Annotator)
	site.Member(site.Workspace, strings.Repeat("long", 25), store.Analyst)
	b := admin.Browser()

	b.Open("/w/1/people")
	b.Choose("#member-2 select", "Analyst")
	b.Press("Save")
	b.WaitText("#flash", "now analyst")
	b.Fill("#note", "support team")
	b.Press("Create invitation link")
	link := b.Value("#credential")
	b.Click("#member-2 [popovertarget]")
	b.Audit("people")

	b.Open("/w/1/workspaces/new")
	b.Audit("workspace-new")
	b.Fill("#name", "Research")
	b.Press("Create workspace")
	b.WaitText("[popovertarget=workspace-menu]", "Research")
	b.Open("/w/2/people")
	b.Press("Add to workspace")
	b.WaitText("#flash", "now a member")
	b.Open("/w/2/settings")
	b.Click("[popovertarget=workspace-menu]")
	b.Audit("settings")

	b.Open("/w/1/tokens")
	b.Audit("tokens-empty")
	b.Fill("#name", "nightly build")
	b.Press("Create token")
	b.WaitText("tbody", "nightly build")
	b.Wait(`!document.querySelector("tbody time").textContent.includes("UTC")`)
	b.Audit("tokens")
	b.Do(chromedp.Reload())
	b.WaitGone("#credential, .problem:not(:empty)")
	b.Open("/password")
	b.Audit("password")

	b.Click("[popovertarget=user-menu]")
	b.Press("Sign out")
	b.WaitText("h1", "Sign in")
	b.Open(strings.TrimPrefix(link, site.URL))
	b.Audit("invitation")
	b.Fill("#name", "guest")
	b.Fill("#password", webtest.Password)
	b.Press("Create account")
	b.WaitText("[popovertarget=user-menu]", "guest")
}
