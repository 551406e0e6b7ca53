package web_test

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func TestFollowingAnErrorsAdviceInBrowser(t *testing.T) {
	t.Parallel()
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
	b.Resize(390, 844)
	if lines := webtest.Eval[int](b, `((text) => (text.selectNodeContents(document.querySelector(".changes tbody th")),
		text.getClientRects().length))(new Range())`); lines != 1 {
		t.Errorf("on a phone, the setting's name is broken over %d lines", lines)
	}
	b.Resize(1440, 900)
	b.Press("Retry with the changes")
	b.WaitText("#flash", "Retrying")
	r.wantWhole(r.rest(id))
	b.Open(taskPath(id, ""))
	b.WaitText("#report", "max_tokens (5 → 500)")
	b.Screenshots("report-changes-taken")
}

func TestOutdatedFileAndOrphanedDraftInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	flawed, source := r.during(&r.tooLong, "flawed"), r.run(r.spec("source"))
	r.analyst.Post(taskPath(flawed, "/exports?format=csv"), nil)
	r.analyst.Post(taskPath(flawed, "/retry"), nil)
	r.rest(flawed)
	b := r.analyst.Browser()
	b.Open(fmt.Sprint("/w/1/tasks/new?rescore=", source))
	b.Press("Save draft")
	b.WaitText("#flash", "has been saved")

	b.Click(taskRow(source) + " [popovertarget]")
	b.Press("Delete")
	b.WaitText("#confirm-text", "source, re-scored")
	b.Press("Delete task")
	b.WaitText("#task-list", "has been deleted")
	b.Click("#bell-button")
	b.WaitText("#bell-panel", "CSV file is out of date")
	b.Audit("bell-outdated")
	if _, content := b.Download(func() { b.Press("Make it again") }); strings.Contains(string(content), "context length") {
		t.Error("the new file still has the error")
	}

	b.Open("/w/1/tasks")
	b.Audit("tasks-orphaned-draft")
	b.Click(".task-row:first-child .actions a.small")
	b.WaitText("main", "makes its own outputs")
	b.Click("#start")
	b.WaitText("#task-header", "Succeeded")
}
