package jobs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/alert"
	"assay/eval/alert/alerttest"
	"assay/store"
	"assay/store/storetest"
)

// alerting returns a scheduled task whose alerts go to a program that takes signed JSON.
func (r *rig) alerting(always bool) (int64, *alerttest.Service) {
	service, settings := alerttest.New(r.T, alert.JSON), notDueSoon()
	hook := eval.Webhook{Name: "team", Kind: alert.JSON, Site: "http://assay.test"}
	settings.Always, settings.Webhooks = always, []int64{must(r.s.SaveWebhook(r.Context(), r.w, hook, service.Access))}
	return r.scheduled(sameAsReference, settings).ID, service
}

// retryAfterRestart waits until a failed alert has been put off, and starts the server again after that time.
func (r *rig) retryAfterRestart() {
	r.until(func() bool {
		return slices.ContainsFunc(must(r.db.Jobs(r.Context())), func(j store.Job) bool {
			return j.Kind == store.AlertJob && j.RunAt.After(time.Now())
		})
	})
	r.s.Close()
	must(r.sql().ExecContext(r.Context(), `UPDATE jobs SET run_at = 1 WHERE kind = 'alert'`))
	r.restart()
}

func (r *rig) wantBell(user store.User, want ...string) {
	r.Helper()
	var got []string
	for _, n := range must(r.w.Notifications(r.Context(), user.ID, 50)) {
		got = append(got, n.Warning.String())
	}
	if !slices.Equal(got, want) {
		r.Errorf("the bell has %q, want %q", got, want)
	}
}

func TestOnlyTroubleIsSentAndShownInTheBell(t *testing.T) {
	r := newRig(t, 4)
	id, service := r.alerting(false)
	user := must(r.w.CreateUser(r.Context(), "analyst", "hash", store.Analyst))
	r.runNow(id, eval.RunPassed, "")
	r.answer(allWrong)
	run := r.runNow(id, eval.RunWorse, "")
	storetest.AwaitJobs(t, r.db, store.AlertJob)
	body := gjson.Parse((<-service.Taken).Body)
	if len(service.Taken) > 0 || body.Get("result").Str != "worse" || body.Get("verdict").Str != run.Verdict.String() ||
		body.Get("link").Str != fmt.Sprint("http://assay.test/w/1/tasks/", run.TaskID) {
		t.Errorf("got %s, and %d more", body, len(service.Taken))
	}
	r.wantBell(user, "Scheduled run: Clearly worse")
}

func TestAnAlertIsDeliveredAcrossARestart(t *testing.T) {
	r := newRig(t, 4)
	id, service := r.alerting(true)
	service.Busy.Store(true)
	r.runNow(id, eval.RunPassed, "")
	refused := <-service.Refused
	service.Busy.Store(false)
	r.retryAfterRestart()
	storetest.AwaitJobs(t, r.db, store.AlertJob)
	if taken := <-service.Taken; taken.Body != refused.Body || taken.Header.Get("Webhook-Id") != refused.Header.Get("Webhook-Id") {
		t.Errorf("%s was tried again as %s", refused.Body, taken.Body)
	}
	if hook := must(r.w.Webhooks(r.Context()))[0]; len(service.Taken) > 0 || hook.Waiting > 0 || !hook.Failure.IsZero() {
		t.Errorf("the alert was sent twice, or the webhook is left as %+v", hook)
	}
}

func TestAnAlertThatKeepsFailingShowsInTheBellAndIsGivenUp(t *testing.T) {
	r := newRig(t, 4)
	id, service := r.alerting(true)
	user := must(r.w.CreateUser(r.Context(), "admin", "hash", store.Admin))
	service.Busy.Store(true)
	r.runNow(id, eval.RunPassed, "")
	for range 7 {
		r.retryAfterRestart()
	}
	storetest.AwaitJobs(t, r.db, store.AlertJob)
	r.wantBell(user, "An alert to “team” has been given up", "An alert to “team” keeps failing")
	if hook := must(r.w.Webhooks(r.Context()))[0]; len(service.Refused) != 8 || !strings.Contains(hook.Failure.String(), `"ok": false`) {
		t.Errorf("after %d attempts, the webhook is %+v", len(service.Refused), hook)
	}
}

func TestCorrectingAWebhookSendsWhatWaitsForIt(t *testing.T) {
	r := newRig(t, 4)
	id, broken := r.alerting(true)
	broken.Busy.Store(true)
	r.runNow(id, eval.RunPassed, "")
	<-broken.Refused
	hook, working := must(r.w.Webhooks(r.Context()))[0], alerttest.New(t, "slack")
	hook.Kind = "slack"
	must(r.s.SaveWebhook(r.Context(), r.w, hook, working.Access))
	if m := <-working.Taken; !strings.Contains(m.Text, "Passed") {
		t.Errorf("got %q", m.Text)
	}
}

func TestTheBaseURLBeginsAnAlertsLink(t *testing.T) {
	r, service := newRig(t, 1), alerttest.New(t, "slack")
	r.s.BaseURL = "https://assay.example.com"
	id := must(r.s.SaveWebhook(r.Context(), r.w, eval.Webhook{Name: "team", Kind: "slack", Site: "http://localhost"}, service.Access))
	must(r.s.TestWebhook(r.Context(), r.w, id))
	if m := <-service.Taken; !strings.HasSuffix(m.Text, "\nhttps://assay.example.com/w/1/schedules") {
		t.Errorf("got %q", m.Text)
	}
}
