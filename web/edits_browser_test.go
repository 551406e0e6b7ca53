package web_test

import (
	"net/http"
	"testing"

	"assay/web/webtest"
)

var saveButtons = map[string]string{
	"draft": "Save draft", "document": "Save document", "model": "Save model", "application": "Save application",
	"knowledge base": "Save knowledge base", "guidelines": "Save guidelines",
}

func TestTwoPeopleEditOneRecordInTheBrowser(t *testing.T) {
	t.Parallel()
	_, ann, bob := newEditSite(t)
	b := bob.Browser()
	for name, button := range saveButtons {
		e := editables[name]
		field := "#" + e.field
		saved := func() {
			b.Press(button)
			b.Wait(`location.pathname !== "` + e.page + `" && document.readyState === "complete"`)
		}
		// His own save, Back and a reload do not stand in his way.
		b.Open(e.page)
		b.Fill(field, "One")
		saved()
		b.Wait(`(history.back(), true)`)
		waitValue(b, e.form+" "+field, "One")
		reload(b)
		waitValue(b, field, "One")
		b.Fill(field, "Two")
		saved()

		// A reload brings back what he typed, and must not pass that off as an edit of Ann's version.
		b.Open(e.page)
		b.Fill(field, "Typed by Bob")
		e.save(ann, ann.Get(e.page), "Saved by Ann", false).WantStatus(http.StatusOK)
		reload(b)
		waitValue(b, field, "Typed by Bob")
		if name == "model" {
			b.Fill("#key", "a-typed-key")
		}
		b.Press(button)
		b.WaitText("#missed-save", "Saved by Ann")
		b.Wait(`!document.querySelector("[aria-busy=true], [data-busy]") && document.readyState === "complete"`)
		waitValue(b, field, "Typed by Bob")
		if name == "model" {
			waitValue(b, "#key", "a-typed-key")
		}
		if top := webtest.Eval[float64](b, `document.querySelector("#missed-save").getBoundingClientRect().top`); top < 0 {
			t.Errorf("%s: the refusal is out of view", name)
		}
		if name == "draft" || name == "document" {
			b.Audit("stale-" + name)
		}
		b.Fill(field, "By both")
		if name == "draft" {
			wizardAtRest(b) // or it may be redrawn under the pointer
		}
		b.Click("[name=replace_revision]")
		saved()
		e.want(t, ann.Get(e.page), "By both")
	}
}
