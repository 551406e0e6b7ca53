package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"assay/web/webtest"
)

func TestSetupLinkWorksOnce(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	path, err := site.Server.SetupPath(t.Context())
	webtest.Check(t, err)
	account := url.Values{"name": {"first"}, "password": {webtest.Password}}
	visitor := site.Stranger()

	visitor.Get("/").WantText("main", "one-time link")
	visitor.Post("/setup/guess", account).WantStatus(http.StatusGone)
	refused := visitor.Get(path).Submit("main form", url.Values{"name": {"first"}, "password": {"short"}})
	refused.WantStatus(http.StatusUnprocessableEntity).WantText("#password-problem", "at least 10")
	refused.Submit("main form", url.Values{"password": {webtest.Password}}).WantText("#user-menu", "first", "admin")

	site.Stranger().Post(path, account).WantStatus(http.StatusGone)
	if path, err := site.Server.SetupPath(t.Context()); path != "" || err != nil {
		t.Errorf("after setup the path is %q, %v", path, err)
	}
}

func TestSetupInBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	path, err := site.Server.SetupPath(t.Context())
	webtest.Check(t, err)
	b := site.Stranger().Browser()
	b.Open(path)
	b.Audit("setup")
	b.Fill("#name", "first")
	b.Fill("#password", webtest.Password)
	b.Press("Create account")
	b.Click("[popovertarget=user-menu]")
	b.Audit("user-menu")
	b.Press("Sign out")
	b.WaitText("h1", "Sign in")
	b.Audit("sign-in")
}
