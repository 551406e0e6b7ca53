package jobs_test

import (
	"archive/zip"
	"database/sql"
	"io"
	"math/rand/v2"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"assay/eval"
	"assay/jobs"
	"assay/store"
)

const recordedQueries = "app: {kind: recorded, column: query}\n"

// exportRig is a rig with an analyst and a finished task.
type exportRig struct {
	*rig
	user int64
	task eval.Task
}

func newExportRig(t *testing.T) *exportRig {
	r := &exportRig{rig: newRig(t, 1)}
	r.user = must(r.w.CreateUser(t.Context(), "analyst", "no password", store.Analyst)).ID
	r.task = r.end(r.start(20, recordedQueries), eval.Succeeded, 0)
	return r
}

func (r *exportRig) export(taskID int64, format eval.Format) store.Export {
	id := must(r.s.Exports.Request(r.Context(), r.w, taskID, r.user, format))
	return must(r.s.Exports.Wait(r.Context(), r.w, id))
}

func (r *exportRig) read(export store.Export) string {
	file := must(r.s.Exports.Open(export))
	defer file.Close()
	return string(must(io.ReadAll(file)))
}

func (r *exportRig) exec(statement string, args ...any) {
	raw := must(sql.Open("sqlite", filepath.Join(r.db.Dir(), store.FileName)+"?_busy_timeout=5000"))
	defer raw.Close()
	must(raw.ExecContext(r.Context(), statement, args...))
}

// awaitFiles waits for the clean-up, which gives no signal, to leave just these files.
func (r *exportRig) awaitFiles(want ...string) {
	r.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		var names []string
		for _, file := range must(os.ReadDir(filepath.Join(r.db.Dir(), "exports"))) {
			names = append(names, file.Name())
		}
		if slices.Equal(names, want) {
			return
		}
		if time.Now().After(deadline) {
			r.Fatalf("the folder holds %q, want %q", names, want)
		}
	}
}

func TestExportIsMadeOnceUntilItsTaskChanges(t *testing.T) {
	r := newExportRig(t)
	var clicks sync.WaitGroup
	var exports [8]store.Export
	for i := range exports {
		clicks.Go(func() { exports[i] = r.export(r.task.ID, eval.JSONL) })
	}
	clicks.Wait()
	first := exports[0]
	if len(slices.Compact(exports[:])) != 1 || strings.Count(r.read(first), "\n") != 20 || first.Partial {
		t.Fatalf("eight requests gave %+v", exports)
	}
	if again := r.export(r.task.ID, eval.JSONL); again != first {
		t.Errorf("an unchanged task was written again: %+v", again)
	}
	results := must(r.w.Results(t.Context(), r.task))
	must(results.Annotate(t.Context(), eval.Annotation{UserID: r.user, Note: "A late remark."}))
	if !strings.Contains(r.read(r.export(r.task.ID, eval.JSONL)), "A late remark.") {
		t.Error("the file lacks an annotation that was made before it was asked for")
	}
	if entries := must(r.w.Notifications(t.Context(), r.user, 10)); len(entries) != 2 {
		t.Errorf("want the task's entry and one export's, got %+v", entries)
	}
	if losses := must(r.w.Losses(t.Context(), r.task)); losses.Outputs != 20 || losses.Annotations != 1 || losses.Exports != 1 {
		t.Errorf("deleting the task would lose %+v", losses)
	}
}

func TestExportOfAnUnfinishedTaskSaysSo(t *testing.T) {
	r := newExportRig(t)
	arrived, release := r.hold()
	defer release()
	id := r.start(5, outputsOnly)
	<-arrived
	if name := jobs.FileName(t.Context(), r.export(id, eval.XLSX)); name != "task (2) results (partial).xlsx" {
		t.Errorf("the file is named %q", name)
	}
}

func TestInterruptedExportIsMadeAgain(t *testing.T) {
	r := newExportRig(t)
	whole, fatal := r.export(r.task.ID, eval.CSV), r.export(r.task.ID, eval.XLSX)
	want := r.read(whole)
	r.s.Close()
	r.exec(`UPDATE exports SET status = 'preparing'`)
	r.exec(`REPLACE INTO jobs (kind, subject, run_at, restarts) SELECT 'export', id, 0, iif(id = ?, 2, 0) FROM exports`, fatal.ID)
	file := filepath.Join(r.db.Dir(), "exports", "1.csv")
	r.ok(os.Rename(file, file+".part"))
	r.ok(os.Truncate(file+".part", 7))
	r.restart()
	if got := r.read(must(r.s.Exports.Wait(t.Context(), r.w, whole.ID))); got != want {
		t.Errorf("after the restart the file reads %q", got)
	}
	if fatal = must(r.s.Exports.Wait(t.Context(), r.w, fatal.ID)); !strings.Contains(fatal.Cause.String(), "stopped several times") {
		t.Errorf("an export that three restarts interrupted is %+v", fatal)
	}
	r.awaitFiles("1.csv")
	if bell := must(r.w.Bell(t.Context(), r.user)); bell.Unread != 3 || bell.Expecting {
		t.Errorf("after the restart the bell is %+v", bell)
	}
}

// newUpgradedRig opens the released build's fixture, once a statement has been run on it. It holds one export, a CSV file.
func newUpgradedRig(t *testing.T, statement string) *exportRig {
	r, dir := &exportRig{rig: &rig{T: t}, user: 1}, t.TempDir()
	files := must(zip.OpenReader("testdata/formats/1.zip"))
	defer files.Close()
	r.ok(os.CopyFS(dir, files))
	released := must(sql.Open("sqlite", filepath.Join(dir, store.FileName)))
	must(released.ExecContext(t.Context(), statement))
	r.ok(released.Close())

	r.db = must(store.Open(t.Context(), dir))
	r.w = r.db.In(store.DefaultWorkspaceID)
	t.Cleanup(func() { r.ok(r.db.Close()) })
	r.restart()
	t.Cleanup(r.s.Close)
	return r
}

func TestAnExportThatTheReleasedBuildLeftPreparingIsFinished(t *testing.T) {
	t.Parallel()
	r := newUpgradedRig(t, `UPDATE exports SET status = 'preparing'`)
	if got := r.read(must(r.s.Exports.Wait(t.Context(), r.w, 1))); !strings.Contains(got, "Question 1") {
		t.Errorf("the file reads %q", got)
	}
}

func TestAFileOfTheReleasedBuildIsKeptButWrittenAgainOnRequest(t *testing.T) {
	t.Parallel()
	r := newUpgradedRig(t, `UPDATE exports SET size = 3, finished_at = unixepoch() * 1000`)
	r.ok(os.MkdirAll(filepath.Join(r.db.Dir(), "exports"), 0o700))
	r.ok(os.WriteFile(filepath.Join(r.db.Dir(), "exports", "1.csv"), []byte("old"), 0o600))
	old := must(r.w.Export(t.Context(), 1))
	if got := r.read(old); got != "old" || !old.Outdated {
		t.Errorf("the file reads %q, and its record is %+v", got, old)
	}
	again := r.export(old.TaskID, eval.CSV)
	if got := r.read(again); again.ID != old.ID || !strings.Contains(got, "Question 1") {
		t.Errorf("a new request gave %+v, which reads %q", again, got)
	}
}

func TestTemporaryFilesOfAKilledProcessAreRemoved(t *testing.T) {
	r := newRig(t, 1)
	dir := must(r.s.TempDir())
	r.s.Close()
	r.ok(os.WriteFile(filepath.Join(dir, "excelize-1"), []byte("private"), 0o600))
	r.restart()
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("the folder still holds %v", left)
	}
}

func TestExportsAreCleanedUp(t *testing.T) {
	r := newExportRig(t)
	const day = 24 * time.Hour
	ancient, due := r.export(r.task.ID, eval.CSV), r.export(r.task.ID, eval.XLSX)
	r.export(r.task.ID, eval.JSONL)
	doomed := r.end(r.start(3, recordedQueries), eval.Succeeded, 0)
	r.export(doomed.ID, eval.CSV)
	// One file has a moment left, so only the timer can remove it.
	for id, age := range map[int64]time.Duration{ancient.ID: 31 * day, due.ID: 7*day - 300*time.Millisecond} {
		r.exec(`UPDATE exports SET finished_at = ? WHERE id = ?`, time.Now().Add(-age).UnixMilli(), id)
	}
	r.exec(`UPDATE notifications SET created_at = 0 WHERE export_id IS NULL`)
	r.ok(r.s.Delete(t.Context(), r.w, doomed.ID))
	r.awaitFiles("3.jsonl")
	entries := must(r.w.Notifications(t.Context(), r.user, 10))
	if len(entries) != 2 || entries[1].Export.ID != due.ID || r.s.Exports.HasFile(entries[1].Export) {
		t.Errorf("want a ready file's entry and an expired one's, got %+v", entries)
	}

	must(r.db.CreateWorkspace(t.Context(), "Other", r.user))
	r.ok(r.w.Delete(t.Context(), r.user))
	r.s.AbortWorkspace(r.w.ID)
	r.awaitFiles()
}

func TestFileNameSuitsAnyTaskName(t *testing.T) {
	alphabet, random := []rune("a .-/\\:\"*\r\n\x00;%é退😀\u202e"), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		taskName := make([]rune, random.IntN(eval.MaxNameLength+1))
		for i := range taskName {
			taskName[i] = alphabet[random.IntN(len(alphabet))]
		}
		name := jobs.FileName(t.Context(), store.Export{TaskName: string(taskName), Format: eval.JSONL, Partial: true})
		_, params, err := mime.ParseMediaType(mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		if err != nil || params["filename"] != name || len(name) > 255 || !utf8.ValidString(name) ||
			strings.ContainsAny(name, "/\\:\"*\r\n\x00\u202e") || strings.ContainsAny(name[:1], ". ") {
			t.Fatalf("%q gives %q (%v)", string(taskName), name, err)
		}
	}
}
