package jobs_test

import (
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/jobs/writing"
	"assay/store/storetest"
)

// newWritingRig has the knowledge base "lockers", of three documents.
func newWritingRig(t *testing.T, concurrency int) *rig {
	r := newRig(t, concurrency)
	r.answer(llmtest.WriteQuestion)
	id := must(r.w.SaveKnowledgeBase(r.Context(), eval.KnowledgeBase{Name: "lockers"}))
	for i, name := range []string{"north.md", "south.md", "west.md"} {
		must(r.w.SaveDocument(r.Context(), id, 0, knowledge.Document{Name: name, Text: llmtest.Lockers(100*i, 20)}))
	}
	return r
}

func (r *rig) startWriting(count int, limit eval.Cap) int64 {
	base := must(r.w.KnowledgeBases(r.Context()))[0]
	prepared := must(writing.Prepare(r.Context(), r.w, base, eval.WritingRequest{Model: "bot", Count: count, Cap: limit}, nil))
	return must(r.s.StartWriting(r.Context(), r.w, prepared))
}

// endWriting waits for a writing, and checks its status, and that its set has a row for each question.
func (r *rig) endWriting(id int64, status eval.Status, written int) eval.Writing {
	r.Helper()
	got := storetest.AwaitWriting(r, r.db, id)
	if got.Status != status || got.Written != written || len(r.writtenRows(got)) != written {
		r.Fatalf("the writing is %s (%s) with %d questions and %d rows; want %s with %d",
			got.Status, got.Cause.String(), got.Written, len(r.writtenRows(got)), status, written)
	}
	return got
}

// writtenRows returns the cells of a writing's set, by question.
func (r *rig) writtenRows(w eval.Writing) map[string][]string {
	rows := map[string][]string{}
	if w.SetID != 0 {
		for row, err := range must(r.w.OpenSet(r.Context(), must(r.w.Set(r.Context(), w.SetID)))).All(r.Context()) {
			rows[must(row, err).Query()] = row.Cells
		}
	}
	return rows
}

func TestWritingMakesASetOfEveryKindAtItsEstimatedCalls(t *testing.T) {
	r := newWritingRig(t, 4)
	done := r.endWriting(r.startWriting(10, eval.Cap{}), eval.Succeeded, 10)
	kinds, sources := map[string]int{}, map[string]bool{}
	for _, cells := range r.writtenRows(done) {
		source, quote, kind, answerable, model := cells[2], cells[3], cells[4], cells[5], cells[6]
		kinds[kind]++
		sources[source] = true
		if none := kind == "unanswerable"; none != (answerable == "false") || none != (source == "") || none != (quote == "") || model != "bot" {
			t.Errorf("a row is %q", cells)
		}
	}
	if want := map[string]int{"fact": 5, "hurried": 2, "two_passages": 2, "unanswerable": 1}; !maps.Equal(kinds, want) {
		t.Errorf("the kinds are %v", kinds)
	}
	if !sources["north.md"] || !sources["south.md"] || !sources["west.md"] {
		t.Errorf("the sources are %v", sources)
	}
	estimate := writing.Estimate(done, must(r.w.KnowledgeBase(r.Context(), done.BaseID)))
	if r.wantCalls(estimate.Calls, 0); int(done.Usage.Calls) != estimate.Calls {
		t.Errorf("%d calls were recorded, of %d", done.Usage.Calls, estimate.Calls)
	}
	if again := r.endWriting(r.startWriting(10, eval.Cap{}), eval.Succeeded, 10); again.SetID == done.SetID {
		t.Error("a second writing took the set of the first")
	}
}

func TestUnanswerableQuestionIsCheckedAgainstTheWholeBase(t *testing.T) {
	r := newWritingRig(t, 1)
	base := must(r.w.KnowledgeBases(r.Context()))[0]
	must(r.w.SaveDocument(r.Context(), base.ID, 0, knowledge.Document{Name: "paint.md", Text: "Ada painted each in one colour."}))
	r.answer(func(call llmtest.Call) llmtest.Response {
		if strings.Contains(call.User, "Ada painted") && strings.Contains(call.System, `"answered"`) {
			return llmtest.Response{Text: `{"reason": "Ada did.", "answered": "yes"}`}
		}
		return llmtest.WriteQuestion(call)
	})
	done := r.endWriting(r.startWriting(3, eval.Cap{}), eval.Succeeded, 3)
	for query := range r.writtenRows(done) {
		if strings.Contains(query, "painted") || done.Rejected != 2 {
			t.Errorf("the set has %q, after %d rejections", query, done.Rejected)
		}
	}
}

func TestWritingStopsAtItsCapAndGoesOnWithoutPayingTwice(t *testing.T) {
	r := newWritingRig(t, 1)
	r.answer(func(call llmtest.Call) llmtest.Response {
		response := llmtest.WriteQuestion(call)
		response.InputTokens, response.OutputTokens = 90, 10
		return response
	})
	// The third call writes an unanswerable question, and the cap comes before its check.
	id := r.startWriting(10, eval.Cap{Tokens: 300})
	capped := r.endWriting(id, eval.Suspended, 2)
	if r.wantCalls(3, 0); !strings.Contains(capped.Cause.String(), "cap") {
		t.Errorf("the cause is %q", capped.Cause.String())
	}
	r.ok(r.s.ResumeWriting(r.Context(), r.w, capped, capped.Cap))
	r.endWriting(id, eval.Suspended, 2)
	if r.startWriting(10, eval.Cap{}) != id {
		t.Error("the same request started afresh")
	}
	r.endWriting(id, eval.Succeeded, 10)
	r.wantCalls(11, 0)
}

func TestACapChangedWhileAWritingRunsIsTakenUp(t *testing.T) {
	for name, c := range map[string]struct {
		from, to eval.Cap
		status   eval.Status
		written  int
	}{
		"removed": {eval.Cap{Tokens: 1}, eval.Cap{}, eval.Succeeded, 10},
		"added":   {eval.Cap{}, eval.Cap{Tokens: 1}, eval.Suspended, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newWritingRig(t, 1)
			arrived, gate := make(chan struct{}, 100), make(chan struct{})
			r.answer(func(call llmtest.Call) llmtest.Response {
				arrived <- struct{}{}
				<-gate
				return llmtest.WriteQuestion(call)
			})
			id := r.startWriting(10, c.from)
			<-arrived
			r.ok(r.s.ResumeWriting(r.Context(), r.w, must(r.w.Writing(r.Context(), id)), c.to))
			close(gate)
			r.endWriting(id, c.status, c.written)
		})
	}
}

func TestStoppedWritingKeepsItsCallsInFlightAndStartsNoMore(t *testing.T) {
	r := newWritingRig(t, 2)
	arrived, gate := make(chan struct{}, 100), make(chan struct{})
	r.answer(func(call llmtest.Call) llmtest.Response {
		arrived <- struct{}{}
		<-gate
		return llmtest.WriteQuestion(call)
	})
	id := r.startWriting(10, eval.Cap{})
	<-arrived
	<-arrived
	r.ok(r.s.StopWriting(r.Context(), r.w, id))
	if !must(r.w.Writing(r.Context(), id)).Stopping {
		t.Error("it does not say that calls are in flight")
	}
	close(gate)
	stopped := r.endWriting(id, eval.Suspended, 2)
	r.wantCalls(2, 0)
	r.ok(r.s.ResumeWriting(r.Context(), r.w, stopped, eval.Cap{}))
	r.endWriting(id, eval.Succeeded, 10)
	r.wantCalls(11, 0)
}

func TestStopEndsAWritingThatWaitsToRetry(t *testing.T) {
	r := newWritingRig(t, 1)
	arrived := make(chan struct{}, 100)
	r.answer(func(llmtest.Call) llmtest.Response {
		arrived <- struct{}{}
		return llmtest.Response{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"50"}}}
	})
	id := r.startWriting(1, eval.Cap{})
	<-arrived
	r.ok(r.s.StopWriting(r.Context(), r.w, id))
	if stopped := r.endWriting(id, eval.Suspended, 0); stopped.Rejected != 0 {
		t.Error("the stop counted against a question")
	}
	r.wantCalls(1, 0)
}

func TestWritingStopsPayingAModelThatCannotDoIt(t *testing.T) {
	r := newWritingRig(t, 1)
	r.answer(honest)
	r.endWriting(r.startWriting(100, eval.Cap{}), eval.Failed, 0)
	r.wantCalls(10, 0)
	spent := r.endWriting(r.startWriting(1, eval.Cap{}), eval.Failed, 0)
	if r.s.ResumeWriting(r.Context(), r.w, spent, eval.Cap{}) == nil || r.startWriting(1, eval.Cap{}) == spent.ID {
		t.Error("a writing with no tries left went on")
	}
}

func TestRefusedKeyFailsAWritingUntilItIsPutRight(t *testing.T) {
	r := newWritingRig(t, 1)
	var right atomic.Bool
	r.answer(func(call llmtest.Call) llmtest.Response {
		if !right.Load() {
			return llmtest.Response{Status: http.StatusUnauthorized, Text: "Wrong key."}
		}
		return llmtest.WriteQuestion(call)
	})
	id := r.startWriting(4, eval.Cap{})
	failed := r.endWriting(id, eval.Failed, 0)
	right.Store(true)
	r.editModel("bot", new(eval.Secret("another")), func(*eval.Model) {})
	r.ok(r.s.ResumeWriting(r.Context(), r.w, failed, eval.Cap{}))
	if done := r.endWriting(id, eval.Succeeded, 4); done.Rejected != 0 {
		t.Errorf("the key cost %d tries", done.Rejected)
	}
}

func TestReviewChangesTheSet(t *testing.T) {
	r := newWritingRig(t, 1)
	done := r.endWriting(r.startWriting(2, eval.Cap{}), eval.Succeeded, 2)
	decide := func(number int, state eval.QuestionState, query string) error {
		return r.s.Writings.Decide(r.Context(), r.w, done.ID, number, writing.Decision{State: state, Query: query, Reference: "Ask Ada."})
	}
	r.ok(decide(1, eval.QuestionEdited, "Mine?"))
	if decide(2, eval.QuestionEdited, "Mine?") == nil || decide(2, eval.QuestionEdited, " ") == nil || decide(3, eval.QuestionKept, "") == nil {
		t.Error("a copy, a blank or a question that does not exist was accepted")
	}
	r.ok(decide(2, eval.QuestionDropped, ""))
	if rows := r.writtenRows(done); len(rows) != 1 || rows["Mine?"][1] != "Ask Ada." {
		t.Errorf("the set is %q", rows)
	}
	r.ok(decide(1, eval.QuestionDropped, ""))
	r.ok(decide(2, eval.QuestionKept, ""))
	if rows := r.writtenRows(done); len(rows) != 1 || rows["Mine?"] != nil {
		t.Errorf("the set is %q", rows)
	}
	r.ok(r.s.DeleteWriting(r.Context(), r.w, done.ID))
	if len(r.writtenRows(done)) != 1 {
		t.Error("the set went with its writing")
	}
}
