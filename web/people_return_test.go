package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

func TestSomeoneDisabledAndRemovedCanReturnUnderTheirName(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, ann := site.As(store.Admin), site.Member(site.Workspace, "ann", store.Analyst)
	other := must(site.DB.CreateWorkspace(t.Context(), "Other", site.As(store.Admin).User.ID))
	outsider := site.Member(other, "outsider", store.Admin)
	admin.Post(memberPath(ann, "disable"), nil)
	admin.Post(memberPath(ann, "remove"), nil)
	addAnn := url.Values{"member": {fmt.Sprint(ann.User.ID)}, "role": {"annotator"}}

	// Neither the holder of an invitation nor another workspace's admin gets her account.
	link := shownLink(t, site, admin.Get("/w/1/people").Submit("#invite", nil))
	site.Stranger().Post(link, url.Values{"name": {"ann"}, "password": {newPassword}}).
		WantText("#name-problem", "ask an admin to add it to the workspace again")
	outsider.Post("/w/2/people", addAnn).WantStatus(http.StatusUnprocessableEntity)

	admin.Get("/w/1/people").WantText("#add-member", "ann (removed earlier)").Submit("#add-member", addAnn).
		WantText("body", "the account is disabled")
	signIn(ann, "ann", webtest.Password).WantStatus(http.StatusUnprocessableEntity)
	admin.Post(memberPath(ann, "enable"), nil)
	signIn(ann, "ann", webtest.Password).WantStatus(http.StatusSeeOther)
	ann.Get("/w/1/tokens").WantText("#user-menu", "ann · annotator")
}

func TestSomeoneWhoseWorkspaceIsGoneIsAddedOnlyByAnAdminOfAll(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	ofAll, ofOne := site.As(store.Admin), site.As(store.Admin)
	must(site.DB.CreateWorkspace(ctx, "Kept", ofAll.User.ID))
	gone := must(site.DB.CreateWorkspace(ctx, "Gone", ofAll.User.ID))
	ann := site.Member(gone, "ann", store.Analyst)
	webtest.Check(t, gone.Delete(ctx, ofAll.User.ID))
	addAnn := url.Values{"member": {fmt.Sprint(ann.User.ID)}, "role": {"analyst"}}
	ofOne.Post("/w/1/people", addAnn).WantStatus(http.StatusUnprocessableEntity)
	ofAll.Post("/w/1/people", addAnn).WantText("body", "ann is now a member")
}
