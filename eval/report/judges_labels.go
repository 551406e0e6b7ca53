package report

import (
	"context"
	"fmt"
	"slices"

	"assay/eval"
	"assay/eval/score"
)

// Label is people's opinion of one output, by which a judge can be checked.
type Label struct {
	eval.OutputKey
	Opinion
}

// Labels lists, in the order of the rows, the outputs that people have put in a category of the metric of that index.
// It takes the measures of each repeat, and leaves out the outputs that the metric does not apply to.
func (r *Reviews) Labels(repeats []eval.Measures, metric int) (labels []Label) {
	for position := range r.positions(r.labels[metric] != nil) {
		for variant := range r.frozen.Variants {
			for repeat, measures := range repeats {
				m := measures[variant][position]
				opinion, ok := r.OfRepeat(repeat).Opinion(position, variant, metric)
				if ok && opinion.Category != NoCategory && m.Is(eval.Answered) && !m.Skipped(metric) {
					labels = append(labels, Label{eval.OutputKey{Position: position, Variant: variant, Repeat: repeat}, opinion})
				}
			}
		}
	}
	return labels
}

// CategoryOf returns the category of a measure's score on the metric of that index, or NoCategory if it has none.
func (s *Scale) CategoryOf(m eval.Measure, metric int) int {
	if value, ok := m.Score(metric); ok {
		return s.Category(value)
	}
	return NoCategory
}

// LineSource reads single rows of a task.
type LineSource interface {
	Column(ctx context.Context, name string) ([]string, error)
	LineAt(ctx context.Context, position, repeat int) (eval.Line, error)
}

// WithoutExamples returns the labels whose question none of the prompts shows as an example. A judge that has been
// told the answer to a question would be flattered by any output for it.
func WithoutExamples(ctx context.Context, f *eval.Frozen, src LineSource, labels []Label, prompts ...string) ([]Label, error) {
	queries, err := src.Column(ctx, f.Roles.Query)
	if err != nil {
		return nil, fmt.Errorf("reading the queries: %w", err)
	}
	shown := map[string]bool{}
	for _, label := range labels {
		query := queries[label.Position]
		if shown[query] || !slices.ContainsFunc(prompts, func(prompt string) bool { return score.MayShow(prompt, query) }) {
			continue
		}
		line, err := src.LineAt(ctx, label.Position, label.Repeat)
		if err != nil {
			return nil, fmt.Errorf("reading a row: %w", err)
		}
		shown[query] = slices.ContainsFunc(prompts, func(prompt string) bool {
			return score.Shows(prompt, line.Row.Query(), line.Results[label.Variant].Output.Text)
		})
	}
	return slices.DeleteFunc(slices.Clone(labels), func(label Label) bool { return shown[queries[label.Position]] }), nil
}
