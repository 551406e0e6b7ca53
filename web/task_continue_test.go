package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// wordy returns a model whose answers to three of the ten questions are cut short at its token limit of 5.
func (r *taskRig) wordy(t *testing.T) (eval.Model, *llmtest.Server) {
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		reply := llmtest.Response{Text: strings.Replace(call.User, "Question", "Answer", 1)}
		if gjson.GetBytes(call.Body, "max_tokens").Int() == 5 && strings.ContainsAny(call.User, "345") {
			reply.FinishReason = "length"
		}
		return reply
	})
	model := provider.Model("wordy")
	model.MaxTokens = 5
	model.ID = must(r.Workspace.SaveModel(t.Context(), model, nil))
	return model, provider
}

func (r *taskRig) runOn(app eval.App) int64 {
	spec := r.spec("task")
	spec.App = app
	return r.run(spec)
}

// choose presses one of the two buttons of the page of changes, and waits for the task.
func (r *taskRig) choose(page *webtest.Reply, id int64, choice string) eval.Task {
	page.Submit("#continue-form", url.Values{"changes": {choice}}).WantStatus(http.StatusOK)
	return r.rest(id)
}

func (r *taskRig) wantWhole(task eval.Task) {
	r.t.Helper()
	if task.Status != eval.Succeeded || task.Progress.Errors != 0 {
		r.t.Errorf("the task is %s with %+v: %s", task.Status, task.Progress, task.Cause.String())
	}
}

func TestRetryOffersARaisedTokenLimit(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model, provider := r.wordy(t)
	id := r.runOn(eval.App{Model: "wordy"})
	model.Name, model.MaxTokens, model.Concurrency = "renamed", 500, 2
	must(r.Workspace.SaveModel(t.Context(), model, nil))

	page := r.analyst.Post(taskPath(id, "/retry"), nil).WantText("main", "Model “wordy”", "3 of 10 outputs")
	if got := page.Text(".changes tbody th, .changes td"); got != "max_tokens 5 500" {
		t.Errorf("the changes read %q", got)
	}
	if provider.Calls() != 10 {
		t.Errorf("asking took %d calls", provider.Calls()-10)
	}
	if task := r.choose(page, id, "ignore"); task.Progress.Errors != 3 || task.Frozen.Notes != nil {
		t.Errorf("as it started, the task has %+v and the notes %q", task.Progress, task.Frozen.Notes)
	}
	r.wantWhole(r.choose(r.analyst.Post(taskPath(id, "/retry"), nil), id, "take"))
	r.analyst.Get(taskPath(id, "")).WantText("#report", "3 of 10 outputs left", "max_tokens (5 → 500)", "kept from its earlier runs: 7 of 10")
	if provider.Calls() != 16 {
		t.Errorf("two retries of three rows took %d calls", provider.Calls()-10)
	}
}

func TestTaskStoppedByItsFirstErrorsIsPutRightByOneRetry(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model, _ := r.wordy(t)
	r.ImportSet(t, r.Workspace, "long", "query,reference\n"+strings.Repeat("Question 3.,Answer 3.\n", 120))
	spec := r.spec("task")
	spec.Sets, spec.App.Model = []string{"long"}, "wordy"
	id := r.run(spec)
	model.MaxTokens = 500
	must(r.Workspace.SaveModel(t.Context(), model, nil))
	report := r.analyst.Get(taskPath(id, "")).WantText("#task-header .primary", "Retry errors").WantText("#task-menu", "Resume")
	r.wantWhole(r.choose(report.Submit(fmt.Sprintf("#task-%d-retry", id), nil), id, "take"))
}

func TestResumeOffersACorrectedTemperature(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if gjson.GetBytes(call.Body, "temperature").Float() > 1 {
			return llmtest.Response{Status: http.StatusBadRequest, Text: "temperature must be between 0 and 1"}
		}
		return llmtest.Response{Text: "Fine."}
	}).Model("strict")
	model.Temperature = new(1.5)
	model.ID = must(r.Workspace.SaveModel(t.Context(), model, nil))
	id := r.runOn(eval.App{Model: "strict"})
	model.Temperature = new(0.5)
	must(r.Workspace.SaveModel(t.Context(), model, nil))
	page := r.analyst.Get(taskPath(id, "")).Submit("#task-header form:has(.primary)", nil).WantText(".changes", "temperature", "1.5", "0.5")
	r.wantWhole(r.choose(page, id, "take"))
}

func TestAPIAsksWhetherToTakeUpChanges(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model, _ := r.wordy(t)
	id, c := r.runOn(eval.App{Model: "wordy"}), newContract(t, r.Site, r.analyst)
	task := fmt.Sprint("/tasks/", id)
	wantJSON(t, c.send(200, "GET "+task+"/changes", ""), "items", "[]")
	model.MaxTokens = 500
	must(r.Workspace.SaveModel(t.Context(), model, nil))

	wantJSON(t, c.send(200, "GET "+task+"/changes", ""), "items.0.kind", "model", "items.0.left", "3", "items.0.settings.0.after", "500")
	c.send(409, "POST "+task+"/retry", "").WantText("body", "max_tokens (5 → 500)")
	c.send(422, "POST "+task+"/retry", `{"changes": "yes"}`)
	wantJSON(t, c.send(200, "POST "+task+"/retry", `{"changes": "take"}`), "kept.outputs", "7")
	r.wantWhole(r.rest(id))
	wantJSON(t, c.send(200, "GET "+task+"/summary", ""), "old_outputs", "7")
}

func TestRetryFollowsAModelToItsNewServerInOnePress(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		oldKey, newKey eval.Secret
		addedAgain     bool
	}{
		"keyless":     {},
		"new key":     {oldKey: "the-old-key", newKey: "the-new-key"},
		"key removed": {oldKey: "the-old-key"},
		"key added":   {newKey: "the-new-key"},
		"added again": {oldKey: "the-old-key", newKey: "the-new-key", addedAgain: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTaskRig(t)
			model, old := r.wordy(t)
			must(r.Workspace.SaveModel(t.Context(), model, &test.oldKey))
			id := r.runOn(eval.App{Model: "wordy"})
			moved := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
				if got := strings.TrimPrefix(call.Header.Get("Authorization"), "Bearer "); got != string(test.newKey) {
					t.Errorf("the new server got the key %q", got)
				}
				return llmtest.Response{Text: "Fine."}
			})
			if model.BaseURL = moved.URL; test.addedAgain {
				webtest.Check(t, r.Workspace.DeleteModel(t.Context(), model.ID))
				model.ID = 0
			}
			must(r.Workspace.SaveModel(t.Context(), model, &test.newKey))

			page := r.analyst.Post(taskPath(id, "/retry"), nil).WantText(".changes", old.URL, moved.URL)
			if canStay := page.Find("[value=ignore]").Length() == 1; canStay != (test.oldKey == "") || strings.Contains(page.Body, "-new-key") {
				t.Errorf("the page reads %s", page.Text("main"))
			}
			if r.wantWhole(r.choose(page, id, "take")); old.Calls() != 10 || moved.Calls() != 3 {
				t.Errorf("the old server had %d calls, and the new one %d", old.Calls(), moved.Calls())
			}
		})
	}
}

func TestNewKeyAloneStaysOnePressAndIsRecorded(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id := r.during(&r.refusing, "refused")
	must(r.Workspace.SaveModel(t.Context(), must(r.Workspace.Models(t.Context()))[0], new(eval.Secret("a-better-key"))))
	r.analyst.Post(taskPath(id, "/resume"), nil).WantText("#flash", "new key", "“bot”")
	r.wantWhole(r.rest(id))
	r.analyst.Get(taskPath(id, "")).WantText("#report", "10 of 10 outputs left", "Model “bot”: key")
}

func TestRetryTakesUpACorrectedApplication(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if req.URL.Query().Get("q") == "Question 3." {
			fmt.Fprint(w, `{"answer": "", "text": "Fine."}`)
		} else {
			fmt.Fprint(w, `{"answer": "Fine.", "text": "Fine."}`)
		}
	}))
	defer service.Close()
	app := eval.App{Name: "helper", Kind: eval.AppHTTP, HTTP: eval.HTTP{URL: service.URL + "?q={{query}}", Method: "GET", AnswerPath: "answer"}}
	app.ID = must(r.Workspace.SaveApplication(t.Context(), app, nil))
	spec := r.spec("task")
	spec.App = eval.App{Name: "helper"}
	spec.Compare.Variants = []eval.Variant{{Name: "tagged", App: eval.App{HTTP: eval.HTTP{Headers: map[string]string{"X-Tag": "b"}}}}}
	id := r.run(spec)

	app.URL += "&plan={{plan}}"
	must(r.Workspace.SaveApplication(t.Context(), app, nil))
	if page := r.analyst.Post(taskPath(id, "/retry"), nil).WantText("main", "cannot take up", "plan"); page.Find("[value=take]").Length() != 0 {
		t.Error("an application that does not fit the set is offered")
	}

	app.Name, app.URL, app.AnswerPath = "renamed", service.URL+"?q={{query}}&team=private", "text"
	must(r.Workspace.SaveApplication(t.Context(), app, nil))
	page := r.analyst.Post(taskPath(id, "/retry"), nil).WantText("main", "“baseline”", "“tagged”", "answer_path", "1 of 10 outputs")
	task := r.choose(page, id, "take")
	if r.wantWhole(task); task.Frozen.Variants[1].App.Headers["X-Tag"] != "b" || strings.Contains(page.Body+fmt.Sprint(task.Frozen.Notes), "private") {
		t.Errorf("the variant lost its own header, or a URL's query is shown: %+v", task.Frozen)
	}
}

func TestResumeTakesUpAnotherModelAndEditedDocuments(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	ctx, w := t.Context(), r.Workspace
	r.wordy(t)
	base := must(w.SaveKnowledgeBase(ctx, eval.KnowledgeBase{Name: "manual"}))
	must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "a.md", Text: "Each question has its answer."}))
	app := eval.App{Name: "helper", Kind: eval.AppPrompt, Model: "bot", System: "{{passages}}", Knowledge: &eval.Knowledge{Name: "manual"}}
	app.ID = must(w.SaveApplication(ctx, app, nil))
	r.refusing.Store(true)
	id := r.runOn(eval.App{Name: "helper"})

	app.Model, app.Params = "wordy", eval.Params{"max_tokens": 50}
	must(w.SaveApplication(ctx, app, nil))
	must(w.SaveDocument(ctx, base, 0, knowledge.Document{Name: "b.md", Text: "A newer question."}))
	task := r.choose(r.analyst.Post(taskPath(id, "/resume"), nil).WantText(".changes", "knowledge", "bot", "wordy"), id, "take")
	line := must(must(w.Results(ctx, task)).LinesAt(ctx, []int{0}))[0]
	if r.wantWhole(task); len(task.Frozen.Models) != 1 || !strings.Contains(fmt.Sprint(line.Results[0].Output.Passages), "newer") {
		t.Errorf("the task has the models %v, and the passages %q", task.Frozen.Models, line.Results[0].Output.Passages)
	}
}

func TestChangeWithNoWorkLeftIsNotOffered(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	model, _ := r.wordy(t)
	spec := r.spec("task")
	spec.Compare.Variants = []eval.Variant{{Name: "short", App: eval.App{Model: "wordy", Params: eval.Params{"max_tokens": 50}}}}
	r.tooLong.Store(true)
	id := r.run(spec)
	r.tooLong.Store(false)
	model.Model = "another"
	must(r.Workspace.SaveModel(t.Context(), model, nil))
	r.analyst.Post(taskPath(id, "/retry"), nil).WantText("#flash", "Retrying")
	task := r.rest(id)
	if r.wantWhole(task); task.Frozen.Models["wordy"].Model != "wordy" {
		t.Error("the report names a model that made none of its outputs")
	}
}

func TestRetryOfARescoreNeverCallsTheApplication(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	source := r.during(&r.tooLong, "source")
	judge := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if call.Model == "judge" && strings.Contains(call.User, "Answer 5.") {
			return llmtest.Response{Text: "No idea."}
		}
		return llmtest.Response{Text: `{"reason": "Fine.", "score": 1}`}
	}).Model("judge")
	judge.ID = must(r.Workspace.SaveModel(t.Context(), judge, nil))
	sub := store.Submission{SourceID: source, Spec: r.spec("again")}
	sub.Spec.Scorers = []eval.Scorer{{Name: "good", Kind: eval.ScorerJudge, Model: "judge", Prompt: "Is {{output}} good?"}}
	id := r.rest(must(r.Jobs.Start(t.Context(), r.Workspace, sub))).ID
	calls := len(r.arrived)

	judge.Model = "a better judge"
	must(r.Workspace.SaveModel(t.Context(), judge, nil))
	if task := r.choose(r.analyst.Post(taskPath(id, "/retry"), nil).WantText("main", "1 of 10 outputs"), id, "take"); task.Progress.Errors != 1 {
		t.Errorf("after the retry: %+v", task.Progress)
	}
	r.analyst.Post(taskPath(id, "/retry"), nil).WantText("#flash", "never calls", "original task")
	link := r.analyst.Get(taskPath(id, "")).Find("#errors .fixes a")
	if r.rest(id); len(r.arrived) != calls || link.AttrOr("href", "") != taskPath(source, "#errors") {
		t.Errorf("the application had %d more calls, and its error offers %q", len(r.arrived)-calls, link.Text())
	}
}

func TestAPIKeepsAFinishedTasksOutputsOnlyInModeRetry(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	_, provider := r.wordy(t)
	spec := map[string]any{"name": "ci", "sets": r.spec("").Sets, "app": eval.App{Model: "wordy"}}
	for _, step := range []struct {
		mode          string
		status, calls int
	}{{"continue", 201, 10}, {"continue", 201, 20}, {"retry", 200, 23}, {"continue", 201, 33}} {
		reply := r.analyst.API().JSON(http.MethodPost, "/api/v1/tasks?mode="+step.mode, spec).WantStatus(step.status)
		if r.rest(gjson.Get(reply.Body, "id").Int()); provider.Calls() != step.calls {
			t.Errorf("after mode=%s there have been %d calls, want %d", step.mode, provider.Calls(), step.calls)
		}
	}
}
