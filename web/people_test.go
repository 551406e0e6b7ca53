package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

const newPassword = "another long password"

// shownLink returns the path of the one-time link on a page.
func shownLink(t *testing.T, site *webtest.Site, reply *webtest.Reply) string {
	t.Helper()
	path, ok := strings.CutPrefix(reply.Find("#credential").AttrOr("value", ""), site.URL)
	if !ok || reply.Header.Get("Cache-Control") != "no-store" {
		t.Fatalf("no link, or one that may be cached: %s", reply.Text("main"))
	}
	return path
}

func memberPath(member *webtest.Client, action string) string {
	return fmt.Sprintf("/w/1/people/%d/%s", member.User.ID, action)
}

func wantSignedIn(t *testing.T, client *webtest.Client, want bool) {
	t.Helper()
	if got := client.HTMX().Get("/sign-in/check").Status == http.StatusNoContent; got != want {
		t.Errorf("%s is signed in: %v, want %v", client.User.Name, got, want)
	}
}

func signIn(client *webtest.Client, name, password string) *webtest.Reply {
	return client.Staying().Post("/sign-in", url.Values{"name": {name}, "password": {password}})
}

func TestInvitationCreatesOneAccount(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, guest := site.As(store.Admin), site.Stranger()
	link := shownLink(t, site, admin.Get("/w/1/people").Submit("#invite", url.Values{"role": {"annotator"}, "note": {"reviewer"}}))
	admin.Get("/w/1/people").WantText("#invitations", "reviewer", "Annotator")
	admin.Get(link).WantText("main", "member already")
	admin.Post(link, nil)

	taken := guest.Post(link, url.Values{"name": {strings.ToUpper(admin.User.Name)}, "password": {newPassword}})
	taken.WantText("#name-problem", "already named")
	taken.Submit("main form", url.Values{"name": {"guest"}, "password": {newPassword}, "role": {"admin"}})
	guest.Get("/w/1/tokens").WantText("#user-menu", "guest · annotator")
	site.Stranger().Get(link).WantStatus(http.StatusGone)
	if strings.Contains(site.Log(), strings.TrimPrefix(link, "/invitation/")) {
		t.Error("the code is in the log")
	}
}

func TestInvitationEndsWithItsIssuersRights(t *testing.T) {
	t.Parallel()
	for action, form := range map[string]url.Values{"role": {"role": {"analyst"}}, "remove": nil, "disable": nil} {
		site := webtest.New(t)
		admin, leaver := site.As(store.Admin), site.As(store.Admin)
		link := shownLink(t, site, leaver.Post("/w/1/invitations", url.Values{"role": {"admin"}}))
		admin.Post(memberPath(leaver, action), form).WantStatus(http.StatusOK)
		site.Stranger().Get(link).WantStatus(http.StatusGone)
	}
}

func TestRevokedInvitationOpensNothing(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	page := site.As(store.Admin).Post("/w/1/invitations", url.Values{"role": {"analyst"}})
	page.Submit("#invitations form", nil).WantText("#flash", "revoked")
	site.Stranger().Get(shownLink(t, site, page)).WantStatus(http.StatusGone)
}

func TestResetLinkReplacesThePassword(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, member, browser := site.As(store.Admin), site.As(store.Analyst), site.Stranger()
	earlier := shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))
	link := shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))
	browser.Get(earlier).WantStatus(http.StatusGone)
	browser.Get(link).Submit("main form", url.Values{"password": {newPassword}})

	wantSignedIn(t, browser, true)
	wantSignedIn(t, member, false)
	site.Stranger().Get(link).WantStatus(http.StatusGone)
	signIn(site.Stranger(), member.User.Name, webtest.Password).WantStatus(http.StatusUnprocessableEntity)
}

func TestAdminCannotTakeOverAnAccountWithRightsElsewhere(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, member, owner := site.As(store.Admin), site.As(store.Annotator), site.As(store.Analyst)
	early := shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))
	other := must(site.DB.CreateWorkspace(t.Context(), "Other", owner.User.ID))
	invitation := shownLink(t, site, owner.Post("/w/2/invitations", url.Values{"role": {"annotator"}}))
	member.Get(invitation).Submit("main form", nil).WantText("#workspace-menu", "Other")

	site.Stranger().Post(early, url.Values{"password": {newPassword}}).WantStatus(http.StatusGone)
	// Being a lesser member of the other workspace is not enough either.
	webtest.Check(t, other.AddMember(t.Context(), admin.User.ID, store.Analyst))
	for _, action := range []string{"reset", "disable", "enable"} {
		admin.Post(memberPath(member, action), nil).WantStatus(http.StatusConflict)
	}
	wantSignedIn(t, member, true)

	webtest.Check(t, other.SetRole(t.Context(), admin.User.ID, store.Admin))
	shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))
}

func TestDisablingEndsSignInsAtOnce(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, member := site.As(store.Admin), site.As(store.Analyst)
	token := member.Token()
	link := shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))

	admin.Post(memberPath(member, "disable"), nil).WantText("tbody", "Disabled")
	wantSignedIn(t, member, false)
	signIn(member, member.User.Name, webtest.Password).WantStatus(http.StatusUnprocessableEntity)
	site.Stranger().Get(link).WantStatus(http.StatusGone)
	if _, err := site.DB.UseToken(t.Context(), token); err == nil {
		t.Error("the token still works")
	}

	admin.Post(memberPath(member, "enable"), nil)
	wantSignedIn(t, member, false)
	signIn(member, member.User.Name, webtest.Password).WantStatus(http.StatusSeeOther)
}

func TestWorkspaceKeepsAnAdmin(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, second := site.As(store.Admin), site.As(store.Admin)
	admin.Post(memberPath(second, "disable"), nil)
	for _, action := range []string{"role", "remove", "disable"} {
		admin.Post(memberPath(admin, action), url.Values{"role": {"analyst"}}).WantStatus(http.StatusConflict)
	}
	admin.Post(memberPath(second, "role"), url.Values{"role": {"owner"}}).WantStatus(http.StatusUnprocessableEntity)
	admin.Post(memberPath(second, "enable"), nil)
	admin.Post(memberPath(admin, "remove"), nil).WantText("h1", "No workspace")
}

func TestPasswordChangeEndsOtherSignIns(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	member, elsewhere := site.As(store.Annotator), site.Stranger()
	signIn(elsewhere, member.User.Name, webtest.Password)
	page := member.Get("/password")
	page.Submit("main form", url.Values{"current": {"wrong"}, "password": {newPassword}}).WantText("#current-problem", "not your")
	page.Submit("main form", url.Values{"current": {webtest.Password}, "password": {strings.Repeat("长", 25)}}).
		WantText("#password-problem", "too long")
	wantSignedIn(t, elsewhere, true)

	page.Submit("main form", url.Values{"current": {webtest.Password}, "password": {newPassword}}).WantText("#flash", "changed")
	wantSignedIn(t, member, true)
	wantSignedIn(t, elsewhere, false)
	signIn(elsewhere, member.User.Name, newPassword).WantStatus(http.StatusSeeOther)
}
