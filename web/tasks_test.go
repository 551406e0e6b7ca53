package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/store"
)

func TestTaskListOffersWhatEachStateAllows(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	const files = "Annotate Download Excel Download CSV Download JSONL Summary as HTML Summary as Markdown Summary as JUnit "
	const compare = "Compare with another task Share the report "
	cases := []struct {
		id      int64
		shows   []string
		actions string
	}{
		{r.draft(r.spec("a")), []string{"Draft", "faq", "Rules", "bot"}, "Start Edit Copy Delete"},
		{r.recorded("b"), []string{"Succeeded", "10/10", "80%", "Same", "Recorded outputs"},
			"View report " + files + "Copy Re-score Schedule " + compare + "Delete"},
		{r.during(&r.tooLong, "c"), []string{"Succeeded", "10/10, 1 error", "900 tokens", "cost 0.9000"},
			"View report Retry errors " + files + "Copy Re-score Schedule " + compare + "Delete"},
		{r.during(&r.refusing, "d"), []string{"Failed", "0/10", "key"}, "Resume View report Copy Delete"},
		{r.capped("e"), []string{"Suspended", "cap of 300 tokens"}, "Resume View report " + files + "Copy " + compare + "Delete"},
	}
	running, _ := r.held("f")
	list := r.analyst.Get("/w/1/tasks").WantText(taskRow(running), "Running", "Suspend")
	for _, c := range cases {
		list.WantText(taskRow(c.id), c.shows...)
		if got := list.Text(taskRow(c.id) + " .actions .button"); got != c.actions {
			t.Errorf("a task that shows %q offers %q, want %q", c.shows, got, c.actions)
		}
	}

	list = r.As(store.Annotator).Get("/w/1/tasks").WantText(taskRow(cases[1].id), "Blind review", "Annotate")
	for hidden := range strings.SplitSeq("Draft,0.80,cost,key,Delete,Download,Suspend ,New task,Notifications", ",") {
		if strings.Contains(list.Text("main, #bell"), hidden) {
			t.Errorf("an annotator sees %q", hidden)
		}
	}
}

func TestTaskListFiltersAndPages(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	r.analyst.Get("/w/1/tasks").WantText("main", "No tasks yet", "New task")
	r.recorded("ÉTÉ 100%")
	for i := range 26 {
		r.draft(r.spec(fmt.Sprintf("draft %d", i)))
	}
	for query, want := range map[string]string{
		"page=2": "draft 0 ÉTÉ 100%", "q=%C3%A9t%C3%A9": "ÉTÉ 100%", "q=%25": "ÉTÉ 100%", "q=FAQ&status=succeeded": "ÉTÉ 100%",
		"status=draft&page=2": "draft 0", "q=+draft+25+&status=other": "draft 25", "set=1": "ÉTÉ 100%", "q=absent": "", "page=9": "",
	} {
		if got := r.analyst.Get("/w/1/tasks?" + query).WantStatus(http.StatusOK).Text("tbody th a"); got != want {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	if next := r.analyst.Get("/w/1/tasks?status=draft").Find("[rel=next]").AttrOr("href", ""); next != "/w/1/tasks?page=2&status=draft" {
		t.Errorf("the next page is %q", next)
	}
	r.analyst.Get("/w/1/tasks?q=absent").WantText("main", "No task matches")
}

func TestTaskListRefreshesOnlyWhileATaskChanges(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id, release := r.held("slow")
	refreshes := func(path string) bool { return r.analyst.HTMX().Get(path).Find("[hx-trigger^=every]").Length() == 1 }
	header := taskPath(id, "/header?tab=rows")
	r.analyst.Post(taskPath(id, "/suspend"), nil).WantText(taskRow(id), "Suspending")
	if !refreshes("/w/1/tasks") || !refreshes(header) {
		t.Error("a task that is suspending is not refreshed")
	}
	release()
	r.rest(id)
	if refreshes("/w/1/tasks") || refreshes(header) {
		t.Error("a task at rest is still refreshed")
	}
	r.analyst.Get("/w/1/tasks").WantText(taskRow(id), "Suspended", "1/10")

	r.analyst.Post(taskPath(id, "/delete"), nil)
	if to := r.analyst.HTMX().Get(header).Header.Get("HX-Redirect"); to != "/w/1/tasks" {
		t.Errorf("the page of a deleted task goes to %q", to)
	}
}

func TestTaskListShowsQueuePositions(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	frozen := must(r.Jobs.Runner.Freeze(t.Context(), r.Workspace, store.Submission{Spec: r.spec("a")}))
	r.Jobs.Close()
	first := must(r.Workspace.StartTask(t.Context(), store.Submission{Spec: r.spec("a")}, frozen))
	second := must(r.Workspace.StartTask(t.Context(), store.Submission{Spec: r.spec("b")}, frozen))
	r.analyst.Get("/w/1/tasks").WantText(taskRow(first), "Queued, 1st").WantText(taskRow(second), "Queued, 2nd")
}

// BenchmarkTaskList has 1,000 tasks, each with a 4 KB prompt. All are queued, which is the costliest state to show.
func BenchmarkTaskList(b *testing.B) {
	r := newTaskRig(b)
	spec := r.spec("a")
	spec.App.System = strings.Repeat("Answer politely. ", 240)
	frozen := must(r.Jobs.Runner.Freeze(b.Context(), r.Workspace, store.Submission{Spec: spec}))
	r.Jobs.Close()
	for i := range 1000 {
		spec.Name = fmt.Sprintf("task %d", i)
		must(r.Workspace.StartTask(b.Context(), store.Submission{Spec: spec}, frozen))
	}
	for _, query := range []string{"page=1", "page=40", "q=TASK", "q=faq", "status=queued"} {
		b.Run(query, func(b *testing.B) {
			client := r.analyst.For(b)
			for b.Loop() {
				client.Get("/w/1/tasks?" + query).WantStatus(http.StatusOK)
			}
		})
	}
}
