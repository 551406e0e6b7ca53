// Package score turns outputs into scores: judges, rules, Python, the RAG metrics and the pairwise judge.
package score

import (
	"context"
	"encoding/json"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/python"
	"assay/eval/text"
)

// Scorer scores outputs. It is safe for concurrent use. One that holds resources is also an io.Closer.
type Scorer interface {
	Metrics() []eval.Metric
	// Score's error is that row's error, unless it wraps eval.Halt, call.ErrStopped, the context's error or the Memo's.
	Score(ctx context.Context, c eval.Case, memo Memo) (eval.Verdict, error)
}

// Memo keeps paid replies across a crash. A scorer that makes several calls in sequence looks each one up before
// calling, and puts each validated reply but the last.
type Memo interface {
	Get(step string) (json.RawMessage, bool)
	Put(step string, reply json.RawMessage) error
}

// Env is what scorers are checked against and built from.
type Env struct {
	Scope  eval.Scope
	Model  func(name string) *llm.Client
	Python *python.Runtime
	// Language is the tag of the language of judges' reasons, or "" for English.
	Language string
	// Templates are the workspace's own.
	Templates []eval.JudgeTemplate
	// Metrics are those that are wanted of the task's scorers, when they are built. A scorer may skip calls for others.
	Metrics []eval.Metric
}

// Check returns the scorer with every default filled in, and its metrics. Checking the result again changes nothing.
// Bad input comes back as eval.Problems, by key. Names and models are the caller's to check.
func Check(ctx context.Context, spec eval.Scorer, env Env) (eval.Scorer, []eval.Metric, error) {
	k := KindOf(spec.Kind)
	if k.Name == "" {
		return spec, nil, unknownKind(spec.Kind)
	}
	var keys []string
	for _, key := range k.Keys {
		keys = append(keys, key.Name)
	}
	problems := append(strayKeys(spec, text.New("A %s scorer", spec.Kind), keys, "name", "kind"), checkKeys(spec, k.Keys...)...)
	env.Scope.Output, env.Scope.Pair = true, false
	metrics, err := k.check(ctx, &spec, env)
	if err != nil && eval.ProblemsIn(err) == nil {
		return spec, nil, err
	}
	problems.Nest("", err)
	return spec, metrics, problems.Err()
}

// New builds a scorer from a checked spec.
func New(spec eval.Scorer, env Env) (Scorer, error) {
	k := KindOf(spec.Kind)
	if k.Name == "" {
		return nil, unknownKind(spec.Kind)
	}
	env.Scope.Output, env.Scope.Pair = true, false
	return k.build(spec, env)
}

// choose words the problem with a value that is not one of the choices.
func choose[T ~string](what text.Message, got T, choices []T) text.Message {
	if got == "" {
		return text.New("Choose the %s: %s.", what, text.Commas(choices))
	}
	return text.New("There is no %s %s. Choose from: %s.", what, quote(string(got)), text.Commas(choices))
}

// single is the verdict of a scorer with one metric.
func single(metric eval.Metric, value float64, reason text.Message) eval.Verdict {
	return eval.Verdict{Scores: []eval.Score{{Metric: metric.Name, Value: value, Reason: reason}}}
}

// quote shows a little of a text, on one line, inside a reason or an error.
func quote(text string) string {
	return "“" + strings.Join(strings.Fields(eval.Shorten(text, 120)), " ") + "”"
}

// point is 1 for yes and 0 for no.
func point(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// SkipAll is the verdict on an output to which none of a scorer's metrics applies.
func SkipAll(scorer Scorer) (verdict eval.Verdict) {
	for _, metric := range scorer.Metrics() {
		verdict.Skipped = append(verdict.Skipped, metric.Name)
	}
	return verdict
}
