package main

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
	"assay/testdata"
)

// examplesFolder copies the manual's examples, with the fake provider in place of the model that they name.
func examplesFolder(t *testing.T) folder {
	f := newFolder(t)
	must(0, os.CopyFS(f.dir, must(fs.Sub(testdata.Examples, "examples"))))
	provider := llmtest.New(t, llmtest.Shop)
	for _, name := range must(fs.Glob(os.DirFS(f.dir), "*.yaml")) {
		f.write(name, strings.ReplaceAll(string(must(os.ReadFile(f.path(name)))), "http://127.0.0.1:11434/v1", provider.URL))
	}
	return f
}

// example makes one of the examples the folder's task file.
func (f folder) example(name string) { f.write("task.yaml", string(must(os.ReadFile(f.path(name))))) }

func TestEveryExampleRuns(t *testing.T) {
	headlines := map[string]string{
		"first-evaluation.yaml": "71% correct",
		"compare-prompts.yaml":  "with warranty is better than baseline",
		"rag.yaml":              "Retrieval missed it",
		"chatbot.yaml":          "4 independent conversations",
		"agent.yaml":            "Wrong argument",
	}
	for _, file := range must(fs.Glob(testdata.Examples, "examples/*.yaml")) {
		f, name := examplesFolder(t), path.Base(file)
		f.example(name)
		if got := f.run(0).stdout; headlines[name] == "" || !strings.Contains(got, headlines[name]) {
			t.Errorf("%s should say %q:\n%s", name, headlines[name], got)
		}
	}
}

func TestThePullRequestGuidesGateOpensAndCloses(t *testing.T) {
	f := examplesFolder(t)
	f.example("first-evaluation.yaml")
	f.run(0, "--out", f.path("main.jsonl"))
	gate := []string{"--against", f.path("main.jsonl"), "--fail-on-regression", "correctness", "--out", f.path("summary.md")}
	f.run(0, gate...)

	source := string(must(os.ReadFile(f.path("task.yaml"))))
	f.write("task.yaml", source[:strings.Index(source, "    Standard delivery")]+source[strings.Index(source, "scorers:"):])
	f.run(1, gate...)
	if summary := string(must(os.ReadFile(f.path("summary.md")))); !strings.Contains(summary, "is worse than") {
		t.Errorf("the summary reads:\n%s", summary)
	}
}
