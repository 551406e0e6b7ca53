package web_test

import (
	"testing"

	"assay/eval"
	"assay/store"
)

func TestFollowingAnErrorsAdviceInBrowser(t *testing.T) {
	r := newTaskRig(t)
	r.wordy(t)
	id := r.runOn(eval.App{Model: "wordy"})
	b := r.As(store.Admin).Browser()
	b.Open(taskPath(id, "#errors"))
	b.WaitText("#errors", "max_tokens")
	b.Audit("report-error-links")
	b.Click("#errors .fixes a[href*='kind=model']")
	b.Wait(`[...document.querySelectorAll("details")].every((section) => (section.open = true)) && !!document.querySelector("#max_tokens")`)
	b.Fill("#max_tokens", "500")
	b.Click("main form button.primary")
	b.WaitText("#flash", "wordy")

	b.Open(taskPath(id, ""))
	b.Press("Retry errors")
	b.WaitText(".changes", "max_tokens")
	b.Audit("task-changes")
	b.Press("Retry with the changes")
	b.WaitText("#flash", "Retrying")
	r.wantWhole(r.rest(id))
	b.Open(taskPath(id, ""))
	b.WaitText("#report", "max_tokens (5 → 500)")
	b.Screenshots("report-changes-taken")
}
