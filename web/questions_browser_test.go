package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval/llm/llmtest"
	"assay/jobs"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// allRounder writes questions, answers them and judges the answers, as a newcomer's one model does.
func allRounder(call llmtest.Call) llmtest.Response {
	switch {
	case strings.Contains(call.User, "<passage from="):
		return llmtest.WriteQuestion(call)
	case strings.Contains(call.System+call.User, "useful_passages"), strings.Contains(call.System+call.User, "no_claim"):
		return llmtest.Response{Text: fmt.Sprintf(`{"refusal": false, "useful_passages": [1], "contradicts_reference": false, "sentences": %s, "facts": %s}`,
			llmtest.RAGEntries(call, `"evidence": [1], "check": "c", "verdict": "supported"`),
			llmtest.RAGEntries(call, `"evidence": [1], "in_answer": true`))}
	}
	return llmtest.Response{Text: "It opens with a code."}
}

// clicker counts every click that a person would make, also those that choose files or enter a field.
type clicker struct {
	*webtest.Browser
	clicks int
}

func (c *clicker) press(label string) {
	c.clicks++
	c.Press(label)
}

func (c *clicker) fill(selector, text string) {
	c.WaitFor(selector)
	if !webtest.Eval[bool](c.Browser, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
		c.clicks++
	}
	c.Fill(selector, text)
}

// writeFromTheFirstPage goes from the first page of a site that has one model to 30 written questions.
func writeFromTheFirstPage(t *testing.T) *clicker {
	site, document := webtest.New(t), filepath.Join(t.TempDir(), "lockers.md")
	webtest.Check(t, os.WriteFile(document, []byte(llmtest.Lockers(100, 40)), 0o600))
	webtest.Check(t, jobs.AddSample(t.Context(), site.Jobs))
	must(site.Workspace.SaveModel(t.Context(), llmtest.New(t, allRounder).Model("helper"), nil))
	c := &clicker{Browser: site.As(store.Admin).Browser()}
	c.Open("/")
	c.WaitText("#first-paths", "I have questions")
	c.WaitText("#first-paths", "I have chat logs")
	c.Screenshots("questions-first-page")
	c.press("I have only documents")
	c.clicks++
	c.Attach("#knowledge-upload [name=files]", document)
	c.press("Upload")
	c.WaitText("#writing-cost", "33 calls")
	c.Screenshots("questions-form")
	c.press("Write questions")
	c.WaitText("#writing-evaluate", "Evaluate 30 questions")
	return c
}

func (c *clicker) wantRAGReport(t *testing.T, clicks int) {
	c.WaitFor("#verdict")
	c.WaitText("main", "Succeeded")
	c.WaitText("main", "This set is model-written.")
	c.WaitText("main", "Faithfulness")
	if c.clicks != clicks {
		t.Errorf("the report took %d clicks, want %d", c.clicks, clicks)
	}
}

func TestDocumentsToAReportOnTheirKnowledgeBaseInFiveClicks(t *testing.T) {
	t.Parallel()
	c := writeFromTheFirstPage(t)
	c.press("Evaluate 30 questions")
	c.wantRAGReport(t, 5)
	c.WaitText("main", "Hit rate")
}

func TestDocumentsToAReportOnOnesOwnServiceInEightClicks(t *testing.T) {
	t.Parallel()
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"answer": "It opens with a code.", "passages": ["Each locker opens with a code."]}`)
	}))
	t.Cleanup(service.Close)
	c := writeFromTheFirstPage(t)
	c.press("Test my own service")
	c.Wait(`document.activeElement.name === "url"`)
	c.fill("[name=url]", service.URL)
	c.fill("[name=answer_path]", "answer")
	c.fill("[name=passages_path]", "passages")
	c.press("Save and evaluate")
	c.wantRAGReport(t, 8)
}

func TestQuestionsAreReviewedWithOneKeyEach(t *testing.T) {
	t.Parallel()
	site, gate := webtest.New(t), make(chan struct{})
	base := addLockers(t, site, func(call llmtest.Call) llmtest.Response {
		if call.Number == 6 {
			select {
			case <-gate:
			case <-call.Context.Done():
			}
		}
		return llmtest.WriteQuestion(call)
	})
	b := site.As(store.Analyst).Browser()
	b.Open(fmt.Sprint("/w/1/knowledge/", base))
	b.WaitText("#writing-cost", "33 calls")
	b.Fill("[name=count]", "5")
	b.WaitText("#writing-cost", "6 calls")
	b.Press("Write questions")
	b.WaitText("#writing-progress", "4 of 5")
	b.WaitText("#question-review mark", "opens with the code")
	b.Keys("y")
	b.WaitText("#question-review", "Question 2 of 4")
	b.Keys("x")
	b.WaitText("#question-review", "The documents cannot answer it")
	close(gate)
	b.WaitText("#writing-evaluate", "Evaluate 4 questions")
	b.Keys("e")
	b.Fill("[name=query]", "Who <b>built</b> it?")
	b.Audit("questions-editor")
	b.Click("[name=answerable][value=true]")
	b.Keys(kb.Enter)
	b.WaitText("#question-review", "Question 4 of 5")
	b.Audit("questions-review")
	b.Keys("k")
	b.WaitText("#question-review", "Edited")
	b.WaitText("#question-review", "A plain fact")
	b.Keys("j")
	b.WaitText("#question-review", "Needs two passages")
	b.Keys("x")
	b.WaitText("#writing-evaluate", "Evaluate 3 questions")
	b.Open(fmt.Sprint("/w/1/sets/", storetest.AwaitWriting(t, site.DB, 1).SetID))
	b.WaitText("main", "3 rows")
	b.WaitText("main", "Who <b>built</b> it?")
}
