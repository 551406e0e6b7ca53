package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestANewPasswordRevokesTheAccountsTokens(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	for name, replace := range map[string]func(*testing.T, *webtest.Client){
		"change": func(_ *testing.T, member *webtest.Client) {
			member.Post("/password", url.Values{"current": {webtest.Password}, "password": {newPassword}})
		},
		"reset link": func(t *testing.T, member *webtest.Client) {
			link := shownLink(t, site, admin.Post(memberPath(member, "reset"), nil))
			site.Stranger().Post(link, url.Values{"password": {newPassword}})
		},
		"recovery": func(t *testing.T, member *webtest.Client) {
			webtest.Check(t, site.DB.RecoverAccount(t.Context(), member.User.ID, must(store.HashPassword(newPassword))))
		},
	} {
		t.Run(name, func(t *testing.T) {
			member := site.As(store.Analyst).For(t)
			own, others := member.API(), site.As(store.Analyst).For(t).API()
			own.Get("/api/v1/tasks").WantStatus(http.StatusOK)
			replace(t, member)
			own.Get("/api/v1/tasks").WantStatus(http.StatusUnauthorized)
			others.Get("/api/v1/tasks").WantStatus(http.StatusOK)
		})
	}
}
