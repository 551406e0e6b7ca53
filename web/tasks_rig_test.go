package web_test

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/webtest"
)

// taskRig is a site with an analyst, the set "faq" of ten rows, and the model "bot", which makes one call at a time.
// Each call takes 100 tokens and costs 0.1.
type taskRig struct {
	*webtest.Site
	t       testing.TB
	analyst *webtest.Client
	// gate, when locked, holds the provider's replies. arrived signals each call.
	gate    sync.RWMutex
	arrived chan struct{}
	// refusing makes the provider reject the key; tooLong makes it reject the row "Question 3.".
	refusing, tooLong atomic.Bool
}

func newTaskRig(t testing.TB) *taskRig {
	r := &taskRig{t: t, arrived: make(chan struct{}, 10_000)}
	provider := llmtest.New(t, r.respond)
	r.Site = webtest.New(t)
	r.analyst = r.As(store.Analyst)
	model := provider.Model("bot")
	model.Concurrency, model.InputPrice, model.OutputPrice = 1, new(1000.0), new(1000.0)
	must(r.Workspace.SaveModel(t.Context(), model, new(eval.Secret("a-key-of-bot"))))
	csv := "query,reference,output\n"
	for i := range 10 {
		csv += fmt.Sprintf("Question %d.,Answer %[1]d.,Answer %d.\n", i, i%8)
	}
	r.ImportSet(t, r.Workspace, "faq", csv)
	return r
}

func (r *taskRig) respond(call llmtest.Call) llmtest.Response {
	r.arrived <- struct{}{}
	r.gate.RLock()
	defer r.gate.RUnlock()
	switch {
	case r.refusing.Load():
		return llmtest.Response{Status: 401, Text: "Incorrect API key provided"}
	case r.tooLong.Load() && call.User == "Question 3.":
		return llmtest.Response{Status: 400, Text: "This model's maximum context length is 8 tokens"}
	}
	return llmtest.Response{Text: strings.Replace(call.User, "Question", "Answer", 1), InputTokens: 60, OutputTokens: 40}
}

// spec returns a task that calls the model, and so scores 1.
func (r *taskRig) spec(name string) eval.Spec {
	return eval.Spec{
		Name: name, Sets: []string{"faq"}, App: eval.App{Kind: eval.AppPrompt, Model: "bot", Prompt: "{{query}}"},
		Scorers: []eval.Scorer{{Name: "same", Kind: eval.ScorerRule, Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
	}
}

func (r *taskRig) run(spec eval.Spec) int64 { return r.RunTask(r.t, r.Workspace, spec).ID }

// recorded runs a task on the set's own outputs, which scores 0.8.
func (r *taskRig) recorded(name string) int64 {
	spec := r.spec(name)
	spec.App = eval.App{Kind: eval.AppRecorded}
	return r.run(spec)
}

// during runs a task while a switch of the provider's is on.
func (r *taskRig) during(fault *atomic.Bool, name string) int64 {
	fault.Store(true)
	defer fault.Store(false)
	return r.run(r.spec(name))
}

func (r *taskRig) capped(name string) int64 {
	spec := r.spec(name)
	spec.Cap.Tokens = 300
	return r.run(spec)
}

func (r *taskRig) draft(spec eval.Spec) int64 {
	return must(r.Workspace.SaveDraft(r.t.Context(), store.Submission{Spec: spec}))
}

// held starts a task, and returns once its first call is waiting for release.
func (r *taskRig) held(name string) (id int64, release func()) {
	for len(r.arrived) > 0 {
		<-r.arrived
	}
	r.gate.Lock()
	release = sync.OnceFunc(r.gate.Unlock)
	r.t.Cleanup(release)
	id = must(r.Jobs.Start(r.t.Context(), r.Workspace, store.Submission{Spec: r.spec(name)}))
	<-r.arrived
	return id, release
}

func (r *taskRig) rest(id int64) eval.Task { return must(r.Jobs.Wait(r.t.Context(), r.Workspace, id)) }

func taskPath(id int64, rest string) string { return fmt.Sprintf("/w/1/tasks/%d%s", id, rest) }

func taskRow(id int64) string { return fmt.Sprintf("#task-%d", id) }
