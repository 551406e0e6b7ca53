package web_test

import (
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestSSOInTheBrowserLosesNoInput(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	admit(s.As(store.Admin), "domain", "example.com", store.Analyst)
	b := s.Stranger().Browser()
	b.Open("/w/1/tokens")
	b.Audit("sso-sign-in")
	s.provider.QueueUser(employee("outsider").with("email", "outsider@example.org"))
	b.Press("Continue with Example ID")
	b.WaitText("main", "has no account here")
	b.Audit("sso-refused")
	s.provider.QueueUser(employee("member"))
	b.Press("Sign in as someone else")
	b.WaitText("main", "member@example.com")
	b.Audit("sso-new-account")
	b.Press("Create account")
	b.WaitText("h1", "API tokens")

	b.Fill("#name", "typed before")
	webtest.Eval[int](b, `fetch("/sign-out", {method: "POST"}).then((r) => r.status)`)
	b.Press("Create token")
	b.WaitText("dialog", "in a new tab")
	b.Audit("sso-sign-in-again")
	s.provider.QueueUser(employee("member"))
	b.Press("Continue with Example ID")
	b.WaitText("tbody", "typed before")
}

func TestSSOInTheBrowserLinksAnAccount(t *testing.T) {
	t.Parallel()
	s := newSSOSite(t, false)
	b := s.As(store.Admin).Browser()
	b.Open("/password")
	b.Audit("sso-link")
	b.Fill("#confirm", webtest.Password)
	s.provider.QueueUser(employee("person"))
	b.Press("Link account")
	b.WaitText("#flash", "now signs in")
	b.Audit("sso-linked")

	b.Open("/w/1/people")
	b.Fill("#value", "example.com")
	b.Press("Admit")
	b.WaitText("#admissions", "example.com")
	b.Audit("sso-people")

	b.Open("/password")
	b.Fill("#confirm", webtest.Password)
	b.Press("Unlink")
	b.WaitText("#flash", "Only your password")
}
