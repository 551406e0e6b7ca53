package jobs_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/eval/plan"
	"assay/eval/report"
	"assay/jobs"
	"assay/store"
	"assay/store/storetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a scheduler on a real database, with the models "bot" and "judge" saved on a fake provider.
type rig struct {
	*testing.T
	db       *store.DB
	w        store.Workspace
	s        *jobs.Scheduler
	provider *llmtest.Server

	mu      sync.Mutex
	respond func(llmtest.Call) llmtest.Response
	calls   map[string]int
}

// honest answers "Question 7" with "Answer 7", and judges every answer to be right.
func honest(call llmtest.Call) llmtest.Response {
	if call.Model == "judge" {
		return llmtest.Response{Text: `{"reason": "It agrees.", "score": 1}`}
	}
	return llmtest.Response{Text: strings.Replace(call.User, "Question", "Answer", 1), Chunks: 3}
}

func newRig(t *testing.T, concurrency int) *rig {
	t.Parallel()
	r := &rig{T: t, db: storetest.Open(t), respond: honest, calls: map[string]int{}}
	r.w = r.db.In(store.DefaultWorkspaceID)
	r.provider = llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		r.mu.Lock()
		respond := r.respond
		r.calls[call.Model]++
		r.mu.Unlock()
		return respond(call)
	})
	for _, name := range []string{"bot", "judge"} {
		model := r.provider.Model(name)
		model.Concurrency, model.InputPrice, model.OutputPrice = concurrency, new(1.0), new(2.0)
		must(r.w.SaveModel(t.Context(), model, new(eval.Secret("key-of-"+name))))
	}
	r.restart()
	t.Cleanup(func() { r.s.Close() })
	return r
}

func (r *rig) restart() {
	if r.s != nil {
		r.s.Close()
	}
	r.s = must(jobs.New(r.db, slog.New(slog.DiscardHandler)))
	r.s.Serve()
}

func (r *rig) answer(respond func(llmtest.Call) llmtest.Response) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.respond = respond
}

func (r *rig) callsTo(model string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.calls[model]
}

// hold makes calls wait until release, and signals each arrival.
func (r *rig) hold() (arrived <-chan struct{}, release func()) {
	signal, gate := make(chan struct{}, 10_000), make(chan struct{})
	r.answer(func(call llmtest.Call) llmtest.Response {
		signal <- struct{}{}
		select {
		case <-gate:
		case <-call.Context.Done():
		}
		return honest(call)
	})
	return signal, func() { close(gate) }
}

func (r *rig) editModel(name string, key *eval.Secret, edit func(*eval.Model)) {
	for _, model := range must(r.w.Models(r.Context())) {
		if model.Name == name {
			edit(&model)
			must(r.w.SaveModel(r.Context(), model, key))
		}
	}
}

func (r *rig) importText(name, text string) eval.Set {
	path := filepath.Join(r.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.Fatal(err)
	}
	return must(r.s.Imports.FromFile(r.Context(), r.w, jobs.Upload{Path: path, FileName: name})).Set
}

func (r *rig) questions(rows int) string {
	var text strings.Builder
	text.WriteString("query,reference,context\n")
	for i := range rows {
		fmt.Fprintf(&text, "Question %d.,Answer %d.,Passage %d.\n", i, i, i)
	}
	return r.importText(fmt.Sprintf("%d.csv", rows), text.String()).Name
}

const (
	outputsOnly = "app: {model: bot}\n"
	judged      = outputsOnly + `
scorers:
  - {name: correct, kind: judge, model: judge, prompt: "Is {{output}} like {{reference}}?"}
  - {name: same, kind: rule, rules: [{op: equals, value: "{{reference}}"}]}
`
)

func (r *rig) submission(rows int, yaml string) store.Submission {
	spec := must(plan.Parse([]byte(yaml))).Spec
	spec.Name = must(r.w.FreeTaskName(r.Context(), "task"))
	if rows > 0 {
		spec.Sets = []string{r.questions(rows)}
	}
	return store.Submission{Spec: spec}
}

func (r *rig) start(rows int, yaml string) int64 {
	return must(r.s.Start(r.Context(), r.w, r.submission(rows, yaml)))
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// end waits for a task to come to rest, and checks its status and error count.
func (r *rig) end(id int64, status eval.Status, errors int) eval.Task {
	r.Helper()
	task := must(r.s.Wait(r.Context(), r.w, id))
	if task.Status != status || task.Progress.Errors != errors {
		r.Fatalf("the task is %s with %+v (%s); want %s with %d errors", task.Status, task.Progress, task.Cause.String(), status, errors)
	}
	return task
}

func (r *rig) summary(id int64) *report.Summary {
	results := must(r.w.TaskResults(r.Context(), id))
	return must(report.Summarize(r.Context(), results.Task(), results))
}

func (r *rig) lines(id int64) []eval.Line {
	var lines []eval.Line
	for line, err := range must(r.w.TaskResults(r.Context(), id)).Lines(r.Context()) {
		lines = append(lines, must(line, err))
	}
	return lines
}

// wantPerfect checks that every row scored 1 on both of judged's metrics.
func (r *rig) wantPerfect(id int64, rows int) {
	r.Helper()
	for _, name := range []string{"correct", "same"} {
		if m := r.summary(id).Variants[0].Metrics[name]; m.Scored != rows || m.Errors != 0 || *m.Mean != 1 {
			r.Errorf("%s has %d scored and %d errors, mean %v; want %d perfect rows", name, m.Scored, m.Errors, *m.Mean, rows)
		}
	}
}

func (r *rig) wantCalls(bot, judge int) {
	r.Helper()
	if r.callsTo("bot") != bot || r.callsTo("judge") != judge {
		r.Errorf("made %d application and %d judge calls, want %d and %d", r.callsTo("bot"), r.callsTo("judge"), bot, judge)
	}
}
