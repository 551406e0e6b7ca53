package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/eval/score"
	"assay/store"
	"assay/web/webtest"
)

// beginReview opens, as an annotator, a review of so many rows with two outputs each.
func beginReview(t *testing.T, metric string, rows int) (scoredTask, *webtest.Client, *webtest.Browser) {
	task := newScoredTask(t, rows, namedResult, func(f *eval.Frozen) {
		f.Variants, f.Scorers[0].Prompt = f.Variants[:2], score.Templates()[1].Prompt
	})
	must(task.CreateQueue(t.Context(), metric, rows, 1))
	person := task.site.As(store.Annotator)
	b := person.Browser()
	b.Open(task.path + "/reviews/1")
	return task, person, b
}

// waitItem waits until keys act on an output of a blind row.
func waitItem(b *webtest.Browser, item, slot int) {
	b.WaitFor(fmt.Sprintf("#focus[data-address$='/reviews/1/%d']:not([aria-busy=true]) #slot-%d.current", item, slot))
}

// keysAt presses keys once a blind row is shown, with its first output current.
func keysAt(b *webtest.Browser, item int, keys string) {
	waitItem(b, item, 0)
	b.Keys(keys)
}

// wantBlindScores checks the stored scores of a person's rows, by item: "01" for a row's two outputs.
func (s scoredTask) wantBlindScores(t *testing.T, person *webtest.Client, want ...string) {
	t.Helper()
	for item, scores := range want {
		page, got := person.Get(fmt.Sprint(s.path, "/reviews/1/", item)), ""
		for _, button := range page.Find("[data-field][aria-pressed=true]").EachIter() {
			got += button.AttrOr("value", "")
		}
		if got != scores {
			t.Errorf("item %d has the scores %q, want %q", item, got, scores)
		}
	}
}

func TestARefusedEditHoldsUpNoOtherAndAFinalRowIsReadOnly(t *testing.T) {
	t.Parallel()
	task, person, b := beginReview(t, "quality", 3)
	keysAt(b, 0, "55")
	keysAt(b, 1, "44")
	keysAt(b, 2, "33")
	b.WaitText(".empty", "Nothing left")
	b.Keys("k")
	keysAt(b, 2, "k")
	keysAt(b, 1, "1n")
	b.Click("#slot-0 [value='2']")
	b.WaitText("#blind-notice", "final")
	b.Audit("blind-final")
	task.wantBlindScores(t, person, "55", "44", "33")

	// The last row becomes final while it is on the screen.
	b.Keys("j")
	waitItem(b, 2, 0)
	person.Get(task.path + "/rows")
	b.Click("#slot-0 [value='1']")
	b.WaitText("#save-status[data-state=failed]", "final")
	b.Open(task.path + "/rows/0")
	b.WaitText("#save-status[data-state=failed]", "final")
	b.Keys("g")
	b.Wait(`Object.keys(localStorage).filter((key) => key.startsWith("assay-edit")).length === 1`)
	if said := task.said(t, person); !strings.Contains(said, "0/0 rating=good") {
		t.Errorf("the rating after the refused edit is not among\n%s", said)
	}
	b.Audit("focus-refused")
	b.Press("Discard")
	waitSaved(b)
	b.Wait(`!Object.keys(localStorage).some((key) => key.startsWith("assay-edit"))`)
	task.wantBlindScores(t, person, "55", "44", "33")
}

func TestGoingBackInABlindReviewWorksAsTheFirstPassDid(t *testing.T) {
	t.Parallel()
	task, person, b := beginReview(t, "faithfulness", 5)
	for item := range 4 {
		keysAt(b, item, "10")
	}
	keysAt(b, 4, "k")
	keysAt(b, 3, "0")
	waitItem(b, 3, 1)
	b.Keys("1")
	for item := 4; item > 1; item-- {
		keysAt(b, item, "k")
	}
	keysAt(b, 1, "j")
	waitItem(b, 2, 0)
	b.Click("a[rel=next]")
	waitItem(b, 3, 0)
	task.wantBlindScores(t, person, "10", "10", "10", "01", "")
}

func TestNextPutsAnUnscoredBlindRowOffToTheEnd(t *testing.T) {
	t.Parallel()
	task, person, b := beginReview(t, "quality", 3)
	keysAt(b, 0, "5j")
	b.WaitText("#blind-notice", "comes back at the end")
	b.Audit("blind-put-off")
	// Scoring the second output first leads to the first, and puts nothing off.
	keysAt(b, 1, kb.ArrowRight+"2")
	keysAt(b, 1, "12")
	keysAt(b, 2, "33")
	waitItem(b, 0, 1)
	b.Keys("j")
	b.WaitText("#blind-notice", "No other row")
	waitItem(b, 0, 1)
	b.Keys("4")
	b.WaitText(".empty", "You reviewed 3 rows")
	task.wantBlindScores(t, person, "54", "12", "33")
}

func TestAnAnalystFollowsAndClosesAReview(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 5, namedResult, nil)
	must(task.CreateQueue(t.Context(), "quality", 4, 2))
	analyst, person := task.site.As(store.Analyst), task.site.As(store.Annotator)
	scoreRow(analyst, analyst.Get(task.path+"/reviews/1"))
	scoreRow(person, goOn(person, person.Get(task.path+"/reviews/1")))
	b := analyst.Browser()
	b.Open(task.path + "/reviews")
	b.WaitText("#reviewers", "1 of 4")
	b.Audit("reviews-open")
	b.Press("Close")
	b.WaitFor("#confirm-dialog")
	b.Press("Close the review")
	b.WaitText("table", "Closed")
}
