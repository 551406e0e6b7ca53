package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/store"
	"assay/web/sso"
	"assay/web/webtest"
)

func TestSSOCreatesTheFirstAdmin(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, true)
	client := s.Stranger()
	s.provider.QueueUser(employee("guesser"))
	client.Get("/sign-in/sso?next=/setup/guess").WantStatus(http.StatusGone)
	s.continueAs(client, must(s.Server.SetupPath(t.Context())), employee("founder")).
		WantText("main", "Example ID knows you as founder@example.com").Submit("main form", nil).WantText("h1", "Tasks")
	if role := s.roleOf("founder"); role != store.Admin {
		t.Errorf("the founder is %q", role)
	}
}

func TestSSOLetsInOnlyTheInvited(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin := s.As(store.Admin)
	stranger, page := s.signIn(employee("guest"))
	page.WantStatus(http.StatusForbidden).WantText("main", "guest@example.com has no account here")
	stranger.Post("/sign-in/join", url.Values{"name": {"guest"}, "identity": {"guest@example.com"}}).WantStatus(http.StatusUnprocessableEntity)
	stranger.Post("/sign-in/join", url.Values{"name": {"guest"}, "password": {webtest.Password}}).WantStatus(http.StatusUnprocessableEntity)
	wantSignedOut(t, stranger)

	guest := s.invited(admin, employee("guest"), store.Viewer)
	if role := s.roleOf("guest"); role != store.Viewer {
		t.Errorf("the guest is %q", role)
	}
	s.Stranger().Post("/sign-in", url.Values{"name": {"guest"}, "password": {""}}).WantStatus(http.StatusUnprocessableEntity)

	// A new address is the same person, and the page that they asked for comes after the sign-in.
	moved := employee("guest").with("email", "moved@example.org")
	s.continueAs(s.Stranger(), "/w/1/tokens", moved).WantText("h1", "API tokens").WantText("#user-menu", "guest")
	s.continueAs(s.Stranger(), "/sign-in?next=//example.org", moved).WantText("h1", "Tasks")
	admin.Get("/w/1/people").WantText(".member", "moved@example.org", "Not linked to Example ID")

	// An account that exists joins another workspace, and is not made twice.
	other := must(s.DB.CreateWorkspace(t.Context(), "Other", admin.User.ID))
	code := must(other.Invite(t.Context(), admin.User.ID, store.Analyst, ""))
	s.continueAs(s.Stranger(), "/invitation/"+code, moved).WantText("main", "signed in as guest").Submit("main form", nil)
	guest.Get("/w/2/sets").WantStatus(http.StatusOK)
}

func TestSSONeverJoinsAnAccountByNameOrAddress(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin := s.As(store.Admin)
	s.invited(admin, employee("first"), store.Admin)
	for _, person := range []claims{employee(admin.User.Name), employee("first").with("sub", "another")} {
		client, page := s.signIn(person)
		page.WantStatus(http.StatusForbidden)
		code := must(s.Workspace.Invite(t.Context(), admin.User.ID, store.Viewer, ""))
		page = s.continueAs(client, "/invitation/"+code, person).Submit("main form", nil).WantText("main", "already named")
		wantSignedOut(t, client)
		page.Submit("main form", url.Values{"name": {person.ID()}}).WantText("#user-menu", person.ID()+" · viewer")
	}
}

func TestSSORefusesADisabledAccount(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admin := s.As(store.Admin)
	member := s.invited(admin, employee("member"), store.Analyst)
	api := member.API()
	must(s.Workspace.SetDisabled(t.Context(), admin.User.ID, member.User.ID, true))
	wantSignedOut(t, member)
	api.Get("/api/v1/tasks").WantStatus(http.StatusUnauthorized)
	s.continueAs(member, "/sign-in", employee("member")).WantText("main", "is disabled")
	wantSignedOut(t, member)
	must(s.Workspace.SetDisabled(t.Context(), admin.User.ID, member.User.ID, false))
	s.continueAs(member, "/sign-in", employee("member")).WantText("h1", "Tasks")
}

func TestSSOChecksWhatComesBack(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	person := employee("member")
	s.invited(s.As(store.Admin), person, store.Analyst)
	for key, value := range map[string]any{"nonce": "other", "aud": "other", "azp": "other", "iss": "https://example.org", "exp": 1, "sub": ""} {
		client, page := s.signIn(person.with(key, value))
		if page.Status != http.StatusBadGateway {
			t.Errorf("a token with a wrong %s gave status %d", key, page.Status)
		}
		wantSignedOut(t, client)
	}

	begin := func(client *webtest.Client) *url.URL {
		s.provider.QueueUser(person)
		address := must(url.Parse(client.Staying().Get("/sign-in/sso").Header.Get("Location")))
		if query := address.Query(); query.Get("code_challenge_method") != "S256" || query.Get("nonce") == "" {
			t.Errorf("the provider was asked %s", address)
		}
		return must(url.Parse(s.callback(address.String())))
	}
	client, other := s.Stranger(), s.Stranger()
	firstTab, secondTab, thirdTab, others := begin(client), begin(client), begin(client), begin(other)
	other.Get(firstTab.String()).WantStatus(http.StatusBadRequest)
	// The code of another attempt fails PKCE.
	other.Get(sso.CallbackPath + "?state=" + others.Query().Get("state") + "&code=" + thirdTab.Query().Get("code")).
		WantStatus(http.StatusBadGateway)
	wantSignedOut(t, other)
	client.Get(sso.CallbackPath+"?error=access_denied&state="+thirdTab.Query().Get("state")).WantText("main", "access_denied")
	client.Get(firstTab.String()).WantText("h1", "Tasks")
	client.Get(secondTab.String()).WantText("h1", "Tasks")
	client.Get(firstTab.String()).WantText("h1", "Tasks")
	client.Post("/sign-out", nil)
	client.Get(firstTab.String()).WantStatus(http.StatusBadRequest)
	wantSignedOut(t, client)
}

func TestSSOKeepsAnInvitationWhenItsFailureIsReloaded(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	client, code := s.Stranger(), must(s.Workspace.Invite(t.Context(), s.As(store.Admin).User.ID, store.Viewer, ""))
	address := must(url.Parse(client.Staying().Get("/sign-in/sso?next=/invitation/" + code).Header.Get("Location")))
	cancelled := sso.CallbackPath + "?error=access_denied&state=" + address.Query().Get("state")
	client.Get(cancelled).WantStatus(http.StatusForbidden)
	s.continueAs(client, cancelled, employee("guest")).Submit("main form", nil).WantText("h1", "Tasks")
}

func TestSSOAdmitsOnceFromTwoTabs(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admit(s.As(store.Admin), "domain", "example.com", store.Analyst)
	client, firstTab := s.signIn(employee("new"))
	secondTab := s.continueAs(client, "/w/1/sets", employee("new"))
	firstTab.Submit("main form", nil).WantText("h1", "Tasks")
	secondTab.Submit("main form", nil).WantText("h1", "Sets")
}

func TestSSOWorksOnceTheProviderIsUp(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	s.down.Store(true)
	admin := s.As(store.Admin)
	s.Stranger().Get("/sign-in/sso").WantStatus(http.StatusServiceUnavailable).WantText("main", "could not reach Example ID", "Use a password")
	s.Stranger().Post("/sign-in", url.Values{"name": {admin.User.Name}, "password": {webtest.Password}}).WantText("h1", "Tasks")
	s.down.Store(false)
	s.invited(admin, employee("member"), store.Viewer)
}

// This provider quotes a wrong secret in its error.
func TestSSOKeepsTheClientSecretOutOfTheLog(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false, func(c *sso.Config) { c.ClientSecret = "mistyped-secret" })
	s.As(store.Admin)
	_, page := s.signIn(employee("member"))
	page.WantStatus(http.StatusBadGateway)
	if log := s.Log(); strings.Contains(log+page.Body, "mistyped-secret") || !strings.Contains(log, "invalid_client") {
		t.Errorf("the log is\n%s", log)
	}
}

func TestSSOStartsAtTheBaseURL(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false, func(c *sso.Config) { c.BaseURL = "https://assay.example.com" })
	client := s.Stranger().Staying()
	moved := must(url.Parse(client.Get("/sign-in/sso?next=/password").Header.Get("Location")))
	if moved.Host != "assay.example.com" || moved.Query().Get("next") != "/password" {
		t.Fatalf("the browser was sent to %s", moved)
	}
	if next := client.Get(moved.RequestURI()).Header.Get("Location"); !strings.HasPrefix(next, s.provider.AuthorizationEndpoint()) {
		t.Errorf("behind a proxy that changes the host, the browser was sent to %s", next)
	}
}

func TestSSOIsAbsentUntilItIsSetUp(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	for _, page := range []*webtest.Reply{site.Stranger().Get("/sign-in"), admin.Get("/password"), admin.Get("/w/1/people")} {
		if page.Find(`[href^="/sign-in/sso"], #link, #admit`).Length() > 0 {
			t.Errorf("%s offers single sign-on", page.Path)
		}
	}
	admin.Get("/sign-in/sso").WantStatus(http.StatusNotFound)
}
