package report

import (
	"context"
	"fmt"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/text"
)

// numbers holds the measures of each of a task's repeats, and how its rows cluster.
type numbers struct {
	repeats  []eval.Measures
	clusters eval.Clusters
}

// LoadClusters returns the independent units of a task. Rows are one unit if they are equal in every cell that an
// application or a scorer reads.
func LoadClusters(ctx context.Context, f *eval.Frozen, src Source) (eval.Clusters, error) {
	clusters, err := src.Clusters(ctx, plan.TaskReads(f).All())
	if err != nil {
		return clusters, fmt.Errorf("finding equal rows: %w", err)
	}
	return clusters, nil
}

// loadRows returns a task's measures with each row's repeats folded, and its clusters.
func loadRows(ctx context.Context, f *eval.Frozen, src Source) (eval.Measures, eval.Clusters, error) {
	measures, err := src.RowMeasures(ctx)
	if err != nil {
		return nil, eval.Clusters{}, fmt.Errorf("reading scores: %w", err)
	}
	clusters, err := LoadClusters(ctx, f, src)
	return measures, clusters, err
}

// loadOutputs is loadRows with each repeat too, seen by the primary metric.
func loadOutputs(ctx context.Context, f *eval.Frozen, src Source) (o outputs, err error) {
	o = outputs{task: f, src: src, metric: f.MetricIndex(f.Primary)}
	if o.rows, o.clusters, err = loadRows(ctx, f, src); err != nil {
		return o, err
	}
	// A second reading of a running task would copy all its measures again.
	if o.repeats = []eval.Measures{o.rows}; f.RepeatCount() > 1 {
		if o.repeats, err = src.RepeatMeasures(ctx); err != nil {
			return o, fmt.Errorf("reading scores: %w", err)
		}
	}
	return o, nil
}

// unitsSentences says what the intervals count and allow for, where that is not simply the rows.
func (s *Summary) unitsSentences() text.Message {
	var sentences []text.Message
	if s.Repeats > 1 {
		sentences = append(sentences, s.repeatsSentences())
	}
	if s.Conversations != nil && s.Conversations.Count < s.Rows {
		sentences = append(sentences, text.Plural(s.Clusters,
			"The turns of a conversation depend on each other, so the intervals count %d independent conversation, not %d rows.",
			"The turns of a conversation depend on each other, so the intervals count %d independent conversations, not %d rows.",
			text.Count(s.Rows)))
	} else if s.Clusters > 0 {
		sentences = append(sentences, text.Plural(s.Clusters,
			"Some rows are copies of each other, so the intervals count %d independent row, not %d.",
			"Some rows are copies of each other, so the intervals count %d independent rows, not %d.", text.Count(s.Rows)))
	}
	if s.Looks > 1 && len(s.Variants) > 1 {
		sentences = append(sentences,
			text.New("The sample has grown, so the verdict's intervals are widened to allow for %d looks at it.", text.Count(s.Looks)))
	}
	return text.Sentences(sentences...)
}
