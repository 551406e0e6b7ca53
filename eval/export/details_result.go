package export

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/score"
)

// resultColumns holds what the machine made of a variant: output, passages, scores, reasons, errors and timings.
func (e writer) resultColumns(ctx context.Context, v int) []column {
	f := e.task.Frozen
	var columns []column
	add := func(name string, width int, value func(eval.Result) any) {
		columns = append(columns, column{heading{name, width}, "", func(l *eval.Line) any {
			if l.Results[v].Output == nil {
				return nil
			}
			return value(l.Results[v])
		}})
	}
	add("output", wide, func(r eval.Result) any { return r.Output.Text })
	if slices.ContainsFunc(e.measures[v], func(m eval.Measure) bool { return m.Is(eval.Reasoned) }) {
		add("reasoning", wide, func(r eval.Result) any { return r.Output.Reasoning })
	}
	columns = append(columns, callColumns(f, v)...)
	add("passages", wide, passagesValue)
	if slices.ContainsFunc(e.measures[v], func(m eval.Measure) bool { return m.Is(eval.Sourced) }) {
		add("passage sources", wide, func(r eval.Result) any { return sourcesValue(ctx, r) })
	}
	for _, metric := range f.Metrics {
		add(metric.Name, narrow, func(r eval.Result) any {
			if score, ok := r.Score(metric); ok {
				return score.Value
			}
			return nil
		})
		if metric.Categories != nil {
			add(metric.Name+" category", medium, func(r eval.Result) any {
				score, _ := r.Score(metric)
				return score.Category
			})
		}
	}
	for _, kind := range score.KindsIn(f) {
		if kind.Diagnoses.List != nil {
			add(kind.Diagnoses.Column, medium, func(r eval.Result) any {
				if diagnosis := r.Verdicts[string(kind.Name)].Diagnosis(); diagnosis != eval.NoDiagnosis {
					return diagnosis.Label().In(ctx)
				}
				return nil
			})
		}
	}
	if f.Judge != nil && v > 0 {
		add(eval.NamePairwise, narrow, func(r eval.Result) any { return preference(r).Outcome.String() })
	}
	for _, metric := range f.Metrics {
		add(metric.Name+" reason", wide, func(r eval.Result) any {
			score, _ := r.Score(metric)
			return score.Reason.In(ctx)
		})
	}
	if f.Judge != nil && v > 0 {
		add(eval.NamePairwise+" reason", wide, func(r eval.Result) any { return preference(r).Reason.In(ctx) })
	}
	add("errors", wide, func(r eval.Result) any { return errorsValue(ctx, r) })
	add("latency_ms", narrow, func(r eval.Result) any { return orNil(milliseconds(r.Output.Latency)) })
	add("first_token_ms", narrow, func(r eval.Result) any { return orNil(milliseconds(r.Output.FirstToken)) })
	if f.Variants[v].App.Kind != eval.AppRecorded {
		add("input_tokens", narrow, func(r eval.Result) any { return orNil(newEffort(r.Output).InputTokens) })
		add("output_tokens", narrow, func(r eval.Result) any { return orNil(newEffort(r.Output).OutputTokens) })
		add("cost", narrow, func(r eval.Result) any { return orNil(newEffort(r.Output).Cost) })
	}
	return columns
}

func passagesValue(r eval.Result) any {
	if len(r.Output.Passages) == 0 {
		return nil
	}
	return eval.JSONText(r.Output.Passages)
}

// sourcesValue has a line for each passage whose source is known, under the passage's number.
func sourcesValue(ctx context.Context, r eval.Result) any {
	var lines []string
	for i, source := range r.Output.Sources {
		if source != (eval.Source{}) {
			lines = append(lines, strconv.Itoa(i+1)+". "+source.Words().In(ctx))
		}
	}
	return strings.Join(lines, "\n")
}

func preference(r eval.Result) eval.Preference {
	if p := r.Verdicts[eval.NamePairwise].Preference; p != nil {
		return *p
	}
	return eval.Preference{}
}

func errorsValue(ctx context.Context, r eval.Result) any {
	errors := r.Errors()
	if errors == nil {
		return nil
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(errors)) {
		lines = append(lines, name+": "+errors[name].In(ctx))
	}
	return strings.Join(lines, "\n")
}

func orNil[T int64 | float64](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}
