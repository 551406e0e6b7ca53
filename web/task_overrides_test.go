package web_test

import (
	"fmt"
	"testing"

	"assay/eval"
)

func TestRetrySaysThatTheApplicationOverridesARaisedLimit(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model, provider := r.wordy(t)
	app := eval.App{Name: "terse", Kind: eval.AppPrompt, Model: "wordy", Params: eval.Params{"max_completion_tokens": 5}}
	app.ID = must(r.Workspace.SaveApplication(t.Context(), app, nil))
	id := r.runOn(eval.App{Name: "terse"})
	model.MaxTokens = 500
	must(r.Workspace.SaveModel(t.Context(), model, nil))

	r.analyst.Post(taskPath(id, "/retry"), nil).WantText("main .notice", "sets its own max_tokens", "Open the application “terse”")
	changes := r.analyst.API().Get(fmt.Sprintf("/api/v1/tasks/%d/changes", id))
	wantJSON(t, changes, "items.0.settings.0.overridden_by.0.kind", "app")

	app.Params = nil
	must(r.Workspace.SaveApplication(t.Context(), app, nil))
	page := r.analyst.Post(taskPath(id, "/retry"), nil)
	if warning := page.Text("main .notice"); warning != "" {
		t.Errorf("with the application's limit gone, the page says %q", warning)
	}
	r.wantWhole(r.choose(page, id, "take"))
	if provider.Calls() != 13 {
		t.Errorf("a retry of three rows took %d calls", provider.Calls()-10)
	}
}
