package web_test

import (
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestRequestLogHoldsNoCredentialsOrLinks(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	code, token := must(site.Workspace.Invite(t.Context(), admin.User.ID, store.Analyst, "")), admin.Token()
	site.Stranger().Get("/invitation/" + code)
	site.Stranger().Get("/invitations/" + code)
	site.Stranger().Post("/sign-in", map[string][]string{"name": {admin.User.Name}, "password": {webtest.Password}})
	admin.Get("/healthz")
	admin.With("Authorization", "Bearer "+token).Get("/api/v1/tasks/7?q=private")

	log := site.Log()
	for _, secret := range []string{code, token, webtest.Password, "private"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds %q", secret)
		}
	}
	for _, want := range []string{
		"level=INFO msg=request method=GET route=/invitation/:invitation_code status=200",
		`route="" status=404`, "level=DEBUG msg=request method=GET route=/healthz", "user=1 workspace=1 task=7",
	} {
		if !strings.Contains(log, want) {
			t.Errorf("the log lacks %q:\n%s", want, log)
		}
	}
}
