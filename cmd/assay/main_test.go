package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval/knowledge/extract"
	"assay/eval/llm/llmtest"
	"assay/eval/python"
)

// asCommand makes the test binary act as assay itself, for tests that need a real process.
const asCommand = "ASSAY_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	extract.ServeIfWorker()
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// folder is a user's folder, with a task file and a data directory.
type folder struct {
	*testing.T
	dir string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (f folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f folder) write(name, text string) {
	if err := os.MkdirAll(filepath.Dir(f.path(name)), 0o700); err != nil {
		f.Fatal(err)
	}
	if err := os.WriteFile(f.path(name), []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
}

// task writes faq.csv, and task.yaml with the models "bot", "worse" and "judge" on the provider.
func (f folder) task(provider *llmtest.Server, rows int, rest string) {
	var set strings.Builder
	set.WriteString("Question,Best Answer\n")
	for i := range rows {
		fmt.Fprintf(&set, "Question %d.,Answer %d.\n", i, i)
	}
	f.write("faq.csv", set.String())
	f.write("task.yaml", fmt.Sprintf(`name: refunds
sets: [faq.csv]
columns: {reference: Best Answer}
models:
  bot: {base_url: "%[1]s", model: bot, concurrency: 4}
  worse: {base_url: "%[1]s", model: worse}
  judge: {base_url: "%[1]s", model: judge, concurrency: 4}
%s`, provider.URL, rest))
}

const judged = `app: {kind: prompt, model: bot, prompt: "{{query}}"}
scorers:
  - {name: correct, kind: judge, model: judge, prompt: "Is {{output}} like {{reference}}?"}
  - {name: mentions, kind: rule, rules: [{op: contains, value: "{{reference}}"}]}
`

// answer is right unless the model is "worse" or the question's number ends in 9. The judge sees which.
func answer(call llmtest.Call) llmtest.Response {
	switch {
	case call.Model == "judge" && strings.Contains(call.User, "Wrong"):
		return llmtest.Response{Text: `{"reason": "It differs.", "score": 0}`}
	case call.Model == "judge":
		return llmtest.Response{Text: `{"reason": "It agrees.", "score": 1}`}
	case call.Model == "worse" || strings.HasSuffix(call.User, "9."):
		return llmtest.Response{Text: "Wrong."}
	}
	return llmtest.Response{Text: strings.Replace(call.User, "Question", "Answer", 1)}
}

type outcome struct {
	status         int
	stdout, stderr string
}

func (f folder) runArgs(args []string) []string {
	return append([]string{"run", f.path("task.yaml"), "--data", f.path("data")}, args...)
}

// run runs the task file in this process, and checks the exit status.
func (f folder) run(status int, args ...string) outcome {
	f.Helper()
	var stdout, stderr bytes.Buffer
	got := outcome{execute(f.Context(), f.runArgs(args), &stdout, &stderr), stdout.String(), stderr.String()}
	if got.status != status {
		f.Fatalf("exit status %d, want %d\n%s%s", got.status, status, got.stdout, got.stderr)
	}
	return got
}

// command returns assay as a child process.
func (f folder) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(f.Context(), must(os.Executable()), args...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// summary is the part of --json that the tests hold to the documented names.
type summary struct {
	Name, Status string
	Rows         int
	Variants     []struct {
		Name    string
		Metrics map[string]struct {
			Mean, Low, High *float64
			Scored, Errors  int
		}
		VersusBaseline map[string]struct{ Difference, Low, High float64 } `json:"versus_baseline"`
	}
}

func (o outcome) summary() (s summary) {
	if err := json.Unmarshal([]byte(o.stdout), &s); err != nil {
		panic(err)
	}
	return s
}
