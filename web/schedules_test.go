package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/alert/alerttest"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// halfADayOn is a time of day in UTC that does not come during a test.
func halfADayOn() string { return time.Now().UTC().Add(12 * time.Hour).Format("15:04") }

func schedulePath(id int64, rest string) string { return fmt.Sprintf("/w/1/schedules/%d%s", id, rest) }

// settledSchedule returns a schedule's page once it no longer refreshes itself.
func settledSchedule(client *webtest.Client, id int64) (page *webtest.Reply) {
	for range time.Tick(5 * time.Millisecond) {
		if page = client.Get(schedulePath(id, "")).WantStatus(http.StatusOK); page.Find("#schedule[hx-get]").Length() == 0 {
			break
		}
	}
	return page
}

func TestAScheduleFromItsFormToItsAlert(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	admin, service, id := r.As(store.Admin), alerttest.New(t, "feishu"), r.run(r.spec("Refunds <b>"))
	admin.Get("/w/1/webhooks/new").Submit("#webhook-form", url.Values{
		"name": {"Quality"}, "kind": {"feishu"}, "url": {string(service.Access.URL)}, "secret": {alerttest.Key},
	}).WantText("tbody", "Quality", "Not tested")

	form := r.analyst.Get(taskPath(id, "/schedule"))
	if tokens := form.Form("#schedule-form").Get("cap.tokens"); tokens != "3000" {
		t.Errorf("the suggested cap is %q", tokens)
	}
	form = form.Submit("#schedule-form", url.Values{"zone": {"Mars/Olympus"}, "min.same": {"80"}, "webhooks": {"1"}, "at": {halfADayOn()}}).
		WantStatus(http.StatusUnprocessableEntity).WantText("#zone-problem", "time zone").WantText("#min-same-problem", "from 0 to 1")
	form.Submit("#schedule-form", url.Values{"zone": {"UTC"}, "min.same": {"0.8"}}).
		WantText("main", "Every day at", "3,000 tokens", "0.8 on same", "Quality", "No run yet")

	r.refusing.Store(true)
	r.analyst.Post(schedulePath(id, "/run"), nil).WantStatus(http.StatusOK)
	run := settledSchedule(r.analyst, id).WantText("tbody", "Failed").Find("tbody a").AttrOr("href", "")
	if m := <-service.Taken; !strings.Contains(m.Text, "Failed") || !strings.HasSuffix(m.Text, r.URL+run) {
		t.Errorf("the alert reads %q", m.Text)
	}
	r.analyst.Get("/w/1/notifications").WantText("#bell-entries", "Scheduled run: Failed")
	r.analyst.Get("/w/1/tasks").WantText(".page-header", "Schedules")
	r.analyst.Get("/w/1/schedules").WantText("tbody", "Refunds <b>", "Failed")
	r.analyst.Get(taskPath(id, "/losses")).WantText("body", "its schedule")
	if page := r.analyst.Get(run + "/schedule"); page.Path != schedulePath(id, "") {
		t.Errorf("a run's Schedule leads to %s", page.Path)
	}

	r.analyst.Post(schedulePath(id, "/pause"), nil).WantText("#schedule", "Paused")
	r.analyst.Get(taskPath(id, "/schedule/edit")).Submit("#schedule-form", url.Values{"webhooks": nil}).
		WantText("#schedule", "Paused", "Only in the bell", "0.8 on same")
	r.analyst.Post(schedulePath(id, "/delete"), nil).WantText("main", "No schedules yet")
}

func TestAStaleScheduleFormAndAnUnfinishedTaskAreRefused(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	path := taskPath(r.recorded("Refunds"), "/schedule/edit")
	first, second := r.analyst.Get(path), r.analyst.Get(path)
	first.Submit("#schedule-form", url.Values{"at": {halfADayOn()}}).WantStatus(http.StatusOK)
	second.Submit("#schedule-form", url.Values{"every": {"week"}}).WantStatus(http.StatusConflict).WantText("#missed-save", "week")
	r.analyst.Post(taskPath(r.draft(eval.Spec{Name: "Draft"}), "/schedule/edit"), nil).WantStatus(http.StatusConflict)
}

func TestAWebhooksURLIsNeverShownAndSurvivesAnEdit(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	admin, service := site.As(store.Admin), alerttest.New(t, "dingtalk")
	refused := admin.Get("/w/1/webhooks/new").Submit("#webhook-form", url.Values{
		"name": {"Team"}, "kind": {"slack"}, "url": {string(service.Access.URL)}, "secret": {alerttest.Key},
	}).WantStatus(http.StatusUnprocessableEntity).WantText("#secret-problem", "not signed")
	refused.Submit("#webhook-form", url.Values{"kind": {"dingtalk"}, "url": {string(service.Access.URL)}, "secret": {alerttest.Key}})
	form := admin.Get("/w/1/webhooks/1")
	form.Submit("#webhook-form", url.Values{"name": {"Quality"}}).WantText("tbody", "Quality")
	admin.Post("/w/1/webhooks/1/test", nil).WantText("main", "took the test message", "Working")
	service.Busy.Store(true)
	failing := admin.Post("/w/1/webhooks/1/test", nil).WantText("main", "did not reach", "Failing", "310000")

	for place, content := range map[string]string{
		"the refused form": refused.Body, "the form": form.Body, "the list": failing.Body, "the log": site.Log(),
		"the API": admin.API().Get("/api/v1/webhooks").Body, "the database": storetest.Dump(t, site.DB, site.Workspace.ID),
	} {
		if strings.Contains(content, alerttest.Token) || strings.Contains(content, alerttest.Key) {
			t.Errorf("%s shows a secret", place)
		}
	}
	admin.Post("/w/1/webhooks/1/delete", nil).WantText("main", "No webhooks yet")
}

// scheduleATask takes a finished task through the routes of schedules and webhooks.
func (c *contract) scheduleATask(site *webtest.Site, task string) {
	admin, service := *c, alerttest.New(c.t, "json")
	admin.client = site.As(store.Admin).API()
	body := fmt.Sprintf(`{"name": "program", "kind": "json", "url": %q, "secret": %q}`, string(service.Access.URL), alerttest.Key)
	admin.send(201, "POST /webhooks", body)
	admin.send(422, "POST /webhooks", body)
	wantJSON(c.t, admin.send(200, "PUT /webhooks/1", `{"name": "ours", "kind": "json"}`), "name", "ours")
	wantJSON(c.t, admin.send(200, "POST /webhooks/1/test", ""), "failure", "")
	wantJSON(c.t, c.send(200, "GET /webhooks", ""), "items.#.name", `["ours"]`)

	schedule := strings.Replace(task, "tasks", "schedules", 1)
	c.send(404, "GET "+schedule, "")
	wantJSON(c.t, c.send(422, "PUT "+task+"/schedule", `{"every": "day", "at": "06:00"}`), "problems.0.field", "zone")
	const settings = `"every": "day", "at": "06:00", "zone": "Asia/Shanghai", "paused": true, "webhooks": [1], "always": true`
	if saved := c.send(200, "PUT "+task+"/schedule", "{"+settings+"}"); gjson.Get(saved.Body, "settings.cap").Raw == "{}" {
		c.t.Error("a schedule that names no cap has none")
	}
	wantJSON(c.t, c.send(200, "PUT "+task+"/schedule", `{"cap": {}, "min": {"same": 0}, `+settings+"}"), "settings.cap", "{}")
	c.send(200, "POST "+schedule+"/run", "")
	<-service.Taken // the test
	started := gjson.Get((<-service.Taken).Body, "task_id").String()
	wantJSON(c.t, c.send(200, "GET "+schedule, ""), "runs.0.task_id", started, "runs.0.result", "passed")
	c.send(409, "POST "+schedule+"/accept?run=1", "")
	admin.send(204, "DELETE /webhooks/1", "")
	wantJSON(c.t, c.send(200, "GET /schedules", ""), "total", "1", "items.0.settings.webhooks", "")
	c.send(204, "DELETE "+schedule, "")
	c.send(204, "DELETE /tasks/"+started, "")
}

// acceptAFall schedules a task whose model then gets every row wrong, and accepts that run as good.
func (c *contract) acceptAFall(site *webtest.Site) {
	var fallen atomic.Bool
	provider := llmtest.New(c.t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: strconv.FormatBool(!fallen.Load())}
	})
	must(site.Workspace.SaveModel(c.t.Context(), provider.Model("fickle"), new(eval.Secret("key-of-fickle"))))
	file := "question,reference\n"
	for row := range 20 {
		file += fmt.Sprintf("Is %d a number?,true\n", row)
	}
	c.upload(201, object{"name": "truths"}, "truths.csv", file)
	task := apiTask(c.send(201, "POST /tasks", `{"name": "truths", "sets": ["truths"], "app": {"model": "fickle"},
		"scorers": [{"name": "same", "kind": "rule", "rules": [{"op": "equals", "value": "{{reference}}"}]}]}`))
	wantJSON(c.t, c.send(200, "GET "+task+"?wait=50", ""), "headline", "1")

	service := alerttest.New(c.t, "json")
	webhook := site.As(store.Admin).API().JSON(http.MethodPost, "/api/v1/webhooks",
		object{"name": "falls", "kind": "json", "url": string(service.Access.URL), "secret": alerttest.Key})
	c.send(200, "PUT "+task+"/schedule", fmt.Sprintf(
		`{"every": "day", "at": "06:00", "zone": "UTC", "paused": true, "webhooks": [%s]}`, gjson.Get(webhook.Body, "id")))
	schedule := strings.Replace(task, "tasks", "schedules", 1)
	fallen.Store(true)
	c.send(200, "POST "+schedule+"/run", "")
	<-service.Taken
	runs := c.send(200, "GET "+schedule, "")
	wantJSON(c.t, runs, "runs.0.result", "worse", "runs.0.good", "false")
	wantJSON(c.t, c.send(200, "POST "+schedule+"/accept?run="+gjson.Get(runs.Body, "runs.0.id").String(), ""), "runs.0.good", "true")
}

func TestScheduleInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	service, id := alerttest.New(t, "slack"), r.run(r.spec("Refund questions"))
	b := r.As(store.Admin).Browser()
	b.Open("/w/1/settings")
	b.Press("Webhooks")
	b.Press("Add a webhook")
	b.Fill("#name", " ")
	b.Fill("#url", string(service.Access.URL))
	// A refusal must not cost the URL, which the server never sends back.
	b.Press("Save webhook")
	b.WaitFor("#name[aria-invalid]")
	b.Fill("#name", "#quality")
	b.Audit("webhook-form")
	b.Press("Save webhook")
	service.Busy.Store(true)
	b.Press("Test")
	b.WaitText("tbody", "invalid_payload")
	b.Audit("webhooks")
	service.Busy.Store(false)

	b.Open(taskPath(id, ""))
	b.Click("[popovertarget=task-menu]")
	b.Press("Schedule")
	b.Wait(`document.querySelectorAll("#zones option").length > 100`)
	b.WaitGone("#weekday")
	b.Click("[name=every][value=week]")
	b.Choose("#weekday", "friday")
	b.Fill("#zone", "UTC")
	b.Wait(fmt.Sprintf(`document.querySelector("#at").value = %q`, halfADayOn()))
	b.Click("#webhook-1")
	b.Press("Minimums")
	b.Audit("schedule-form")
	b.Press("Save schedule")
	b.WaitText(".page-header", "Every Friday at")

	b.Press("Run now")
	b.WaitText("#run-1", "Passed")
	r.tooLong.Store(true)
	b.Press("Run now")
	b.WaitText("#run-2", "1 of 10 outputs have errors.")
	b.Audit("schedule")
	b.Press("Schedules")
	b.WaitText("tbody", "Failed")
	b.Audit("schedules")
}
