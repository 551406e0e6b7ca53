package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
)

// rescoring returns the submission that scores a task's outputs again.
func (r *taskRig) rescoring(name string, source int64) store.Submission {
	return store.Submission{SourceID: source, Spec: r.spec(name)}
}

func (r *taskRig) rescore(name string, source int64) int64 {
	return r.rest(must(r.Jobs.Start(r.t.Context(), r.Workspace, r.rescoring(name, source)))).ID
}

func TestRescoreOfOldOutputsIsNotTheNewestPointOfATrend(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	app := must(r.Workspace.SaveApplication(t.Context(), eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "bot"}, nil))
	saved := func(name string) eval.Spec {
		spec := r.spec(name)
		spec.App = eval.App{Name: "helper"}
		return spec
	}
	startedLast := r.draft(saved("March"))
	january := r.run(saved("January"))
	r.run(saved("February"))
	again := r.rescore("January again", january)
	r.analyst.Post(taskPath(january, "/delete"), nil)
	r.analyst.Post(taskPath(startedLast, "/start"), nil)
	r.rest(startedLast)
	r.rescore("January once more", again)

	page := r.analyst.Get(fmt.Sprintf("/w/1/applications/%d/trend", app)).WantText("tbody tr:last-child", "Re-score")
	if got := page.Text("tbody th a"); got != "March February January once more January again" {
		t.Errorf("newest first, the trend reads %q", got)
	}
}

func TestDeletingATaskTellsOfItsRescoreDrafts(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	source := r.run(r.spec("source"))
	draft := must(r.Workspace.SaveDraft(t.Context(), r.rescoring("stricter", source)))
	r.analyst.Get(taskPath(source, "/losses")).WantText("body", "the draft", "stricter")

	list := r.analyst.Post(taskPath(source, "/delete"), nil).WantText(taskRow(draft), "has been deleted", "Copy the draft")
	if list.Find(fmt.Sprintf("#task-%d-start", draft)).Length() != 0 {
		t.Error("the draft still offers to start")
	}
	if body := r.analyst.API().Get(fmt.Sprint("/api/v1/tasks/", draft)).Body; !strings.Contains(body, "has been deleted") {
		t.Errorf("the API gives %s", body)
	}
	wizard := r.analyst.Get(list.Find(taskRow(draft)+" a.button").AttrOr("href", "")).WantStatus(http.StatusOK)
	if !strings.Contains(wizard.WantText("main", "makes its own outputs").Body, "{{reference}}") {
		t.Error("the copy has lost the draft's scorer")
	}
}

func TestBellSaysThatAFileIsOutOfDate(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id := r.during(&r.tooLong, "flawed")
	old := r.analyst.Post(taskPath(id, "/exports?format=csv"), nil)
	r.analyst.Get(bellPath).WantText("#bell-panel", "CSV file is ready")

	r.analyst.Post(taskPath(id, "/retry"), nil)
	r.rest(id)
	bell := r.analyst.Get(bellPath).WantText("#bell-panel", "CSV file is out of date", "Make it again")
	if strings.Contains(bell.Text("#bell-panel"), "ready") {
		t.Error("the bell still calls the file ready")
	}
	if fresh := bell.Submit("[data-export]", nil); fresh.Body == old.Body || strings.Contains(fresh.Body, "context length") {
		t.Errorf("made again, the file reads %s", fresh.Body)
	}
	r.analyst.Get(bellPath).WantText("#bell-panel", "CSV file is ready")
}

func TestRescoreOfADeletedTaskSendsItsErrorsToACopy(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	source := r.during(&r.tooLong, "flawed")
	id := r.rescore("again", source)
	r.analyst.Post(taskPath(source, "/delete"), nil)
	r.analyst.Get(taskPath(id, "")).WantText(".fixes", "Copy the task to make its outputs again")
	r.analyst.Post(taskPath(id, "/retry"), nil).WantText("body", "the original task has been deleted")
}
