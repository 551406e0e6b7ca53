package report

import (
	"context"
	"fmt"
	"net/url"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

// Failures is the rows on which a variant failed the primary metric. An error is not a failure.
type Failures struct {
	Rows int `json:"rows"`
	// Below is the score that a row fails under.
	Below float64 `json:"below"`
	// Filter is the query that makes the task's grid list exactly these rows.
	Filter string `json:"filter"`
	// Examples is set where there is no finding to bring its own.
	Examples []Example `json:"examples,omitempty"`
}

// Example is one failing row, with its texts cut short.
type Example struct {
	Position int    `json:"position"`
	Set      string `json:"set"`
	Row      int    `json:"row"`
	// Repeat counts from 1, in a task with repeats. It is the row's worst.
	Repeat    int    `json:"repeat,omitempty"`
	Query     string `json:"query"`
	Reference string `json:"reference,omitempty"`
	Output    string `json:"output"`
	// Baseline is the baseline's output, for a row that a variant lost.
	Baseline string      `json:"baseline,omitempty"`
	Reason   text.Public `json:"reason,omitzero"`
}

// FailMark returns the score under which a row fails on a metric: its pass mark, if it has one. Without one, it is the
// top score where anything less means that a check was missed, and the middle of a scale of degrees.
func FailMark(f *eval.Frozen, metric eval.Metric) float64 {
	if metric.Pass != nil {
		return *metric.Pass
	}
	for _, scorer := range f.Scorers {
		if scorer.Name == metric.Scorer && score.CountsChecks(scorer) {
			return metric.Max
		}
	}
	if PassesOrFails(metric) {
		return metric.Max
	}
	return (metric.Min + metric.Max) / 2
}

// countFailures returns nil for a task without a scorer.
func countFailures(f *eval.Frozen, variant int, measures []eval.Measure) *Failures {
	index := f.MetricIndex(f.Primary)
	if index < 0 {
		return nil
	}
	metric := f.Metrics[index]
	failures := &Failures{Below: FailMark(f, metric)}
	// These are the grid's names for the two marks that FailMark can return.
	filter := url.Values{"variant": {f.Variants[variant].Name}, "score": {"fail"}}
	if metric.Pass == nil && failures.Below < metric.Max {
		filter.Set("score", "low")
	}
	failures.Filter = filter.Encode()
	for i := range measures {
		value, ok := measures[i].Score(index)
		failures.Rows += count(ok && value < failures.Below-noise)
	}
	return failures
}

// FailuresSentence says how many of a variant's scored rows failed. It is zero if none is scored.
func (s *Summary) FailuresSentence(v Variant) text.Message {
	if v.Failures == nil || v.Metrics[s.Primary].Scored == 0 {
		return text.Message{}
	}
	metric, failed, scored := s.Metric(s.Primary), text.Count(v.Failures.Rows), text.Count(v.Metrics[s.Primary].Scored)
	switch {
	case !PassesOrFails(metric):
		return text.New("%d of %d scored under %s.", failed, scored, FormatValue(v.Failures.Below))
	case s.Repeats > 1 && v.Failures.Below == metric.Max:
		return text.New("%d of %d failed at least once.", failed, scored)
	}
	return text.New("%d of %d failed.", failed, scored)
}

const (
	examplesShown = 2
	exampleLength = 400
)

// examples reads the first rows that are not copies of each other. With lost, they are set beside the baseline.
func (o *outputs) examples(ctx context.Context, positions []int32, lost bool) (list []Example, _ error) {
	for _, position := range positions {
		if len(list) > 0 && o.clusters.Of(int(position)) == o.clusters.Of(list[0].Position) {
			continue
		}
		example, err := o.example(ctx, int(position), lost)
		if err != nil {
			return nil, err
		}
		if list = append(list, example); len(list) == examplesShown {
			break
		}
	}
	return list, nil
}

func (o *outputs) example(ctx context.Context, position int, lost bool) (Example, error) {
	repeat := o.worstRepeat(position)
	line, err := o.src.LineAt(ctx, position, repeat)
	if err != nil {
		return Example{}, fmt.Errorf("reading an example: %w", err)
	}
	row, result := line.Row, line.Results[o.variant]
	e := Example{
		Position: position, Set: row.Set, Row: row.Number, Query: eval.Shorten(row.Query(), exampleLength),
		Reference: eval.Shorten(row.Reference(), exampleLength), Output: excerpt(result.Output),
	}
	if len(o.repeats) > 1 {
		e.Repeat = repeat + 1
	}
	if lost {
		e.Baseline = excerpt(line.Results[0].Output)
	}
	if o.metric >= 0 {
		e.Reason = public(score.Why(o.task, result, o.task.Metrics[o.metric]))
	} else if preference := result.Verdicts[eval.NamePairwise].Preference; preference != nil {
		e.Reason = public(preference.Reason)
	}
	if short := eval.Shorten(e.Reason.String(), 2*exampleLength); short != e.Reason.String() {
		e.Reason = public(text.Verbatim(short))
	}
	return e, nil
}

func excerpt(output *eval.Output) string {
	if output == nil {
		return ""
	}
	return eval.Shorten(eval.WithCalls(output.Text, output.ToolCalls), exampleLength)
}
