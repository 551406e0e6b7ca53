package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

func TestWorkspacesAreCreatedRenamedAndRemembered(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin := site.As(store.Admin)
	form := admin.Get("/w/1/workspaces/new")
	form.Submit("main form", url.Values{"name": {"default"}}).WantText("#name-problem", "already named")
	form.Submit("main form", url.Values{"name": {"Research"}})
	if got := admin.Staying().Get("/").Header.Get("Location"); got != "/w/2/tasks" {
		t.Errorf("the start page is %q", got)
	}
	settings := admin.Get("/w/2/settings")
	settings.Submit("#rename", url.Values{"name": {" "}}).WantText("#name-problem", "Enter a name")
	settings.Submit("#rename", url.Values{"name": {"Lab"}}).WantText("#workspace-menu", "Default Lab")
	admin.Get("/w/1/settings").WantText("[popovertarget=workspace-menu]", "Default")
}

func TestDeletingAWorkspace(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, member := site.As(store.Admin), site.As(store.Analyst)
	saveKeyedModel(t, site, keyedProvider(t))
	token := member.Token()
	invitation := shownLink(t, site, admin.Post("/w/1/invitations", url.Values{"role": {"analyst"}}))
	confirm := url.Values{"confirm": {"Default"}}
	admin.Post("/w/1/delete", confirm).WantStatus(http.StatusConflict).WantText("main", "only workspace")

	admin.Post("/w/1/workspaces/new", url.Values{"name": {"Next"}})
	settings := admin.Get("/w/1/settings").WantText("#delete", "0 tasks", "1 model")
	settings.Submit("#delete", url.Values{"confirm": {"Next"}}).WantStatus(http.StatusUnprocessableEntity)
	settings.Submit("#delete", confirm).WantText("#flash", "has been deleted")

	admin.Get("/w/1/models").WantStatus(http.StatusNotFound)
	member.Get("/").WantText("h1", "No workspace")
	site.Stranger().Get(invitation).WantStatus(http.StatusGone)
	if _, err := site.DB.UseToken(t.Context(), token); err == nil {
		t.Error("the token still works")
	}
	if dump := storetest.Dump(t, site.DB, 1); strings.Contains(dump, "models") {
		t.Errorf("the model and its key are still stored:\n%s", dump)
	}
	admin.Post("/w/2/settings", url.Values{"name": {"Default"}}).WantText("#flash", "now named")
}

func TestDeletingAWorkspaceStopsAndPurgesItsTasks(t *testing.T) {
	t.Parallel()
	site, ctx := webtest.New(t), t.Context()
	admin := site.As(store.Admin)
	kept := must(site.DB.CreateWorkspace(ctx, "Kept", admin.User.ID))
	site.ImportSet(t, kept, "faq", "query\nkept\n")
	before := storetest.Dump(t, site.DB, kept.ID)

	calls := make(chan llmtest.Call, 1)
	saveKeyedModel(t, site, llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		calls <- call
		return llmtest.Response{Hang: true}
	}))
	site.ImportSet(t, site.Workspace, "faq", "query\nlost\n")
	must(site.Workspace.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manuals"}))
	must(site.Jobs.Start(ctx, site.Workspace, store.Submission{Spec: eval.Spec{
		Name: "running", Sets: []string{"faq"}, App: eval.App{Kind: eval.AppPrompt, Model: "small", Prompt: "{{query}}"},
	}}))
	inFlight := <-calls

	admin.Post("/w/1/delete", url.Values{"confirm": {"Default"}})
	<-inFlight.Context.Done()
	site.Jobs.Close()
	webtest.Check(t, site.DB.Purge(ctx, func() []int64 { return nil }))
	if left := storetest.Dump(t, site.DB, 1); left != "" {
		t.Errorf("the workspace left behind:\n%s", left)
	}
	if after := storetest.Dump(t, site.DB, kept.ID); after != before {
		t.Errorf("the other workspace is now:\n%s", after)
	}
}

func TestTokensAreShownOnceAndRevoked(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, owner, other := site.As(store.Admin), site.As(store.Analyst), site.As(store.Analyst)
	created := owner.Get("/w/1/tokens").Submit("#new-token", url.Values{"name": {"nightly"}})
	token, revoke := created.Find("#credential").AttrOr("value", ""), created.Find("tbody form").AttrOr("action", "")
	if used := must(site.DB.UseToken(t.Context(), token)); used.User.ID != owner.User.ID || used.WorkspaceID != 1 {
		t.Errorf("the token is %+v", used)
	}
	if strings.Contains(owner.Get("/w/1/tokens").Body+storetest.Dump(t, site.DB, 1)+site.Log(), token) {
		t.Error("the token can be read again")
	}
	created.Submit("#new-token", url.Values{"name": {"nightly"}}).WantText("#name-problem", "already named")
	wantSignedIn(t, site.Stranger().With("Authorization", "Bearer "+token), false)

	other.Get("/w/1/tokens").WantText("main", "No tokens yet")
	other.Post(revoke, nil).WantStatus(http.StatusNotFound)
	admin.Get("/w/1/tokens").WantText("tbody", "nightly", owner.User.Name).Submit("tbody form", nil)
	if _, err := site.DB.UseToken(t.Context(), token); err == nil {
		t.Error("the token still works")
	}
}
