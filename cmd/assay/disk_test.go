//go:build unix

package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"database/sql"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pressly/goose/v3"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// withSmallDisk makes a command unable to grow any file past a few megabytes.
func withSmallDisk(cmd *exec.Cmd) *exec.Cmd {
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 8000; exec "$@"`, "sh"}, cmd.Args...)
	return cmd
}

func wantFailure(t *testing.T, cmd *exec.Cmd, status int, parts ...string) {
	t.Helper()
	output, err := cmd.CombinedOutput()
	for _, part := range parts {
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), part) {
			t.Errorf("%q: want status %d and %q, got %v: %s", cmd.Args[1:], status, part, err, output)
		}
	}
}

func TestADiskThatTakesNoMoreIsNamedByTheCommand(t *testing.T) {
	f := newFolder(t)
	f.task(llmtest.New(t, func(llmtest.Call) llmtest.Response {
		return llmtest.Response{Text: strings.Repeat("long ", 40_000)}
	}), 60, "app: {model: bot}")
	wantFailure(t, withSmallDisk(f.command(f.runArgs(nil)...)), exitIncomplete, store.DiskRefused.Error())
	f.run(0)
	wantFailure(t, withSmallDisk(f.command("backup", "--data", f.path("data"), f.path("backup.db"))), exitIncomplete,
		store.DiskRefused.Error(), f.dir)
	if left := must(filepath.Glob(f.path("*backup*"))); left != nil {
		t.Errorf("the backup has left %q", left)
	}
}

func TestAnUpgradeWithoutRoomSaysHowMuchItNeedsAndChangesNothing(t *testing.T) {
	f := newFolder(t)
	raw := must(sql.Open("sqlite", f.path(store.FileName)+"?_journal_mode=WAL"))
	must(must(goose.NewProvider(goose.DialectSQLite3, raw, os.DirFS("../../store/migrations"))).UpTo(t.Context(), 7))
	must(raw.Exec(`INSERT INTO users (name, password_hash, created_at) VALUES ('ann', hex(randomblob(5000000)), 0)`))
	webtest.Check(t, raw.Close())
	before := must(os.ReadFile(f.path(store.FileName)))

	wantFailure(t, withSmallDisk(f.command("user", "list", "--data", f.dir)), exitBadInput, "needs 11 MB free", "TMPDIR")
	if left := must(filepath.Glob(f.path("assay-*"))); left != nil {
		t.Errorf("the upgrade has left %q", left)
	}
	if !bytes.Equal(before, must(os.ReadFile(f.path(store.FileName)))) {
		t.Error("the file has changed")
	}
	if output, err := f.command("user", "list", "--data", f.dir).CombinedOutput(); err != nil || !bytes.Contains(output, []byte("ann")) {
		t.Errorf("with room, the command says %s (%v)", output, err)
	}
}

func TestADiskThatTakesNoMoreIsNamedByPagesAndTheAPI(t *testing.T) {
	site := webtest.New(t)
	admin := site.As(store.Admin)
	api := admin.API()
	must(site.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "manual"}))
	site.Jobs.Close()
	server := withSmallDisk(newFolder(t).command("serve", "--addr", "127.0.0.1:0", "--data", site.DB.Dir()))
	greeting := bufio.NewReader(must(server.StdoutPipe()))
	webtest.Check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's end kills it
	site.URL = strings.TrimSpace(strings.TrimPrefix(must(greeting.ReadString('\n')), "Assay is running at"))

	text := strings.Repeat(rand.Text()+" ", 180_000)
	admin.Post("/w/1/knowledge/1/documents/new", url.Values{"name": {"long"}, "text": {text}}).
		WantStatus(http.StatusInsufficientStorage).WantText("main", store.DiskRefused.Error())
	reply := api.Upload("/api/v1/sets", nil, "file", "faq.csv", []byte("question\n"+strings.ReplaceAll(text, " ", "\n")))
	if reply.WantStatus(http.StatusInsufficientStorage); !strings.Contains(reply.Body, store.DiskRefused.Error()) {
		t.Errorf("the API says %s", reply.Body)
	}
	api.Get("/api/v1/sets").WantStatus(http.StatusOK)
}

func TestAReadOnlyFolderIsNamed(t *testing.T) {
	t.Run("after a clean stop", func(t *testing.T) { wantReadOnlyFolderNamed(t, nil) })
	t.Run("with a log left by a crash", func(t *testing.T) { wantReadOnlyFolderNamed(t, func(log []byte) []byte { return log }) })
	for name, size := range map[string]int{"with an empty log": 0, "with only the log's header": 32, "with a torn log": 1000} {
		t.Run(name, func(t *testing.T) {
			wantReadOnlyFolderNamed(t, func(log []byte) []byte { return log[:min(len(log), size)] })
		})
	}
}

// With leftOfLog, a server is killed first, and that much of its write-ahead log stays.
func wantReadOnlyFolderNamed(t *testing.T, leftOfLog func([]byte) []byte) {
	f := newFolder(t)
	f.task(llmtest.New(t, answer), 1, "app: {model: bot}")
	f.run(0)
	if leftOfLog != nil {
		server := f.command("serve", "--addr", "127.0.0.1:0", "--data", f.path("data"))
		greeting := bufio.NewReader(must(server.StdoutPipe()))
		webtest.Check(t, server.Start())
		must(greeting.ReadString('\n'))
		webtest.Check(t, server.Process.Kill())
		_ = server.Wait() // it reports the kill
		log := "data/" + store.FileName + "-wal"
		f.write(log, string(leftOfLog(must(os.ReadFile(f.path(log))))))
	}
	f.write("assay", string(must(os.ReadFile(must(os.Executable())))))
	for _, path := range append(must(filepath.Glob(f.path("*"))), append(must(filepath.Glob(f.path("data/*"))), f.dir)...) {
		webtest.Check(t, os.Chmod(path, 0o555))
		t.Cleanup(func() { webtest.Check(t, os.Chmod(path, 0o755)) })
	}
	webtest.Check(t, os.Chmod(filepath.Dir(f.dir), 0o755))
	for status, commands := range map[int][][]string{
		exitBadInput: {
			f.runArgs(nil),
			{"serve", "--addr", "127.0.0.1:0", "--data", f.path("data")},
			{"serve", "--addr", "127.0.0.1:0", "--data", f.path("new")},
			{"user", "list", "--data", f.path("data")},
		},
		exitIncomplete: {{"backup", "--data", f.path("data"), f.path("backup.db")}},
	} {
		for _, args := range commands {
			cmd := f.command(args...)
			cmd.Path = f.path("assay")
			if os.Getuid() == 0 { // nothing is read-only to root
				const nobody = 65534
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
			}
			wantFailure(t, cmd, status, store.DiskReadOnly.Error(), f.dir)
		}
	}
}
