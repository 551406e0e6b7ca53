//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// gated returns a provider that announces each call, and answers it once the gate lets it.
func gated(t *testing.T) (provider *llmtest.Server, arrived, gate chan struct{}) {
	arrived, gate = make(chan struct{}, 100), make(chan struct{}, 100)
	return llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		arrived <- struct{}{}
		select {
		case <-gate:
		case <-call.Context.Done():
		}
		return answer(call)
	}), arrived, gate
}

// watch starts a command, whose standard error signals once it holds a text.
func (f folder) watch(cmd *exec.Cmd, text string) *signalWriter {
	stderr := &signalWriter{text: text, seen: make(chan struct{})}
	cmd.Stderr = stderr
	webtest.Check(f, cmd.Start())
	return stderr
}

func TestSignalSuspendsTheTaskOnTheServer(t *testing.T) {
	provider, arrived, gate := gated(t)
	site, f := webtest.New(t), newFolder(t)
	equip(t, site.Workspace, provider)
	f.task(provider, 12, "app: {model: bot}")
	cmd := f.command(f.runArgs([]string{"--server", site.URL, "--out", f.path("r.jsonl")})...)
	stderr := f.watch(cmd, "Stopping")
	for range 4 {
		<-arrived
	}
	webtest.Check(t, cmd.Process.Signal(os.Interrupt))
	<-stderr.seen
	close(gate)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitIncomplete || provider.Calls() != 4 {
		t.Fatalf("%v after %d calls:\n%s", err, provider.Calls(), &stderr.all)
	}
	if stored := bytes.Count(must(os.ReadFile(f.path("r.jsonl"))), []byte(`"output":"Answer`)); stored != 4 {
		t.Errorf("the interrupted run wrote %d outputs", stored)
	}
	if f.run(0, "--server", site.URL); provider.Calls() != 12 {
		t.Errorf("12 rows took %d calls", provider.Calls())
	}
}

// serve starts a server, and returns the address that its log gives.
func (f folder) serve(address string) (*exec.Cmd, string) {
	cmd := f.command("--addr", address, "--data", f.path("server"), "--log-format", "json")
	log := bufio.NewScanner(must(cmd.StderrPipe()))
	webtest.Check(f, cmd.Start())
	f.Cleanup(func() { _ = cmd.Wait() }) // the test's context kills it
	var entry struct{ Address string }
	for entry.Address == "" && log.Scan() {
		webtest.Check(f, json.Unmarshal(log.Bytes(), &entry))
	}
	return cmd, entry.Address
}

func TestRunOutlivesARestartOfTheServer(t *testing.T) {
	provider, arrived, gate := gated(t)
	f := newFolder(t)
	db := must(store.Open(t.Context(), f.path("server")))
	equip(t, db.In(store.DefaultWorkspaceID), provider)
	webtest.Check(t, db.Close())
	server, address := f.serve("127.0.0.1:0")
	webtest.Check(t, f.command("health", "--addr", address).Run())

	f.task(provider, 12, "app: {model: bot}")
	var stdout strings.Builder
	cmd := f.command(f.runArgs([]string{"--server", "http://" + address, "--json"})...)
	cmd.Stdout = &stdout
	progress := bufio.NewScanner(must(cmd.StderrPipe()))
	webtest.Check(t, cmd.Start())
	await := func(text string) {
		for !strings.Contains(progress.Text(), text) {
			if !progress.Scan() {
				t.Fatalf("the command ended without saying %q", text)
			}
		}
	}
	await("0/12")
	<-arrived
	webtest.Check(t, server.Process.Kill())
	_ = server.Wait() // it reports the kill
	await("Trying again")
	close(gate)
	f.serve(address)
	await("12/12")
	if err := cmd.Wait(); err != nil || (outcome{stdout: stdout.String()}).summary().Status != "succeeded" {
		t.Errorf("%v: %s", err, &stdout)
	}
}
