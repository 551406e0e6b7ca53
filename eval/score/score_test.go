package score_test

import (
	"encoding/json"
	"io"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
	"assay/eval/python"
	"assay/eval/score"
)

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	os.Exit(m.Run())
}

var header = eval.NewHeader(
	[]string{"Question", "Best Answer", "note", "output"},
	eval.Roles{Query: "Question", Reference: "Best Answer", Output: "output"},
)

func newEnv() score.Env {
	return score.Env{Scope: eval.Scope{Header: header, Output: true, Passages: true, Latency: true}}
}

func newCase(output, reference string, passages ...string) eval.Case {
	row := eval.Row{Header: header, Cells: []string{"How long does a refund take?", reference, "", "recorded"}}
	return eval.Case{Row: row, Output: output, Passages: passages}
}

func parse(t testing.TB, text string) eval.Scorer {
	t.Helper()
	var spec eval.Scorer
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&spec); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return spec
}

// check checks a scorer that must be valid, and that a second check must leave as it is.
func check(t testing.TB, text string, env score.Env) (eval.Scorer, []eval.Metric) {
	t.Helper()
	spec, metrics, err := score.Check(t.Context(), parse(t, text), env)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	again, metricsAgain, err := score.Check(t.Context(), spec, env)
	if err != nil || !reflect.DeepEqual(again, spec) || !reflect.DeepEqual(metricsAgain, metrics) {
		t.Fatalf("%s changed when checked again: %+v, %v", text, again, err)
	}
	return spec, metrics
}

func build(t testing.TB, text string, env score.Env) score.Scorer {
	t.Helper()
	spec, metrics := check(t, text, env)
	scorer, err := score.New(spec, env)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if closer, ok := scorer.(io.Closer); ok {
		t.Cleanup(func() { closer.Close() })
	}
	if !reflect.DeepEqual(scorer.Metrics(), metrics) {
		t.Fatalf("%s has the metrics %+v, but was checked as %+v", text, scorer.Metrics(), metrics)
	}
	return scorer
}

func wantError(t *testing.T, verdict eval.Verdict, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || verdict.Settled() {
			t.Errorf("got %+v and the error %v, want only an error with %q", verdict, err, part)
		}
	}
}

type memo map[string]json.RawMessage

func (m memo) Get(step string) (json.RawMessage, bool) {
	reply, ok := m[step]
	return reply, ok
}

func (m memo) Put(step string, reply json.RawMessage) error {
	m[step] = reply
	return nil
}

// script is a judge that gives prepared responses in order, and then the last one again.
type script struct {
	env   score.Env
	mu    sync.Mutex
	calls []llmtest.Call
}

func newScript(t *testing.T, responses ...llmtest.Response) *script {
	s := &script{env: newEnv()}
	model := llmtest.New(t, func(call llmtest.Call) llmtest.Response {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, call)
		return responses[min(len(s.calls), len(responses))-1]
	}).Model("j")
	model.Temperature = new(0.9)
	client := llm.NewPool().Client(model, llmtest.Access("", eval.Limits{}))
	s.env.Model = func(string) *llm.Client { return client }
	return s
}

func replies(t *testing.T, texts ...string) *script {
	responses := make([]llmtest.Response, len(texts))
	for i, text := range texts {
		responses[i].Text = text
	}
	return newScript(t, responses...)
}

func (s *script) wantCalls(t *testing.T, want int) []llmtest.Call {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.calls) != want {
		t.Fatalf("the judge got %d calls, want %d", len(s.calls), want)
	}
	return s.calls
}
