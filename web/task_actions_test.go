package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

// raceToAct has two people post at once, and wants one to succeed and the other to be told calmly.
func (r *taskRig) raceToAct(path, done string) {
	r.t.Helper()
	var replies [2]*webtest.Reply
	var both sync.WaitGroup
	for i, person := range []*webtest.Client{r.analyst, r.As(store.Admin)} {
		both.Go(func() { replies[i] = person.Post(path, nil) })
	}
	both.Wait()
	won, lost := "", ""
	for _, reply := range replies {
		won += reply.WantStatus(http.StatusOK).Text("#flash .tone-good")
		lost += reply.Text("#flash .tone-info")
	}
	if won != done || !strings.HasPrefix(lost, "Nothing was changed") {
		r.t.Errorf("%s: one person read %q, the other %q", path, won, lost)
	}
}

func TestTaskActionsHappenOnceForTwoPeople(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	flawed, id := r.during(&r.tooLong, "flawed"), r.draft(r.spec("shared"))
	_, release := r.held("blocker")
	r.raceToAct(taskPath(id, "/start"), "Started “shared”.")
	r.raceToAct(taskPath(id, "/suspend"), "Suspended “shared”.")
	r.raceToAct(taskPath(id, "/resume"), "Resumed “shared”.")
	r.raceToAct(taskPath(flawed, "/retry"), "Retrying the errors of “flawed”.")
	release()
	for _, id := range []int64{id, flawed} {
		if task := r.rest(id); task.Status != eval.Succeeded || task.Progress.Errors != 0 || task.Usage.Tokens() != 1000 {
			t.Errorf("%s is %s with %+v and %+v", task.Name, task.Status, task.Progress, task.Usage)
		}
	}
}

func TestTaskActionsGoBackToTheirPage(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id := r.recorded("done")
	for _, c := range [][3]string{
		{"/suspend", "/w/1/tasks?q=do&page=1", "/w/1/tasks?q=do&page=1"},
		{"/suspend", taskPath(id, "/rows"), taskPath(id, "/rows")},
		{"/suspend", "/password", "/w/1/tasks"},
		{"/delete", taskPath(id, "/rows"), "/w/1/tasks"},
	} {
		if to := r.analyst.Staying().With("Referer", r.URL+c[1]).Post(taskPath(id, c[0]), nil).Header.Get("Location"); to != c[2] {
			t.Errorf("%s from %s goes to %q", c[0], c[1], to)
		}
	}
}

func TestDraftWithProblemsLeadsToTheWizard(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	spec := r.spec("unsound")
	spec.App.Prompt = "{{absent}}"
	id := r.draft(spec)
	reply := r.analyst.Post(taskPath(id, "/start"), nil).WantText("main", "cannot start yet", "absent")
	if !strings.HasPrefix(reply.Path, taskPath(id, "/edit")) || r.rest(id).Status != eval.Draft {
		t.Errorf("starting led to %s", reply.Path)
	}
}

func TestTaskAtItsCapAsksForANewOne(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id := r.capped("thrifty")
	page := r.analyst.Post(taskPath(id, "/resume"), nil).WantText("main", "cap of 300 tokens", "Used so far")
	for tokens, problem := range map[string]string{
		"300": "Raise or remove", "0": "above 0", "-1": "negative", "1.5": "not a whole number",
	} {
		refused := page.Submit("#continue-form", url.Values{"tokens": {tokens}}).WantStatus(http.StatusUnprocessableEntity)
		if refused.WantText("#tokens-problem", problem).Form("#continue-form").Get("tokens") != tokens {
			t.Errorf("the form lost %q", tokens)
		}
	}
	page.Submit("#continue-form", url.Values{"tokens": {""}, "cost": {"5"}}).WantText("#flash", "Resumed")
	if task := r.rest(id); task.Status != eval.Succeeded || task.Spec.Cap != (eval.Cap{Cost: 5}) {
		t.Errorf("the task is %s with the cap %+v", task.Status, task.Spec.Cap)
	}

	spec := r.spec("capped at its last row")
	spec.Cap.Tokens = 900
	r.tooLong.Store(true)
	id = r.run(spec)
	r.tooLong.Store(false)
	r.analyst.Post(taskPath(id, "/retry"), nil).Submit("#continue-form", url.Values{"tokens": {"2000"}}).WantText("#flash", "Retrying")
	if task := r.rest(id); task.Progress != (eval.Progress{Total: 10, Done: 10}) {
		t.Errorf("after the retry: %+v", task.Progress)
	}
}

func TestDeletingATaskNamesWhatIsLost(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id := r.run(r.spec("costly"))
	r.analyst.Post(taskPath(id, "/exports?format=csv"), nil)
	r.analyst.Get(taskPath(id, "/losses")).WantText("body", "10 outputs", "10 calls and 1,000 tokens", "cost 1.00", "1 export")
	r.analyst.Get(taskPath(r.draft(r.spec("draft")), "/losses")).WantText("body", "draft's settings")

	list := r.analyst.Post(taskPath(id, "/delete"), nil).WantText("#flash", "Deleted “costly”")
	if list.Find(taskRow(id)+", .bell-count").Length() != 0 {
		t.Error("the task or its notification is still there")
	}
	r.analyst.Post(taskPath(id, "/delete"), nil).WantStatus(http.StatusNotFound).WantText("main", "may have been deleted")
	for _, action := range []string{"/delete", "/suspend", "/resume"} {
		stalePage := r.analyst.With("Referer", r.URL+taskPath(id, ""))
		stalePage.Post(taskPath(id, action), nil).WantStatus(http.StatusOK).WantText("#flash", "already been deleted")
	}
}
