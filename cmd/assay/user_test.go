package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestUserRecoversAnAdminBesideTheServer(t *testing.T) {
	site := webtest.New(t)
	admin, locked := site.As(store.Admin), site.Member(site.Workspace, "locked out", store.Analyst)
	must(site.Workspace.SetDisabled(t.Context(), admin.User.ID, locked.User.ID, true))
	must(site.DB.CreateWorkspace(t.Context(), "Research", admin.User.ID))
	assay := func(status int, args ...string) string {
		t.Helper()
		var output strings.Builder
		if got := execute(t.Context(), append([]string{"user", "--data", site.DB.Dir()}, args...), &output, &output); got != status {
			t.Fatalf("%v: exit status %d, want %d\n%s", args, got, status, &output)
		}
		return strings.Join(strings.Fields(output.String()), " ")
	}

	if list := assay(0, "list"); !strings.Contains(list, "locked out disabled analyst in Default") {
		t.Errorf("the list is %q", list)
	}
	words := strings.Fields(assay(0, "reset", "Locked Out"))
	assay(0, "admin", "locked out")
	assay(0, "admin", "locked out", "--workspace", "research")
	locked.Get("/w/1/people").Submit("main form", map[string][]string{"name": {"locked out"}, "password": {words[len(words)-1]}}).
		WantText("h1", "People")
	locked.Get("/w/2/people").WantStatus(http.StatusOK)

	must(site.Workspace.SetDisabled(t.Context(), admin.User.ID, locked.User.ID, true))
	words = strings.Fields(assay(0, "sign-in", "locked out", "--base-url", site.URL+"/"))
	site.Stranger().Get(strings.TrimPrefix(words[len(words)-1], site.URL)).Submit("main form", nil).WantText("#user-menu", "locked out")

	assay(exitBadInput, "reset", "nobody")
	assay(exitBadInput, "admin", "locked out", "--workspace", "nowhere")
	mistyped := t.TempDir()
	assay(exitBadInput, "list", "--data", mistyped)
	if len(must(os.ReadDir(mistyped))) > 0 {
		t.Error("a database was created in the wrong directory")
	}
}
