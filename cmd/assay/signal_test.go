//go:build unix

package main

import (
	"bytes"
	"database/sql"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"assay/eval/llm/llmtest"
)

// Both models allow four calls at once.
const callsInFlight = 8

func TestKilledTaskContinuesAndPaysTwiceOnlyForCallsInFlight(t *testing.T) {
	const rows, kills = 600, 20
	calm := newFolder(t)
	calm.task(llmtest.New(t, answer), rows, judged)
	want := calm.run(0, "--json").summary()

	var fuse atomic.Int32
	blown := make(chan struct{}, 1)
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if fuse.Add(-1) == 0 {
			blown <- struct{}{}
		}
		if fuse.Load() < -callsInFlight && fuse.Load() > -1_000_000 {
			return llmtest.Response{Hang: true} // a slow kill must not let the task finish
		}
		return answer(call)
	})
	f, random := newFolder(t), rand.New(rand.NewPCG(20, 27))
	f.task(provider, rows, judged)
	for kill := range kills {
		// The first process starts the task. After it, servers and the command take turns at continuing it.
		cmd := f.command(f.runArgs(nil)...)
		if kill%2 == 1 {
			cmd = f.command("serve", "--addr", "127.0.0.1:0", "--data", f.path("data"))
		}
		fuse.Store(1 + random.Int32N(40))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-blown
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatalf("process %d outran its kill: %v", kill, err)
		}
	}
	fuse.Store(-1_000_000)

	if got := f.run(0, "--json", "--out", f.path("r.jsonl")).summary(); !reflect.DeepEqual(got, want) {
		t.Errorf("the summary is %+v, want %+v", got, want)
	}
	if lines := bytes.Count(must(os.ReadFile(f.path("r.jsonl"))), []byte("\n")); lines != rows {
		t.Errorf("the results have %d lines", lines)
	}
	if twice := provider.Calls() - 2*rows; twice > kills*callsInFlight {
		t.Errorf("%d calls were paid twice", twice)
	}
	db := must(sql.Open("sqlite", f.path("data/assay.db")))
	defer db.Close()
	var integrity string
	if err := db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity); err != nil || integrity != "ok" {
		t.Errorf("the integrity check says %q (%v)", integrity, err)
	}
}

// signalWriter collects a process's output, and signals once it holds a text.
type signalWriter struct {
	text string
	seen chan struct{}
	all  strings.Builder
}

func (w *signalWriter) Write(p []byte) (int, error) {
	had := strings.Contains(w.all.String(), w.text)
	if w.all.Write(p); !had && strings.Contains(w.all.String(), w.text) {
		close(w.seen)
	}
	return len(p), nil
}

func TestSignalLetsCallsInFlightFinishAndStoresThem(t *testing.T) {
	arrived, gate := make(chan struct{}, 100), make(chan struct{}, 100)
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		arrived <- struct{}{}
		<-gate
		return answer(call)
	})
	f := newFolder(t)
	f.task(provider, 12, "app: {model: bot}")
	for i, test := range []struct {
		signal os.Signal
		args   []string
		status int
	}{
		{os.Interrupt, f.runArgs([]string{"--out", f.path("r.jsonl")}), exitIncomplete},
		{syscall.SIGTERM, []string{"serve", "--addr", "127.0.0.1:0", "--data", f.path("data")}, 0},
	} {
		cmd, stderr := f.command(test.args...), &signalWriter{text: "Stopping", seen: make(chan struct{})}
		cmd.Stderr = stderr
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for range 4 {
			<-arrived
		}
		if err := cmd.Process.Signal(test.signal); err != nil {
			t.Fatal(err)
		}
		<-stderr.seen
		for range 4 {
			gate <- struct{}{}
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() != test.status || provider.Calls() != 4*(i+1) {
			t.Fatalf("%v after %d calls:\n%s", err, provider.Calls(), &stderr.all)
		}
		f.requeue()
	}
	if stored := bytes.Count(must(os.ReadFile(f.path("r.jsonl"))), []byte(`"output":"`)); stored < 4 {
		t.Errorf("the interrupted run wrote %d outputs", stored)
	}
	close(gate)
	if f.run(0); provider.Calls() != 12 {
		t.Errorf("12 rows took %d calls", provider.Calls())
	}
}

// requeue does to a suspended task what the Resume button would, for the next server to find.
func (f folder) requeue() {
	db := must(sql.Open("sqlite", f.path("data/assay.db")))
	defer db.Close()
	must(db.Exec(`UPDATE tasks SET status = 'queued' WHERE status = 'suspended'`))
}
