package main

import (
	"bytes"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/llm/llmtest"
	"assay/web/webtest"
)

// lockers writes a folder of documents and a task file, and returns the arguments that write questions from them.
func (f folder) lockers(provider *llmtest.Server, args ...string) []string {
	f.write("docs/north.md", llmtest.Lockers(100, 30))
	f.write("docs/south.md", llmtest.Lockers(200, 30))
	f.task(provider, 1, "app: {model: bot}")
	return append([]string{"questions", f.path("docs"), "--data", f.path("data"), "--models", f.path("task.yaml"), "--model", "bot"}, args...)
}

// wantCommand runs any command in this process, and checks its exit status and a part of what it says.
func (f folder) wantCommand(status int, says string, args ...string) {
	f.Helper()
	var stdout, stderr bytes.Buffer
	if got := execute(f.Context(), args, &stdout, &stderr); got != status || !strings.Contains(stdout.String()+stderr.String(), says) {
		f.Fatalf("exit status %d, want %d and %q\n%s%s", got, status, says, &stdout, &stderr)
	}
}

func TestQuestionsFromAFolderBecomeASetThatSaysItIsModelWritten(t *testing.T) {
	t.Parallel()
	f, provider := newFolder(t), llmtest.New(t, llmtest.WriteQuestion)
	f.wantCommand(0, "11 calls", f.lockers(provider, "--count", "10", "--estimate")...)
	f.wantCommand(2, "between 1 and 500", f.lockers(provider, "--count", "501")...)
	f.wantCommand(2, ".xlsx or .jsonl", f.lockers(provider, "--out", f.path("q.txt"))...)
	f.wantCommand(2, "with --models", "questions", f.path("docs"), "--data", f.path("data"))
	f.wantCommand(2, "no prices", f.lockers(provider, "--cap-cost", "1")...)
	if provider.Calls() != 0 {
		t.Fatalf("%d calls were made unasked", provider.Calls())
	}
	f.wantCommand(3, "reached its cap", f.lockers(provider, "--count", "10", "--cap-tokens", "1")...)
	f.wantCommand(0, "10 of 10", f.lockers(provider, "--count", "10", "--out", f.path("q.xlsx"), "--out", f.path("q.jsonl"))...)
	if provider.Calls() != 11 {
		t.Errorf("made %d calls", provider.Calls())
	}
	for _, file := range []string{"q.xlsx", "q.jsonl"} {
		f.write("task.yaml", "name: first\nsets: ["+file+"]\nmodels: {bot: {base_url: '"+provider.URL+"', model: bot}}\napp: {model: bot}")
		f.wantCommand(0, "This set is model-written.", f.runArgs(nil)...)
	}
}

func TestKilledWritingPaysTwiceOnlyForCallsInFlight(t *testing.T) {
	t.Parallel()
	const count, calls, answeredBeforeKill, concurrency = 30, 33, 9, 4
	var left, answered atomic.Int32
	hanging := make(chan struct{}, 100)
	provider := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		if left.Add(-1) < 0 {
			hanging <- struct{}{}
			return llmtest.Response{Hang: true}
		}
		answered.Add(1)
		return llmtest.WriteQuestion(call)
	})
	f := newFolder(t)
	args := f.lockers(provider, "--out", f.path("q.jsonl"))
	for range 2 {
		left.Store(answeredBeforeKill)
		cmd := f.command(args...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Once every slot holds a call that hangs, each earlier reply must have been stored.
		for range concurrency {
			<-hanging
		}
		if err := cmd.Process.Kill(); err != nil || cmd.Wait() == nil {
			t.Fatalf("the process outran its kill: %v", err)
		}
	}
	left.Store(1000)
	f.wantCommand(0, "Failed a check: 0. Calls: 33.", args...)
	if lines := bytes.Count(must(os.ReadFile(f.path("q.jsonl"))), []byte("\n")); lines != count || answered.Load() != calls {
		t.Errorf("%d questions took %d replies", lines, answered.Load())
	}
}

func TestQuestionsAreWrittenOnAServer(t *testing.T) {
	site, f := webtest.New(t), newFolder(t)
	equip(t, site.Workspace, llmtest.New(t, llmtest.WriteQuestion))
	base := must(site.Workspace.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Help"}))
	must(site.Workspace.SaveDocument(t.Context(), base, 0, knowledge.Document{Name: "north.md", Text: llmtest.Lockers(100, 9)}))
	f.wantCommand(2, "no knowledge base named", "questions", "Other", "--server", site.URL)
	f.wantCommand(2, "Choose a model", "questions", "Help", "--server", site.URL)
	f.wantCommand(0, "3 of 3", "questions", "Help", "--server", site.URL, "--model", "bot", "--count", "3", "--out", f.path("q.jsonl"))
	if file := string(must(os.ReadFile(f.path("q.jsonl")))); strings.Count(file, `"source":"north.md"`) != 2 {
		t.Errorf("the file is %s", file)
	}
}
