//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/tidwall/gjson"
)

// The two models share the calls in flight, since limits are by model.
const assayTask = `sets: [set.csv]
models:
  bot: {base_url: "%[1]s", model: bot, concurrency: %[2]d}
  judge: {base_url: "%[1]s", model: judge, concurrency: %[2]d}
app: {model: bot, prompt: "{{query}}"}
scorers:
  - {name: mentions, kind: rule, rules: [{op: contains, value: "{{reference}}"}]}
  - {name: correct, kind: judge, model: judge, prompt: "Does {{output}} agree with {{reference}}?"}
`

const assayLimitedTask = `sets: [set.csv]
models: {bot: {base_url: "%s", model: limited, concurrency: %d}}
app: {model: bot}
scorers: [{name: mentions, kind: rule, rules: [{op: contains, value: "{{reference}}"}]}]
`

const assayPythonTask = `sets: [set.csv]
app: {kind: recorded, column: recorded}
scorers:
  - name: mentions
    kind: python
    code: |
      def score(row):
          return row["reference"] in row["output"]
`

func (b *bench) assay(w work) cost {
	task, judged := fmt.Sprintf(assayTask, b.baseURL(w), callsInFlight/2), true
	if w.python {
		task, judged = assayPythonTask, false
	} else if w.limitedInFlight > 0 {
		task, judged = fmt.Sprintf(assayLimitedTask, b.baseURL(w), w.limitedInFlight), false
	}
	cmd := exec.Command(b.binary(), "run", "task.yaml", "--out", "results.jsonl")
	if w.workbook {
		cmd.Args = append(cmd.Args, "--out", "results.xlsx")
	}
	return b.timeRun(w, map[string]string{"task.yaml": task}, cmd, func(line gjson.Result) bool {
		return line.Get("scores.mentions").Int() == 1 && (!judged || line.Get("scores.correct").Int() == 1)
	})
}

const promptfooTask = `prompts: ["{{query}}"]
providers: [{id: "openai:chat:bot", config: {apiBaseUrl: "%[1]s", apiKey: none}}]
tests: file://set.csv
defaultTest:
  options:
    provider: {id: "openai:chat:judge", config: {apiBaseUrl: "%[1]s", apiKey: none}}
  assert:
    - {type: contains, value: "{{reference}}"}
    - {type: llm-rubric, value: "Agrees with {{reference}}"}
`

const promptfooPythonTask = `prompts: ["{{recorded}}"]
providers: [echo]
tests: file://set.csv
defaultTest:
  assert: [{type: python, value: "context['vars']['reference'] in output"}]
`

func (b *bench) runPromptfoo(w work) cost {
	task := fmt.Sprintf(promptfooTask, b.baseURL(w))
	if w.python {
		task = promptfooPythonTask
	}
	cmd := exec.Command(b.promptfoo, "eval", "-c", "task.yaml", "-o", "results.jsonl", "-j", strconv.Itoa(callsInFlight),
		"--no-cache", "--no-table", "--no-progress-bar")
	cmd.Env = append(os.Environ(), "PROMPTFOO_CONFIG_DIR=home", "PROMPTFOO_DISABLE_TELEMETRY=1", "PROMPTFOO_DISABLE_UPDATE=1")
	return b.timeRun(w, map[string]string{"task.yaml": task}, cmd, func(line gjson.Result) bool {
		return line.Get("success").Bool()
	})
}
