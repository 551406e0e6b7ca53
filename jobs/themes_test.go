package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs/themes"
	"assay/store"
	"assay/store/storetest"
)

// The 48 failures of a failingTask take one call to name their themes, and six to be sorted.
const (
	themeCalls = 7
	allSorted  = "succeeded: Wrong <b>currency</b> 24, Refusal 16, other 8"
)

func (r *rig) failingTask(csv string) int64 {
	sub := r.submission(0, `app: {kind: recorded}
scorers: [{name: correct, kind: rule, rules: [{op: contains, value: "{{reference}}"}]}]`)
	sub.Spec.Sets = []string{r.importText("failures.csv", csv).Name}
	r.answer(llmtest.Themes)
	return r.end(must(r.s.Start(r.Context(), r.w, sub)), eval.Succeeded, 0).ID
}

func (r *rig) themesOf(taskID int64) *themes.Session {
	return must(themes.Open(r.Context(), r.w, taskID, 0, ""))
}

func (r *rig) startThemes(taskID int64, request themes.Request) {
	request.Model = "judge"
	r.ok(r.s.StartThemes(r.Context(), r.themesOf(taskID), request))
}

// endedThemes waits for the search, and says how it stands.
func (r *rig) endedThemes(taskID int64) (themes.Overview, string) {
	storetest.AwaitJobs(r, r.db, store.ThemesJob)
	o := must(r.themesOf(taskID).Overview(r.Context(), themes.Request{}))
	var counts []string
	for _, group := range o.Themes {
		counts = append(counts, fmt.Sprint(group.Value, " ", group.Failed))
	}
	return o, fmt.Sprintf("%s: %s", o.Status, strings.Join(counts, ", "))
}

func (r *rig) wantAllSorted(taskID int64, calls int) {
	r.Helper()
	if o, got := r.endedThemes(taskID); got != allSorted || o.Spent.Calls != int64(calls) {
		r.Errorf("after %d calls, want %d: %s", o.Spent.Calls, calls, got)
	}
	r.wantCalls(0, calls)
}

// startHeldThemes returns once the themes are named, and two calls that sort rows are in flight.
func (r *rig) startHeldThemes(taskID int64) (release func()) {
	arrived, gate := make(chan struct{}, themeCalls), make(chan struct{})
	r.answer(func(call llmtest.Call) llmtest.Response {
		if arrived <- struct{}{}; call.Number > 1 {
			<-gate
		}
		return llmtest.Themes(call)
	})
	r.startThemes(taskID, themes.Request{})
	for range 3 {
		<-arrived
	}
	return func() { close(gate) }
}

func TestThemesSurviveARestartAndPayForNothingTwice(t *testing.T) {
	r := newRig(t, 2)
	id := r.failingTask(llmtest.FailuresCSV(48))
	if o, _ := r.endedThemes(id); o.Cost.Calls != themeCalls {
		t.Errorf("priced at %+v", o.Cost)
	}
	release := r.startHeldThemes(id)
	r.s.Stop()
	release()
	r.restart()
	r.wantAllSorted(id, themeCalls)
	r.startThemes(id, themes.Request{})
	r.wantAllSorted(id, themeCalls)
}

func TestStoppedThemesKeepTheirRepliesAndGoOnFromThem(t *testing.T) {
	r := newRig(t, 2)
	id := r.failingTask(llmtest.FailuresCSV(48))
	release := r.startHeldThemes(id)
	session := r.themesOf(id)
	if err := r.s.StartThemes(r.Context(), session, themes.Request{}); err == nil {
		t.Error("a second search started beside the first")
	}
	r.ok(r.s.StopThemes(r.Context(), session))
	release()
	if o, _ := r.endedThemes(id); o.Status != eval.Suspended || o.Read != 16 || o.Themes[0].Read != 16 || o.Cost.Calls != 4 {
		t.Errorf("the stopped search is %+v", o)
	}
	r.startThemes(id, themes.Request{})
	r.wantAllSorted(id, themeCalls)
}

func TestStoppedThemesDoNotWaitToRetry(t *testing.T) {
	r := newRig(t, 1)
	id, refused := r.failingTask(llmtest.FailuresCSV(48)), make(chan struct{}, themeCalls)
	r.answer(func(llmtest.Call) llmtest.Response {
		refused <- struct{}{}
		return llmtest.Response{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"50"}}}
	})
	r.startThemes(id, themes.Request{})
	<-refused
	r.ok(r.s.StopThemes(r.Context(), r.themesOf(id)))
	if o, _ := r.endedThemes(id); o.Status != eval.Suspended || len(refused) > 0 {
		t.Errorf("after %d more calls, the stopped search is %+v", len(refused), o)
	}
}

func TestThemesStopAtTheirCapAndGrowTheirSample(t *testing.T) {
	r := newRig(t, 1)
	id := r.failingTask(llmtest.FailuresCSV(48))
	limit := eval.Cap{Tokens: 1}
	r.startThemes(id, themes.Request{Cap: limit})
	if o, _ := r.endedThemes(id); o.Status != eval.Suspended || !strings.Contains(o.Cause.String(), "cap") || o.Spent.Calls != 1 {
		t.Errorf("the capped search is %+v", o)
	}
	if err := r.s.StartThemes(r.Context(), r.themesOf(id), themes.Request{Cap: limit}); eval.ProblemsIn(err).For("cap").IsZero() {
		t.Errorf("going on under the same cap gave %v", err)
	}
	r.startThemes(id, themes.Request{Rows: 16})
	if o, _ := r.endedThemes(id); o.Status != eval.Succeeded || o.Read != 16 || o.Pending != 0 {
		t.Errorf("the sample is %+v", o)
	}
	r.startThemes(id, themes.Request{Rows: 48})
	r.wantAllSorted(id, themeCalls)
}

func TestAnUnusableReplyIsAnErrorAndNeverOther(t *testing.T) {
	r := newRig(t, 1)
	id := r.failingTask(llmtest.FailuresCSV(48))
	r.answer(func(call llmtest.Call) llmtest.Response {
		if call.Number > 1 {
			return llmtest.Response{Text: `{"cases": []}`}
		}
		return llmtest.Themes(call)
	})
	r.startThemes(id, themes.Request{})
	o, got := r.endedThemes(id)
	if got != "failed: " || o.Errors != 40 || o.Pending != 8 {
		t.Errorf("%s, with %d errors and %d pending", got, o.Errors, o.Pending)
	}
	r.answer(llmtest.Themes)
	r.startThemes(id, themes.Request{})
	r.wantAllSorted(id, themeCalls+2*5)
}

func TestFailuresWithTheSameTextAreReadOnce(t *testing.T) {
	r := newRig(t, 2)
	id := r.failingTask("query,reference,output\n" + strings.Repeat("Price?,euros,9 dollars\n", 30))
	r.startThemes(id, themes.Request{})
	if o, got := r.endedThemes(id); o.Themes[0].Failed != 30 {
		t.Error(got)
	}
	r.wantCalls(0, 2)
}

func TestDeletingATaskEndsItsThemes(t *testing.T) {
	r := newRig(t, 2)
	id := r.failingTask(llmtest.FailuresCSV(48))
	release := r.startHeldThemes(id)
	r.ok(r.s.Delete(r.Context(), r.w, id))
	release()
	storetest.AwaitJobs(r, r.db, store.ThemesJob)
	r.wantCalls(0, 3)
}
