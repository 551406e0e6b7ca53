package web_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval"
	"assay/web/webtest"
)

func TestTaskListInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	b := r.analyst.Browser()
	b.Open("/w/1/tasks")
	b.Audit("tasks-empty")
	r.draft(eval.Spec{Name: "مقارنة النماذج 2"})
	r.recorded(strings.Repeat("verylong", 12))
	r.during(&r.tooLong, "Refund questions, new prompt")
	r.during(&r.refusing, "Refund questions, bad key")
	capped := r.capped("Refund questions, capped")
	running, release := r.held("Refund questions, running")
	b.Open("/w/1/tasks")
	b.Audit("tasks")

	b.Fill("[name=q]", "refund")
	b.Wait(`document.querySelectorAll(".task-row").length === 4 && location.search.includes("q=refund")`)
	b.Click(".bar-links a[href$=models]")
	b.WaitText("h1", "Models")
	b.Wait(`(history.back(), true)`)
	b.Wait(`document.querySelectorAll(".task-row").length === 4 && document.querySelector("[name=q]").value === "refund"`)
	b.Resize(1440, 400)
	b.Click(taskRow(running) + " [popovertarget]")
	b.Wait(`(document.querySelector(":popover-open a").focus({preventScroll: true}), scrollTo(0, 60), true)`)
	release()
	b.WaitText(taskRow(running), "Succeeded")
	b.WaitText("#bell-news", "Task finished: Refund questions, running")
	if !webtest.Eval[bool](b, `document.activeElement.matches(":popover-open a") && scrollY === 60 &&
		document.querySelectorAll(".task-row").length === 4 && !document.querySelector("[hx-trigger^=every]")`) {
		t.Error("the refresh lost the menu, the focus, the scroll or the search, or goes on")
	}
	b.Resize(1440, 900)
	b.Screenshots("tasks-menu")
	b.Press("Delete")
	b.WaitText("#confirm-text", "10 outputs")
	b.Audit("task-delete")
	b.Press("Delete task")
	b.WaitText("#flash", "Deleted")

	b.Click(fmt.Sprintf("#task-%d-resume button", capped))
	b.Fill("#tokens", "5000")
	b.Audit("task-cap")
	b.Press("Resume")
	b.WaitText(taskRow(capped), "Succeeded")
	if got := b.Value("[name=q]"); got != "refund" {
		t.Errorf("after two actions the search is %q", got)
	}
}

func TestDownloadInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	r.during(&r.refusing, "Refund questions, bad key")
	r.capped("مقارنة النماذج 2")
	id := r.recorded("退款 Q3")
	b := r.analyst.Browser()
	b.Open("/w/1/tasks")
	b.Click(taskRow(id) + " [popovertarget]")
	name, content := b.Download(func() {
		b.Wait(`((e) => (e.click(), e.click(), true))(document.querySelector(":popover-open [data-export] button"))`)
	})
	if name != "退款 Q3 results.xlsx" || !strings.HasPrefix(string(content), "PK") {
		t.Errorf("the browser saved %q: %.20q", name, content)
	}
	b.Open("/w/1/tasks")
	b.Click("#bell-button")
	b.WaitText(".bell-entry:not(.unread)", "Excel file is ready")
	b.Audit("bell")
	b.Press("Mark all read")
	b.WaitGone(".bell-count")
	b.WaitFor("#bell-panel")

	b.Open("/w/1/tasks")
	folder := filepath.Join(r.DB.Dir(), "exports")
	webtest.Check(t, errors.Join(os.RemoveAll(folder), os.WriteFile(folder, nil, 0o600)))
	b.Click(taskRow(id) + " [popovertarget]")
	b.Press("Download CSV")
	b.WaitText("#bell-panel", "CSV file failed")
	b.Wait(`document.querySelector("#bell-panel").getBoundingClientRect().left > innerWidth / 2`)
	b.Audit("bell-failed")
	webtest.Check(t, os.Remove(folder))
	if name, _ := b.Download(func() { b.Press("Try again") }); name != "退款 Q3 results.csv" {
		t.Errorf("after Try again the browser saved %q", name)
	}
}

func TestTaskHeaderInBrowser(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	b := r.analyst.Browser()
	b.Open(taskPath(r.during(&r.refusing, strings.Repeat("A long name ", 8)+"end"), "/rows"))
	b.WaitText("#task-header", "refused the key")
	b.Audit("task-header-failed")

	id, release := r.held("Refunds")
	b.Open(taskPath(id, ""))
	b.Press("Suspend")
	b.WaitText("#task-header", "Suspending")
	release()
	b.WaitText("#task-header", "1/10")
	b.Press("Resume")
	b.WaitText("#task-header", "Succeeded")
	b.WaitText("main", "10 of 10")
	b.Press("Download")
	b.Audit("task-header")
	if name, _ := b.Download(func() { b.Press("Download CSV") }); name != "Refunds results.csv" {
		t.Errorf("the browser saved %q", name)
	}
}
