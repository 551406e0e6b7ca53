package web_test

import (
	"net/url"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestNotesAndCorrectedAnswersCanBeFoundAgain(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 6, answeredResult, nil)
	writer, reader := task.site.As(store.Annotator), task.site.As(store.Analyst)
	task.edit(writer, 1, 0, "note", "Quotes the OLD policy")
	task.edit(reader, 1, 0, "note", "Agreed")
	task.edit(writer, 3, 2, "correction", "按新政策需要七天")
	task.edit(writer, 4, 0, "note", "old policy again")
	task.edit(writer, 4, 0, "note", "")
	for query, want := range map[string]string{
		"has=note": "1", "has=correction": "3", "has=correction&variant=kestrel": "",
		"search=old+policy": "1", "search=新政策": "3", "search=agreed&has=note": "1",
	} {
		if got := positionsOn(reader.Get(task.path + "/rows?" + query)); got != want {
			t.Errorf("%s lists the rows %q, want %q", query, got, want)
		}
	}
	reader.Get(task.path+"/rows?search=old+policy").WantText("#output-1-0 summary", "Quotes the OLD policy")

	b := reader.Browser()
	b.Open(task.path)
	b.Click("#people > summary")
	b.WaitText("#people", "Notes and corrected answers")
	b.Audit("report-notes")
	b.Click("#people a[href*='has=correction']")
	b.WaitText("#output-3-2 summary", "按新政策需要七天")
	b.Audit("grid-corrections")
}

func TestTagsAreSeparatedByTheCommaOfAnyScript(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 1, answeredResult, nil)
	person := task.site.As(store.Annotator)
	task.edit(person, 0, 0, "tags", "太长、过时，语气,rude، طويل")
	task.wantSaid(t, person, "0/0 tags=太长, 过时, 语气, rude, طويل")
}

func TestASearchKeepsAFilterOnAValueWithALineBreak(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, answeredResult, func(f *eval.Frozen) { f.Breakdown = "" })
	b := task.site.As(store.Analyst).Browser()
	for _, value := range []string{"billing\nrefunds", "billing\r\nrefunds\r"} {
		b.Open(task.path + "/rows?" + url.Values{"column": {"category"}, "value": {value}}.Encode())
		b.Keys("/days" + kb.Enter)
		b.Wait(`location.search.includes("search=days")`)
		if got := must(url.Parse(b.Path())).Query().Get("value"); got != value {
			t.Errorf("the filter on %q became one on %q", value, got)
		}
	}
}

func TestASelectThatSubmitsKeepsTheKeyboardFocus(t *testing.T) {
	t.Parallel()
	task := newScoredTask(t, 3, answeredResult, nil)
	b := task.site.As(store.Analyst).Browser()
	b.Open(task.path + "/rows")
	webtest.Eval[bool](b, `document.querySelector("#rows-sort").focus() ?? true`)
	for _, order := range []string{"lowest", "highest"} {
		b.Keys(kb.ArrowDown)
		b.Wait(`location.search.includes("sort=` + order + `") && document.activeElement.id === "rows-sort"`)
	}

	b.Open(task.path)
	b.Click("#breakdown summary")
	webtest.Eval[bool](b, `(window.stale = true) && (document.querySelector("#breakdown-form select").focus() ?? true)`)
	b.Keys(kb.ArrowDown)
	b.Wait(`!window.stale && document.activeElement.matches("#breakdown-form select")`)
}
