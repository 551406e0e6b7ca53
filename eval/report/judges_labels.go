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

// PairLabels is Labels for the pairwise verdict. Its categories index Outcomes.
func (r *Reviews) PairLabels(repeats []eval.Measures) (labels []Label) {
	for position := range r.positions(r.bestLabels != nil) {
		for variant := 1; variant < len(r.frozen.Variants); variant++ {
			for repeat, measures := range repeats {
				category := slices.Index(Outcomes, r.OfRepeat(repeat).Outcome(position, variant))
				if category >= 0 && measures[0][position].Is(eval.Answered) && measures[variant][position].Is(eval.Answered) {
					labels = append(labels, Label{eval.OutputKey{Position: position, Variant: variant, Repeat: repeat}, Opinion{Category: category}})
				}
			}
		}
	}
	return labels
}

// CategoryOf returns the category of a measure's score on the metric of that index, or NoCategory if it has none.
func (s *Scale) CategoryOf(m eval.Measure, metric int) int {
	value, ok := m.Score(metric)
	switch {
	case !ok:
		return NoCategory
	case s.named != nil:
		return s.BinOf(&m, metric)
	}
	return s.Category(value)
}

// WithoutExamples returns the labels whose question none of the prompts shows as an example. A judge that has been
// told the answer to a question would be flattered by any output for it.
func WithoutExamples(ctx context.Context, f *eval.Frozen, src Source, labels []Label, prompts ...string) ([]Label, error) {
	if len(labels) == 0 {
		return nil, nil
	}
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

// rowMetric is a row's position with the index of a metric, or with OnPairs.
type rowMetric struct{ position, metric int }

// OnPairs stands for the pairwise verdict in place of a metric's index.
const OnPairs = -1

// IsExample reports whether a metric's judge was given a row as a worked example. Such a row counts in no agreement.
func (r *Reviews) IsExample(position, metric int) bool {
	return r.examples[rowMetric{position, metric}]
}

// findExamples notes the labelled rows that the task's own judges have as worked examples.
func (r *Reviews) findExamples(ctx context.Context, src Source) error {
	prompts := map[int]string{}
	for i, metric := range r.frozen.Metrics {
		prompts[i] = promptOf(r.frozen, metric.Scorer)
	}
	if r.frozen.Judge != nil {
		prompts[OnPairs] = r.frozen.Judge.Prompt
	}
	for i, prompt := range prompts {
		if !score.HasExamples(prompt) {
			continue
		}
		repeats, err := src.RepeatMeasures(ctx)
		if err != nil {
			return fmt.Errorf("reading scores: %w", err)
		}
		var labels []Label
		if i == OnPairs {
			labels = r.PairLabels(repeats)
		} else {
			labels = r.Labels(repeats, i)
		}
		kept, err := WithoutExamples(ctx, r.frozen, src, labels, prompt)
		if err != nil {
			return err
		}
		for _, label := range labels {
			if len(kept) > 0 && kept[0] == label {
				kept = kept[1:]
			} else {
				r.examples[rowMetric{label.Position, i}] = true
			}
		}
	}
	return nil
}

func promptOf(f *eval.Frozen, scorer string) string {
	for _, s := range f.Scorers {
		if s.Name == scorer {
			return s.Prompt
		}
	}
	return ""
}
