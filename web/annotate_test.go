package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
	"assay/web/webtest"
)

func TestALateEditNeverUndoesANewerOne(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	person := task.site.As(store.Annotator)
	for _, step := range []struct{ what, field, value, clock, tick, age, want string }{
		{"the first", "rating", "good", "laptop", "10", "0", "good"},
		{"a newer one", "rating", "bad", "laptop", "12", "0", "bad"},
		{"a slow copy of the first", "rating", "good", "laptop", "10", "0", "bad"},
		{"an older edit of another field", "note", "kept", "laptop", "11", "0", "kept"},
		{"the same value again", "rating", "bad", "laptop", "14", "0", "bad"},
		{"one from between the two", "rating", "good", "laptop", "13", "0", "bad"},
		{"an hour old, from a clock that is ahead", "rating", "good", "phone", "999", "3600000", "bad"},
		{"a new one, from a clock that is behind", "rating", "good", "tablet", "1", "0", "good"},
	} {
		var reply struct{ Value string }
		person.HTMX().Post(task.path+"/rows/0/annotation?variant=1", url.Values{
			"field": {step.field}, "value": {step.value}, "clock": {step.clock}, "tick": {step.tick}, "age": {step.age},
		}).WantStatus(http.StatusOK).Decode(&reply)
		if reply.Value != step.want {
			t.Errorf("after %s, %s is %q, want %q", step.what, step.field, reply.Value, step.want)
		}
	}
	task.wantSaid(t, person, "0/1 rating=good note=kept")
	if saved := must(task.History(t.Context(), 0)); len(saved) != 4 {
		t.Errorf("the history has %d records, want one for each of the 4 changes", len(saved))
	}
}

func TestEditsAtTheSameTimeAllCount(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	people := []*webtest.Client{task.site.As(store.Annotator), task.site.As(store.Annotator), task.site.As(store.Annotator)}
	var saving sync.WaitGroup
	for _, person := range people {
		for field, value := range map[string]string{"rating": "bad", "score.quality": "2", "tags": "a,, b，a", "note": person.User.Name} {
			saving.Go(func() { task.edit(person, 1, 0, field, value) })
		}
	}
	saving.Wait()
	for _, person := range people {
		task.wantSaid(t, person, "1/0 rating=bad score.quality=2 tags=a, b note="+person.User.Name)
	}
}

func TestTheKeptCopyOfAnnotationsFollowsEveryEdit(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, smallResult, nil)
	people, random := []int64{task.site.As(store.Annotator).User.ID, task.site.As(store.Admin).User.ID}, rand.New(rand.NewPCG(7, 8))
	for step := range 150 {
		a := eval.Annotation{UserID: people[random.IntN(2)], Position: random.IntN(3), Variant: random.IntN(2)}
		a.Note = []string{"", "a", "b"}[random.IntN(3)]
		must(task.Annotate(t.Context(), a))
		if step < 20 || random.IntN(3) > 0 {
			continue
		}
		kept, stored := must(task.Annotations(t.Context())), must(task.AnnotationsAt(t.Context(), []int{0, 1, 2}))
		if fmt.Sprint(kept) != fmt.Sprint(stored) {
			t.Fatalf("after %d edits the copy is\n%v\nand the table\n%v", step, kept, stored)
		}
	}
}

func TestBadEditsAreRefusedWithTheReason(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	person := task.site.As(store.Annotator)
	for _, bad := range []struct {
		position, variant  int
		field, value, want string
	}{
		{5, 0, "rating", "good", "no such row"},
		{0, 3, "rating", "good", "no such variant"},
		{3, 0, "rating", "good", "no output to annotate"},
		{0, 0, "rating", "fine", "good or bad"},
		{0, -1, "rating", "good", "only its best variant"},
		{0, 0, "score.quality", "6", "from 1 to 5"},
		{0, 0, "score.quality", "2.5", "in steps of 1"},
		{0, 0, "score.overlap", "NaN", "from 0 to 1"},
		{0, 0, "score.overlap", "half", "not a number"},
		{0, 0, "score.other", "", "no such metric"},
		{0, 0, "note", strings.Repeat("长", eval.MaxNoteLength+1), "at most 10000"},
		{0, 0, "best", "1", "whole row"},
		{0, -1, "best", "3", "or a tie"},
		{3, -1, "best", "0", "lacks one"},
		{0, 0, "queue", "1", "no field"},
	} {
		reply := task.edit(person, bad.position, bad.variant, bad.field, bad.value)
		if reply.Status != http.StatusUnprocessableEntity || !strings.Contains(reply.Body, bad.want) {
			t.Errorf("%s=%.20s: %d %s, want %q", bad.field, bad.value, reply.Status, reply.Body, bad.want)
		}
	}
	someoneElse := url.Values{"field": {"note"}, "value": {"x"}, "user": {fmt.Sprint(person.User.ID + 1)}}
	person.Post(task.path+"/rows/0/annotation?variant=0", someoneElse).WantStatus(http.StatusConflict)
	task.wantSaid(t, person)
}

func TestTheReportCountsAnAnnotationAtOnce(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	person := task.site.As(store.Annotator)
	for _, rating := range []eval.Rating{eval.Good, eval.Bad, ""} {
		must(task.Annotate(t.Context(), eval.Annotation{UserID: person.User.ID, Variant: 1, Rating: rating}))
		results := must(task.site.Workspace.TaskResults(t.Context(), task.Task().ID))
		got := must(report.Summarize(t.Context(), results.Task(), results)).Variants[1].Ratings
		if (got == nil) != (rating == "") || got != nil && (got.Good == 1) != (rating == eval.Good) {
			t.Errorf("after %q the report has %+v", rating, got)
		}
	}
}

func TestHistoryShowsWhoChangedWhat(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	person := task.site.As(store.Annotator)
	for _, edit := range [][2]string{{"rating", "good"}, {"note", "To"}, {"note", "Too long"}, {"note", "Short"}, {"rating", ""}} {
		task.edit(person, 0, 1, edit[0], edit[1])
	}
	task.edit(person, 0, -1, "best", "2")
	history := person.Get(task.path+"/rows/0/history").WantText(".annotation", person.User.Name, "kestrel")
	if got, want := history.Text(".annotation p"), "Best: osprey Rating: taken back Note: Short Note: Too long Rating: good"; got != want {
		t.Errorf("the history reads %q, want %q", got, want)
	}
}

func TestOnlyTheOwnerOrAnAdminWritesGuidelines(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	owner := site.As(store.Analyst)
	site.ImportSet(t, site.Workspace, "plain", "query,output\nOpen on Sunday?,No.\n")
	spec := eval.Spec{Name: "plain", Sets: []string{"plain"}, App: eval.App{Kind: eval.AppRecorded}}
	must(site.Jobs.Start(t.Context(), site.Workspace, store.Submission{Spec: spec, OwnerID: owner.User.ID}))
	const path = "/w/1/tasks/1/guidelines"
	owner.Post(path, url.Values{"guidelines": {"Be *strict*."}}).WantText("#flash", "saved")
	site.As(store.Analyst).Post(path, url.Values{"guidelines": {"Be kind."}}).WantStatus(http.StatusForbidden)
	long := strings.Repeat("x", eval.MaxGuidelinesLength+1)
	owner.Post(path, url.Values{"guidelines": {long}}).WantText(".problem", "at most").WantText("#guidelines", long)
	site.As(store.Annotator).Get("/w/1/tasks/1/rows/0").WantText("#guidelines em", "strict")
}

func TestDeletingATaskRemovesItsAnnotations(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, smallResult, nil)
	person := task.site.As(store.Annotator)
	queue := must(task.CreateQueue(t.Context(), "quality", 2, 1))
	must(task.NextTurn(t.Context(), queue, person.User.ID))
	task.edit(person, 0, 0, "rating", "good")
	webtest.Check(t, task.site.Workspace.DeleteTask(t.Context(), task.Task().ID))
	if _, err := task.Annotate(t.Context(), eval.Annotation{UserID: person.User.ID, Note: "late"}); err == nil {
		t.Error("a deleted task took an annotation")
	}
	webtest.Check(t, task.site.DB.Purge(t.Context(), func() []int64 { return nil }))
	if saved, queues := must(task.History(t.Context(), 0)), must(task.Queues(t.Context())); len(saved)+len(queues) > 0 {
		t.Errorf("%v and %v are left", saved, queues)
	}
}
