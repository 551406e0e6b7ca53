package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func waitSaved(b *webtest.Browser) { b.WaitFor("#save-status[data-state=saved]") }

// waitAt waits until keys act on an output.
func waitAt(b *webtest.Browser, position, variant int) {
	b.WaitFor(fmt.Sprintf("#output-%d-%d.current", position, variant))
}

// awkwardResult has Markdown, right-to-left text and a very long word in its first rows.
func awkwardResult(position, variant int) eval.Result {
	result := mixedResult(position, variant)
	if texts := []string{
		"## Refunds\n\n- **Card:** five days\n- Transfer: `ten` days\n\n" +
			"| Way | Days |\n|-|-:|\n| Card | 5 |\n\n![chart](https://example.com/a.png)",
		strings.Repeat("يصل المبلغ المسترد خلال خمسة أيام عمل. ", 12), strings.Repeat("W", 3000),
	}; position == 1 {
		result.Output.Text = texts[variant]
	}
	return result
}

func TestGridFitsTheWindowAndWorksByKeyboard(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 30, awkwardResult, nil)
	person := task.site.As(store.Admin)
	task.edit(task.site.As(store.Annotator), 0, 1, "tags", "too long")
	b := person.Browser()
	for _, query := range []string{"?differ=true&differences=true", ""} {
		b.Open(task.path + "/rows" + query)
		b.WaitText("#figures-2", "pass")
		if excess := webtest.Eval[int](b, `document.documentElement.scrollWidth - innerWidth`); excess > 0 {
			t.Errorf("the grid scrolls sideways by %d pixels", excess)
		}
		inView := webtest.Eval[int](b, `[...document.querySelectorAll("#rows > tbody > tr > td")]
			.map((cell) => cell.getBoundingClientRect()).filter((r) => r.bottom <= 900 && r.right <= 1440).length`)
		if inView < 4*3 {
			t.Errorf("%d whole cells are in view at %q, want four rows of three", inView, query)
		}
	}
	b.Keys("jgb" + kb.ArrowLeft + "v=e")
	waitAt(b, 2, 1)
	b.WaitText("#output-2-1 mark", "within five days")
	waitSaved(b)
	task.wantSaid(t, person, "0/-1 best=1", "0/0 rating=good", "0/1 rating=bad", "1/-1 best=-1")
	b.Audit("grid")

	b.Keys("u")
	waitSaved(b)
	task.wantSaid(t, person, "0/-1 best=1", "0/0 rating=good", "0/1 rating=bad")
	b.Keys("k" + kb.Enter)
	b.WaitFor("#focus")
	b.WaitFor(".current")
	b.Keys(kb.Escape)
	b.WaitFor("#rows .current")

	b.Keys("f")
	for webtest.Eval[string](b, `document.activeElement.innerText`) != "category" && webtest.Eval[bool](b,
		`document.activeElement.matches("#filter-menu *, [popovertarget=filter-menu]")`) {
		b.Keys(kb.Tab)
	}
	b.Keys(kb.Enter)
	b.WaitText("#filter-menu", "topic-4")
	b.Audit("grid-filters")
	b.Keys(kb.Escape + "/REFUND 17" + kb.Enter)
	b.WaitText("#rows-count", "1 of 30 rows")
	b.Open(task.path + "/rows?tag=none")
	b.Audit("grid-empty")
	b.Open(task.path + "/rows/set?score=low")
	b.Audit("grid-set")

	// Rows that leave the filter do not make the next page skip any.
	b.Open(task.path + "/rows?review=none#row-25")
	waitAt(b, 25, 0)
	b.Keys("gj")
	waitAt(b, 26, 0)
	b.Open(task.path + "/guidelines")
	b.Audit("guidelines")
}

func TestTwoAnnotatorsWorkAtOnceByKeyboard(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 4, awkwardResult, nil)
	webtest.Check(t, task.site.Workspace.SetGuidelines(t.Context(), task.Task().ID, "**5** names the number of days."))
	first, second := task.site.As(store.Annotator), task.site.As(store.Annotator)
	a, b := first.Browser(), second.Browser()
	for _, browser := range []*webtest.Browser{a, b} {
		browser.Open(task.path + "/rows/0?review=not-mine")
		waitAt(browser, 0, 0)
		if pressed := webtest.Eval[int](browser, `document.querySelectorAll("[aria-pressed=true]").length`); pressed > 0 {
			t.Errorf("%d verdicts are chosen before anyone has said a word", pressed)
		}
	}
	a.Keys("g")
	b.Keys("b")
	a.Keys("ngood jab" + kb.Escape + "tshort, rude" + kb.Enter + "4")
	b.Keys("2cFive days.")
	b.Keys(kb.Enter, chromedp.ModifierCtrl)
	a.Keys("v")
	waitAt(a, 1, 0)
	waitAt(b, 1, 0)
	waitSaved(a)
	waitSaved(b)
	task.wantSaid(t, first, "0/-1 best=2", "0/0 rating=good", "0/1 score.quality=4 tags=short, rude note=good jab")
	task.wantSaid(t, second, "0/0 rating=bad", "0/1 score.quality=2", "0/2 correction=Five days.")
	b.Audit("focus-awkward")

	// The row has left the filter, and is still one key back.
	a.Keys("k")
	a.WaitText("#output-0-2 .annotation", "Five days.")
	a.Keys("h")
	a.WaitText("#history", second.User.Name)
	a.Audit("focus")
	a.Keys("d")
	a.WaitFor("#output-0-1 ins")
	a.Keys("?")
	a.Audit("focus-keys")

	// Undo goes back to the row that it changes.
	b.Keys("u")
	waitAt(b, 0, 2)
	waitSaved(b)
	task.wantSaid(t, second, "0/0 rating=bad", "0/1 score.quality=2")
}

func TestAFailedSaveIsKeptAndRetried(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, answeredResult, func(f *eval.Frozen) { f.Variants = f.Variants[:1] })
	person := task.site.As(store.Annotator)
	b := person.Browser()
	const cutOff = `(window.working ??= fetch, window.fetch = () => Promise.reject(new TypeError()))`
	b.Open(task.path + "/rows/0?metric=overlap")
	waitAt(b, 0, 0)
	b.Wait(cutOff)
	b.Keys("nkept" + kb.Escape)
	b.WaitText("#save-status[data-state=failed]", "Not saved")
	b.Audit("focus-failed")
	task.wantSaid(t, person)
	b.Wait(`window.fetch = window.working`)
	waitSaved(b)
	task.wantSaid(t, person, "0/0 note=kept")

	// An edit outlives its page.
	b.Keys("0.25" + kb.Enter)
	waitAt(b, 1, 0)
	waitSaved(b)
	b.Wait(cutOff)
	b.Keys("nlater" + kb.Escape)
	b.WaitFor("#save-status[data-state=failed]")
	b.Open(task.path + "/rows/1")
	waitSaved(b)
	if note := b.Value("[data-field=note]"); note != "later" {
		t.Errorf("the note reads %q after a reload", note)
	}
	task.wantSaid(t, person, "0/0 score.overlap=0.25 note=kept", "1/0 note=later")

	// Coming back from another tab takes in what was written there.
	task.edit(person, 1, 0, "note", "elsewhere")
	b.Wait(`dispatchEvent(new Event("focus"))`)
	b.Wait(`document.querySelector("[data-field=note]").value === "elsewhere"`)

	// A refused text stays in its field.
	b.Fill("[data-field=tags]", strings.Repeat("x", 51))
	b.WaitText("#save-status", "at most 50 characters")
	b.WaitFor("[data-field=tags][aria-invalid=true]")
	b.Fill("[data-field=tags]", "x")
	waitSaved(b)
}

func TestBlindReviewByKeyboard(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 6, answeredResult, nil)
	analyst := task.site.As(store.Analyst)
	b := analyst.Browser()
	b.Open(task.path + "/reviews")
	b.Fill("#rows", "2")
	b.Keys(kb.Enter)
	b.WaitText("table", "0 of 2 reviews")
	b.Audit("reviews")
	b.Press("Review")
	b.WaitFor("#slot-0.current")
	b.Keys("51")
	waitSaved(b)
	b.Audit("blind")

	b.Open(task.path + "/reviews/1")
	b.WaitFor("#slot-2.current")
	b.Keys("3")
	b.WaitFor("#slot-0.current")
	b.WaitText("#review-progress", "You: 1 done, 1 left")
	b.Keys("222")
	b.WaitText(".empty", "You reviewed 2 rows")
	b.Audit("blind-done")
	b.Keys("u")
	b.WaitFor("#slot-2.current")
	b.WaitText("#review-progress", "You: 1 done, 1 left")
	if scores := strings.Count(task.said(t, analyst), "score.quality"); scores != 5 {
		t.Errorf("%d scores are stored, want 5", scores)
	}
}

func TestChangingTheMetricDropsThePlacesOnItsScale(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 30, mixedResult, nil)
	b := task.site.As(store.Analyst).Browser()
	for query, want := range map[string]string{
		"bin=4&review=none":                "Unreviewed",
		"agreement=score&people=4&judge=4": "",
		"agreement=score&disagree=true":    "People disagree with the judge",
	} {
		b.Open(task.path + "/rows?" + query)
		b.Choose("[name=metric]", "faithfulness")
		b.Wait(`location.search.includes("metric=faithfulness") && document.querySelector(".rows-toolbar") !== null`)
		left := webtest.Eval[string](b, `[...document.querySelectorAll(".rows-conditions bdi")].map((c) => c.textContent).join()`)
		if left != want {
			t.Errorf("of %s, the conditions %q are left, want %q", query, left, want)
		}
	}
}
