package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// addLockers saves the model "writer", which takes one call at a time, and a knowledge base. It returns the base's ID.
func addLockers(t *testing.T, site *webtest.Site, respond func(llmtest.Call) llmtest.Response) int64 {
	model := llmtest.New(t, respond).Model("writer")
	model.Concurrency = 1
	must(site.Workspace.SaveModel(t.Context(), model, nil))
	base := must(site.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Lockers"}))
	must(site.Workspace.SaveDocument(t.Context(), base, 0, knowledge.Document{Name: "north.md", Text: llmtest.Lockers(100, 20)}))
	return base
}

func writeQuestionsByAPI(t *testing.T, site *webtest.Site, c *contract) {
	writings := fmt.Sprintf("/knowledge-bases/%d/writings", addLockers(t, site, llmtest.WriteQuestion))
	const request = `{"model": "writer", "count": 4, "language": "English", "asker": "A courier", "examples": ["code pls"], "cap": {"tokens": 1}}`
	wantJSON(t, c.send(200, "POST "+writings+"/cost", request), "calls", "5")
	c.send(422, "POST "+writings, `{"model": "writer", "count": 0}`)
	id := gjson.Get(c.send(201, "POST "+writings, request).Body, "id").Int()
	writing := fmt.Sprint("/writings/", id)
	storetest.AwaitWriting(t, site.DB, id)
	wantJSON(t, c.send(200, "POST "+writing+"/stop", ""), "status", "suspended", "written", "1")
	wantJSON(t, c.send(200, "POST "+writing+"/resume", ""), "cap.tokens", "1")
	wantJSON(t, c.send(200, "POST "+writing+"/resume", `{"cap": {}}`), "cap", "")
	storetest.AwaitWriting(t, site.DB, id)
	wantJSON(t, c.send(200, "GET "+writing, ""), "status", "succeeded", "questions.#.kind", `["fact","hurried","unanswerable","two_passages"]`)
	c.send(409, "POST "+writing+"/resume", "")
	c.send(422, "POST "+writing+"/questions/1", `{"state": "liked"}`)
	wantJSON(t, c.send(200, "POST "+writing+"/questions/1", `{"state": "dropped"}`), "questions.0.in_set", "false")
	wantJSON(t, c.send(200, "GET "+writings, ""), "items.0.written", "4")
	c.send(204, "DELETE "+writing, "")
	c.send(404, "GET "+writing, "")
}

func TestWritingFormKeepsBadInputAndACapCanBeRaised(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	form := site.As(store.Analyst).Get(fmt.Sprintf("/w/1/knowledge/%d/questions", addLockers(t, site, llmtest.WriteQuestion)))
	form.WantText("#writing-cost", "33 calls")
	refused := form.Submit("#writing-form", url.Values{"count": {"900"}, "example_lines": {"<b>code</b> pls"}})
	refused.WantStatus(http.StatusUnprocessableEntity).WantText("main", "between 1 and 500").WantText("textarea", "<b>code</b> pls")
	page := refused.Submit("#writing-form", url.Values{"count": {"3"}, "cap.tokens": {"1"}}).Path

	analyst := site.As(store.Analyst)
	storetest.AwaitWriting(t, site.DB, 1)
	analyst.Get(page).WantText("#writing-progress", "1 of 3", "reached its cap").Submit("#writing-resume", url.Values{"cap.tokens": {""}})
	done := storetest.AwaitWriting(t, site.DB, 1)
	analyst.Get(page).WantText("#writing-progress", "3 of 3", "Evaluate 3 questions")
	analyst.Get(fmt.Sprint("/w/1/sets/", done.SetID)).WantText("main", "This set is model-written.")
}

func TestAnApplicationWithoutPassagesIsJudgedOnItsAnswers(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst, base := site.As(store.Analyst), addLockers(t, site, llmtest.WriteQuestion)
	must(site.Workspace.SaveApplication(t.Context(), eval.App{Name: "bare", Kind: eval.AppPrompt, Model: "writer", Prompt: "{{query}}"}, nil))
	page := analyst.Get(fmt.Sprintf("/w/1/knowledge/%d/questions", base)).Submit("#writing-form", url.Values{"count": {"1"}}).Path
	storetest.AwaitWriting(t, site.DB, 1)
	analyst.Get(page).Submit("#writing-evaluate", url.Values{"application": {"bare"}}).WantStatus(http.StatusOK).WantText("body", "gives no passages")
	if got := must(site.Workspace.Task(t.Context(), 1)).Frozen.Primary; got != "correct" {
		t.Errorf("the task's metric is %q", got)
	}
}

func TestAModelThatRefusesEveryCallUsesUpNoTries(t *testing.T) {
	t.Parallel()
	// One question runs out of tries, and five fail ten times in a row. Once fixed, the model refuses only hurried questions.
	for count, rejected := range map[int]int{1: 0, 5: 2} {
		site := webtest.New(t)
		var fixed atomic.Bool
		analyst, base := site.As(store.Analyst), addLockers(t, site, func(call llmtest.Call) llmtest.Response {
			if !fixed.Load() || strings.Contains(call.User, "hurried") {
				return llmtest.Response{Status: http.StatusBadRequest, Text: "Out of sorts."}
			}
			return llmtest.WriteQuestion(call)
		})
		form := analyst.Get(fmt.Sprintf("/w/1/knowledge/%d/questions", base))
		page := form.Submit("#writing-form", url.Values{"count": {fmt.Sprint(count)}}).Path
		if failed := storetest.AwaitWriting(t, site.DB, 1); failed.Status != eval.Failed || failed.Rejected != 0 {
			t.Fatalf("the writing is %s, with %d rejected", failed.Status, failed.Rejected)
		}
		fixed.Store(true)
		analyst.Get(page).WantText("#writing-progress", "HTTP 400", "Out of sorts.").Submit("#writing-resume", nil)
		if done := storetest.AwaitWriting(t, site.DB, 1); done.Status != eval.Succeeded || done.Written != count || done.Rejected != rejected {
			t.Errorf("the writing is %s, with %d of %d written and %d rejected", done.Status, done.Written, count, done.Rejected)
		}
	}
}
