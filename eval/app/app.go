// Package app holds the applications that a task can test: prompts on a model, a user's HTTP service,
// and outputs recorded in the set. A new kind is a file with one value of the type kind, listed in kinds.
package app

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/knowledge"
	"assay/eval/llm"
	"assay/eval/text"
)

// Application answers rows. It is safe for concurrent use.
type Application interface {
	// Answer fails with the row's error, an eval.Halt, call.ErrStopped or the context's error.
	// An output with neither text nor tool calls, or that a token limit cut short, is the row's error.
	Answer(ctx context.Context, row eval.Row) (eval.Output, error)
}

// Retriever finds the k passages that best match a query.
type Retriever interface {
	Retrieve(ctx context.Context, query string, k int) ([]knowledge.Passage, error)
}

// Env is what applications are built from. Each kind uses only the fields that it needs.
type Env struct {
	Header    *eval.Header
	Pool      *call.Pool
	Model     func(name string) *llm.Client
	Retriever func(eval.Knowledge) Retriever
	Access    func(eval.App) eval.AccessFunc
}

// kind is everything that differs between kinds of application.
type kind struct {
	// own returns the fields of a spec that belong to the kind.
	own func(eval.App) eval.App
	// check fills in defaults and reports problems. The header may be nil.
	check       func(spec *eval.App, header *eval.Header) eval.Problems
	hasPassages func(spec eval.App, inSet bool) bool
	variables   func(eval.App) []string
	build       func(eval.App, Env) (Application, error)
}

var kinds = map[eval.AppKind]kind{
	eval.AppPrompt:   promptKind,
	eval.AppHTTP:     httpKind,
	eval.AppRecorded: recordedKind,
}

// Check returns spec with its defaults filled in, or eval.Problems by key. It does no I/O, and checking its result
// changes nothing. With a nil header, any column name is accepted.
func Check(spec eval.App, header *eval.Header) (eval.App, error) {
	spec.Kind = kindOf(spec)
	k, known := kinds[spec.Kind]
	if !known {
		return spec, eval.Invalid("kind", "The kind of application must be one of: %s.",
			text.Commas(slices.Sorted(maps.Keys(kinds))))
	}
	problems := foreignKeys(spec, k.own(spec))
	problems = append(problems, k.check(&spec, header)...)
	return spec, problems.Err()
}

func kindOf(spec eval.App) eval.AppKind {
	switch {
	case spec.Kind != "":
		return spec.Kind
	case spec.Model != "" || spec.Prompt != "" || spec.System != "" || spec.Knowledge != nil:
		return eval.AppPrompt
	case spec.URL != "" || spec.Preset != "":
		return eval.AppHTTP
	}
	return eval.AppRecorded
}

// foreignKeys reports the keys that spec gives and own lacks.
func foreignKeys(spec, own eval.App) eval.Problems {
	own.ID, own.Name, own.HasSecrets, own.Kind = spec.ID, spec.Name, spec.HasSecrets, spec.Kind
	given, allowed := reflect.ValueOf(spec), reflect.ValueOf(own)
	var problems eval.Problems
	for _, field := range reflect.VisibleFields(given.Type()) {
		value := given.FieldByIndex(field.Index)
		empty := value.IsZero() || value.Kind() == reflect.Map && value.Len() == 0
		if !field.Anonymous && !empty && allowed.FieldByIndex(field.Index).IsZero() {
			key := field.Tag.Get("yaml")
			problems.Add(key, "An application of the kind %s has no %s. Remove it, or change the kind.", spec.Kind, key)
		}
	}
	return problems
}

// New builds the application that a spec describes.
func New(spec eval.App, env Env) (Application, error) {
	spec, err := Check(spec, env.Header)
	if err != nil {
		return nil, err
	}
	return kinds[spec.Kind].build(spec, env)
}

// HasPassages reports whether the application's outputs come with passages. The header may be nil.
func HasPassages(spec eval.App, header *eval.Header) bool {
	spec, _ = Check(spec, header)
	k, known := kinds[spec.Kind]
	return known && k.hasPassages(spec, header != nil && header.Roles.Passages != "")
}

// Variables lists what a row must supply to the application, each once: built-in names as eval spells them,
// and columns as the templates do.
func Variables(spec eval.App) []string {
	spec, _ = Check(spec, nil)
	if k, known := kinds[spec.Kind]; known {
		return k.variables(spec)
	}
	return nil
}

// Columns lists the columns that a checked application takes from a row.
func Columns(spec eval.App, header *eval.Header) []string {
	if spec.Kind == eval.AppRecorded {
		// Whatever gave the outputs was asked the row's question: two questions that were both answered "Yes" are two.
		return append(header.InputColumns(), spec.Column, spec.PassagesColumn, spec.ToolCallsColumn)
	}
	columns := header.ColumnsIn(eval.InBraces(Variables(spec))...)
	if header.Roles.History != "" {
		columns = append(columns, header.Roles.History) // it is sent, whatever the templates hold
	}
	// An application that finds no passages of its own hands on the row's.
	if slices.Contains(Variables(spec), eval.VarPassages) || HasPassages(spec, header) && !HasPassages(spec, nil) {
		columns = append(columns, header.Roles.Passages)
	}
	if column := toolsColumn(spec, header); column != "" {
		columns = append(columns, column)
	}
	return columns
}
