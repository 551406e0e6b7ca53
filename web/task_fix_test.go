package web_test

import (
	"fmt"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestErrorsLinkToWhatNeedsFixing(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	ctx, admin := t.Context(), r.As(store.Admin)
	model, _ := r.wordy(t)
	app := must(r.Workspace.SaveApplication(ctx, eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "wordy"}, nil))
	spec := r.spec("task")
	spec.App = eval.App{Name: "helper"}
	// The model "bot" only echoes, so it is no judge.
	spec.Scorers = append(spec.Scorers, eval.Scorer{Name: "good", Kind: eval.ScorerJudge, Model: "bot", Prompt: "Is {{output}} good?"})
	id := r.run(spec)
	refused := r.during(&r.refusing, "refused")

	wantLink := func(person *webtest.Client, path, within, label, want string) {
		t.Helper()
		link := person.Get(path).Find(fmt.Sprintf("%s .fixes a:contains('%s')", within, label))
		if link.Length() == 0 {
			t.Errorf("%s has no link %q in %s", path, label, within)
		} else if got := person.Get(link.AttrOr("href", "")).Path; got != want {
			t.Errorf("%q leads to %s, want %s", label, got, want)
		}
	}
	const appError, judgeError = "#errors tr:contains('max_tokens')", "#errors tr:contains('Scorer good')"
	report := taskPath(id, "")
	wantLink(admin, report, appError, "model “wordy”", fmt.Sprint("/w/1/models/", model.ID))
	wantLink(r.analyst, report, appError, "model “wordy”", "/w/1/models")
	wantLink(r.analyst, report, appError, "application “helper”", fmt.Sprintf("/w/1/applications/%d/edit", app))
	wantLink(admin, report, judgeError, "model “bot”", "/w/1/models/1")
	wantLink(admin, report, judgeError, "Re-score", fmt.Sprint("/w/1/tasks/new?rescore=", id))
	wantLink(admin, taskPath(refused, ""), "#task-header", "model “bot”", "/w/1/models/1")
	wantLink(admin, taskPath(id, "/rows"), "main", "model “wordy”", fmt.Sprint("/w/1/models/", model.ID))
	wantLink(admin, taskPath(id, "/rows/0"), "main", "model “bot”", "/w/1/models/1")
	if r.As(store.Annotator).Get(taskPath(id, "/rows")).Find(".fixes").Length() != 0 {
		t.Error("an annotator is shown the task's models")
	}

	webtest.Check(t, r.Workspace.DeleteModel(ctx, model.ID))
	wantLink(admin, report, appError, "model “wordy”", "/w/1/models/new")
	model.ID = 0
	wantLink(admin, report, appError, "model “wordy”", fmt.Sprint("/w/1/models/", must(r.Workspace.SaveModel(ctx, model, nil))))
}
