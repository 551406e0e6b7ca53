package web_test

import (
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

const bellPath = "/w/1/notifications"

func wantUnread(t *testing.T, person *webtest.Client, path, want string) {
	t.Helper()
	if got := person.Get(path).Text(".bell-count"); got != want {
		t.Errorf("%s has %q unread on %s, want %q", person.User.Name, got, path, want)
	}
}

func TestBellTellsEachPersonHowTasksEnded(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	colleague := r.As(store.Admin)
	must(r.DB.CreateWorkspace(t.Context(), "Other", colleague.User.ID))
	r.analyst.Get(bellPath).WantText("#bell-panel", "Nothing yet")
	r.recorded("fine")
	r.during(&r.tooLong, "flawed")
	r.during(&r.refusing, "refused")
	r.capped("thrifty")
	byHand, release := r.held("by hand")
	if r.analyst.Get(bellPath).Find("[data-expecting]").Length() != 1 {
		t.Error("the bell expects nothing while a task runs")
	}
	r.analyst.Post(taskPath(byHand, "/suspend"), nil)
	release()
	r.rest(byHand)

	bell := r.analyst.Get(bellPath).WantText("#bell-panel", "cap of 300 tokens", "key")
	const want = "Task suspended itself thrifty Task failed refused Task finished with 1 error flawed Task finished fine"
	if got := bell.Text(".bell-what > *"); got != want || bell.Find("[data-expecting]").Length() != 0 {
		t.Errorf("the bell reads %q, or still expects more", got)
	}
	wantUnread(t, r.analyst, "/w/1/tasks", "4")
	wantUnread(t, colleague, "/w/2/tasks", "")
	colleague.Get("/w/2/notifications").WantText("#bell-panel", "Nothing yet")
	colleague.Post("/w/2/notifications/read", nil)

	r.analyst.Post(bell.Find(".bell-entry").AttrOr("data-read-url", ""), nil)
	wantUnread(t, r.analyst, bellPath, "3")
	r.recorded("after the panel was drawn")
	bell.Submit("#bell-read", nil)
	wantUnread(t, r.analyst, bellPath, "1")
	wantUnread(t, colleague, "/w/1/tasks", "5")
}

func TestSmallDownloadArrivesAndIsListed(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	colleague := r.As(store.Analyst)
	id := r.recorded(`Q3/退款 "final"`)
	for format, start := range map[string]string{"xlsx": "PK", "csv": "\ufeffset,row,query", "jsonl": `{"set":"faq.csv"`} {
		reply := r.analyst.Post(taskPath(id, "/exports?format="+format), nil).WantStatus(http.StatusOK)
		_, params, err := mime.ParseMediaType(reply.Header.Get("Content-Disposition"))
		if err != nil || params["filename"] != "Q3 退款 final results."+format || !strings.HasPrefix(reply.Body, start) {
			t.Errorf("%s came as %q (%v): %.40q", format, params, err, reply.Body)
		}
		rest := r.analyst.With("Range", "bytes=5-").With("If-Range", reply.Header.Get("ETag")).Get(reply.Path)
		if rest.Body != reply.Body[5:] {
			t.Errorf("a broken download of %s cannot be continued", format)
		}
	}
	r.analyst.Post(taskPath(id, "/exports?format=csv"), nil)
	if links := r.analyst.Get(bellPath).WantText("[download]", "kB").Find("[download]"); links.Length() != 3 {
		t.Errorf("the bell lists %d files, want 3", links.Length())
	}
	wantUnread(t, r.analyst, bellPath, "1") // the task's own ending
	if colleague.Get(bellPath).Find("[download]").Length() != 0 {
		t.Error("a colleague's bell lists the files")
	}
	r.analyst.Post(taskPath(id, "/exports?format=pdf"), nil).WantStatus(http.StatusUnprocessableEntity)
	r.analyst.Post(taskPath(r.draft(r.spec("draft")), "/exports"), nil).WantStatus(http.StatusConflict)
}

func TestBellOffersToMakeALostOrFailedFileAgain(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	id, folder := r.recorded("task"), filepath.Join(r.DB.Dir(), "exports")
	file := r.analyst.Post(taskPath(id, "/exports?format=csv"), nil)
	webtest.Check(t, os.RemoveAll(folder))
	r.analyst.Get(file.Path).WantStatus(http.StatusConflict).WantText("main", "no longer kept")
	bell := r.analyst.Get(bellPath).WantText(".bell-entry", "CSV file is no longer kept", "Make it again")

	webtest.Check(t, os.WriteFile(folder, nil, 0o600))
	bell.Submit("[data-export]", nil).WantStatus(http.StatusConflict)
	bell = r.analyst.Get(bellPath).WantText(".bell-entry", "CSV file failed", "could not be written", "Try again")
	if strings.Contains(bell.Body, r.DB.Dir()) {
		t.Error("the failure shows the server's path")
	}
	webtest.Check(t, os.Remove(folder))
	if again := bell.Submit("[data-export]", nil); again.Body != file.Body {
		t.Errorf("made again, the file reads %.80q", again.Body)
	}
}
