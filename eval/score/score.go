// Package score turns outputs into scores: judges, rules, Python, the RAG metrics and the pairwise judge.
package score

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/python"
)

// Scorer scores outputs. It is safe for concurrent use. One that holds resources is also an io.Closer.
type Scorer interface {
	Metrics() []eval.Metric
	// Score's error is that row's error, unless it wraps eval.Halt, llm.ErrStopped, the context's error or the Memo's.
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
	// Templates are the workspace's own.
	Templates []eval.JudgeTemplate
}

// kind is one way of scoring.
type kind struct {
	// keys are those that it takes beside name and kind.
	keys []string
	// calls is how many model calls one output takes at most, second tries aside.
	calls int
	// check fills in the spec's defaults and returns its metrics.
	check func(ctx context.Context, spec *eval.Scorer, env Env) ([]eval.Metric, error)
	build func(spec eval.Scorer, env Env) (Scorer, error)
}

var kinds = map[eval.ScorerKind]kind{
	eval.ScorerJudge:  judgeKind,
	eval.ScorerRule:   ruleKind,
	eval.ScorerPython: pythonKind,
	eval.ScorerRAG:    ragKind,
}

// Check returns the scorer with every default filled in, and its metrics. Checking the result again changes nothing.
// Bad input comes back as eval.Problems, by key. Names and models are the caller's to check.
func Check(ctx context.Context, spec eval.Scorer, env Env) (eval.Scorer, []eval.Metric, error) {
	k, err := kindOf(spec)
	if err != nil {
		return spec, nil, err
	}
	problems := strayKeys(spec, "A "+string(spec.Kind)+" scorer", k.keys, "name", "kind")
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
	k, err := kindOf(spec)
	if err != nil {
		return nil, err
	}
	env.Scope.Output, env.Scope.Pair = true, false
	return k.build(spec, env)
}

// Calls returns how many model calls the scorer makes for one output.
func Calls(spec eval.Scorer) int { return kinds[spec.Kind].calls }

func kindOf(spec eval.Scorer) (kind, error) {
	k, ok := kinds[spec.Kind]
	if !ok {
		return k, eval.Invalid("kind", "%s", choose("kind of scorer", spec.Kind, slices.Sorted(maps.Keys(kinds))))
	}
	return k, nil
}

// choose words the problem with a value that is not one of the choices.
func choose[T ~string](what string, got T, choices []T) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	if got == "" {
		return "Choose the " + what + ": " + strings.Join(names, ", ") + "."
	}
	return "There is no " + what + " " + quote(string(got)) + ". Choose from: " + strings.Join(names, ", ") + "."
}

// strayKeys reports the fields of spec that are set although its owner would ignore them.
func strayKeys(spec any, owner string, keys []string, common ...string) eval.Problems {
	var problems eval.Problems
	for field, value := range reflect.ValueOf(spec).Fields() {
		key := field.Tag.Get("yaml")
		empty := value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
		if !empty && !slices.Contains(keys, key) && !slices.Contains(common, key) {
			problems.Add(key, "%s has no use for %s. It takes: %s.", owner, key, strings.Join(keys, ", "))
		}
	}
	return problems
}

// single is the verdict of a scorer with one metric.
func single(metric eval.Metric, value float64, reason string) eval.Verdict {
	return eval.Verdict{Scores: []eval.Score{{Metric: metric.Name, Value: value, Reason: reason}}}
}

// quote shows a little of a text, on one line, inside a reason or an error.
func quote(text string) string {
	return "“" + strings.Join(strings.Fields(eval.Shorten(text, 120)), " ") + "”"
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// point is 1 for yes and 0 for no.
func point(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
