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

func TestSSOLinksAndUnlinksOnPurpose(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin, other, person := s.As(store.Admin), s.As(store.Analyst), employee("person")
	admin.Post("/password/link", url.Values{"confirm": {"wrong"}}).WantText("#link", "not your current password")
	s.link(admin, person).WantText("#flash", "person@example.com now signs in")
	elsewhere, page := s.signIn(person)
	page.WantText("#user-menu", admin.User.Name)
	s.link(other, person).WantStatus(http.StatusConflict).WantText("main", "can be linked to only one")

	admin.Post("/password/unlink", url.Values{"confirm": {"wrong"}}).WantStatus(http.StatusUnprocessableEntity)
	admin.Post("/password/unlink", url.Values{"confirm": {webtest.Password}}).WantText("#flash", "Only your password")
	wantSignedOut(t, elsewhere)
	_, page = s.signIn(person)
	page.WantStatus(http.StatusForbidden)

	// Without a password, the link is the only way in, and stays.
	only := s.invited(admin, person, store.Viewer)
	only.Get("/password").WantText("main", "has no password")
	only.Post("/password/unlink", nil).WantStatus(http.StatusUnprocessableEntity)
	only.Post("/password", url.Values{"password": {webtest.Password}}).WantStatus(http.StatusUnprocessableEntity)
}

func TestSSOLinksNothingAfterAChangeOfPerson(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	first, second := s.As(store.Analyst), s.As(store.Admin)
	leaving := first.Post("/password/link", url.Values{"confirm": {webtest.Password}})
	first.Post("/sign-in", url.Values{"name": {second.User.Name}, "password": {webtest.Password}})
	s.provider.QueueUser(employee("person"))
	first.Get(s.callback(strings.TrimPrefix(leaving.Header.Get("Refresh"), "0; url="))).WantText("main", "nothing was linked")
	_, page := s.signIn(employee("person"))
	page.WantStatus(http.StatusForbidden)
}

func TestSSOResetLeavesOneWayIn(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin, member := s.As(store.Admin), s.As(store.Analyst)
	s.link(admin, employee("taken"))
	s.link(member, employee("old"))
	reset := func() string {
		page := admin.Post(fmt.Sprintf("/w/1/people/%d/reset", member.User.ID), nil)
		return strings.TrimPrefix(page.Find("#credential").AttrOr("value", ""), s.URL)
	}
	path := reset()
	s.continueAs(s.Stranger(), path, employee("taken")).Submit("main form", nil).WantStatus(http.StatusConflict)
	s.continueAs(s.Stranger(), path, employee("new")).Submit("main form", nil).WantText("#user-menu", member.User.Name)
	wantSignedOut(t, member)
	member.Post("/sign-in", url.Values{"name": {member.User.Name}, "password": {webtest.Password}}).WantStatus(http.StatusUnprocessableEntity)
	s.continueAs(member, "/sign-in", employee("old")).WantStatus(http.StatusForbidden)

	s.Stranger().Get(reset()).Submit("main form", url.Values{"password": {webtest.Password}}).WantText("h1", "Tasks")
	s.continueAs(member, "/sign-in", employee("new")).WantStatus(http.StatusForbidden)
}

func TestSSOWithPasswordsOff(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, true)
	admin, member := s.As(store.Admin), s.As(store.Analyst)
	invitation := "/invitation/" + must(s.Workspace.Invite(t.Context(), admin.User.ID, store.Viewer, ""))
	_, code, err := s.Workspace.IssueReset(t.Context(), admin.User.ID, member.User.ID)
	webtest.Check(t, err)
	name, password := admin.User.Name, webtest.Password
	form := url.Values{"name": {name}, "account": {name}, "password": {password}, "current": {password}, "confirm": {password}}
	for _, path := range []string{"/sign-in", invitation, "/reset/" + code} {
		if s.Stranger().Get(path).WantStatus(http.StatusOK).Find("[type=password]").Length() > 0 {
			t.Errorf("%s asks for a password", path)
		}
		s.Stranger().Post(path, form).WantStatus(http.StatusForbidden).WantText("main", "Passwords are turned off")
	}
	s.continueAs(s.Stranger(), "/sign-in", employee("person")).WantText("main", "reset your sign-in")
	s.continueAs(s.Stranger(), invitation, employee("person")).WantText("main", "reset its sign-in")
	// Someone who is still signed in can link their account, and then not unlink it.
	s.link(admin, employee("person")).WantText("#flash", "now signs in")
	for _, path := range []string{"/sign-in/renew", "/password", "/password/unlink"} {
		admin.Post(path, form).WantStatus(http.StatusForbidden)
	}

	s.down.Store(true)
	link, locked := "/sign-in/once/"+must(s.DB.IssueSignInLink(t.Context(), admin.User.ID)), s.Stranger()
	locked.Get(link).Submit("main form", nil).WantText("#user-menu", name)
	s.Stranger().Post(link, nil).WantStatus(http.StatusGone)
	link = "/sign-in/once/" + must(s.DB.IssueSignInLink(t.Context(), member.User.ID))
	for _, disabled := range []bool{true, false} {
		must(s.Workspace.SetDisabled(t.Context(), admin.User.ID, member.User.ID, disabled))
		s.Stranger().Post(link, nil).WantStatus(http.StatusGone)
	}
}

func TestSSORenewsOnlyThePersonWhosePageWaits(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin := s.As(store.Admin)
	member := s.invited(admin, employee("member"), store.Analyst)
	s.link(admin, employee("other"))
	renewal := member.Get("/w/1/tasks").Find("#sign-in-dialog a").AttrOr("href", "")
	member.Post("/sign-out", nil)
	s.provider.QueueUser(employee("other"))
	member.Get(renewal).WantStatus(http.StatusForbidden).WantText("main", "still has what you typed")
	wantSignedOut(t, member)
}
