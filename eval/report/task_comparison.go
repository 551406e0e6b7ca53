package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Side is one variant of one task, as one half of a TaskComparison.
type Side struct {
	Task    eval.Task
	Source  Source
	Variant int
}

// name tells a side from the other, by its variant too where its task has several.
func (s Side) name() string {
	if variants := s.Task.Frozen.Variants; len(variants) > 1 {
		return fmt.Sprintf("%s (%s)", s.Task.Name, variants[s.Variant].Name)
	}
	return s.Task.Name
}

// TaskComparison compares two sides on the rows and the metrics that they share.
type TaskComparison struct {
	// Summary has the earlier side as its baseline and the later as its one variant. Its Notes say what makes the
	// comparison less than exact. It has no name, spending, configuration or people's part.
	*Summary
	// Changes is ChangesOn the primary metric.
	Changes []Change `json:"changes"`

	// measures and positions hold the shared rows: the earlier side's, then the later's.
	measures  eval.Measures
	positions [2][]int
}

// Change is a row whose score differs between two sides. A nil score is an error.
type Change struct {
	BeforePosition int      `json:"before_position"`
	AfterPosition  int      `json:"after_position"`
	Before         *float64 `json:"before"`
	After          *float64 `json:"after"`
	// Standing is NotCompared where one side has an error.
	Standing Standing `json:"standing,omitempty"`
}

// CompareVariants compares any variant of one task with any of another.
// Sides that share no row, or no metric, give an eval.Conflict.
func CompareVariants(ctx context.Context, before, after Side) (*TaskComparison, error) {
	sides := [2]Side{before, after}
	var ids [2][]int64
	var measures [2][]eval.Measure
	for i, side := range sides {
		var err error
		if ids[i], measures[i], err = side.read(ctx); err != nil {
			return nil, err
		}
	}
	c := &TaskComparison{positions: sharedRows(ids[0], ids[1])}
	if len(c.positions[0]) == 0 {
		return nil, eval.Conflict(text.New("These two tasks have no rows in common. Pick two that ran on the same set."))
	}
	f := sharedSpec(before, after, len(c.positions[0]))
	if len(f.Metrics) == 0 {
		return nil, eval.Conflict(text.New("These two tasks have no metric with the same name and scale. " +
			"Re-score one of them with the other's scorers."))
	}
	for i, side := range sides {
		c.measures = append(c.measures, align(measures[i], c.positions[i], side.Task.Frozen, f.Metrics))
	}
	clusters, err := LoadClusters(ctx, after.Task.Frozen, after.Source)
	if err != nil {
		return nil, err
	}
	c.Summary = summarizeMeasures(f, c.measures, clusters.Among(c.positions[1]))
	c.Status, c.Notes = after.Task.Status, allPublic(f.Notes)
	if scorer := f.Metrics[f.MetricIndex(f.Primary)].Scorer; redefined(before.Task.Frozen, after.Task.Frozen, scorer) {
		// The verdict is forwarded alone, so the note that bears on it moves there.
		c.Verdict.Detail = public(text.Sentences(c.Verdict.Detail.Message, redefinedNote(scorer)))
		c.Notes = slices.DeleteFunc(c.Notes, func(note text.Public) bool { return note.Message == redefinedNote(scorer) })
	}
	c.Changes = c.ChangesOn(f.Primary)
	return c, nil
}

func (s Side) read(ctx context.Context) ([]int64, []eval.Measure, error) {
	if s.Task.Frozen == nil {
		return nil, nil, ErrDraft
	}
	if s.Variant < 0 || s.Variant >= len(s.Task.Frozen.Variants) {
		return nil, nil, eval.Invalid("variant", "The task %q has no such variant.", s.Task.Name)
	}
	ids, err := s.Source.RowIDs(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the rows of %q: %w", s.Task.Name, err)
	}
	measures, err := s.Source.RowMeasures(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the scores of %q: %w", s.Task.Name, err)
	}
	return ids, measures[s.Variant], nil
}

// ChangesOn lists the rows that changed on a metric, regressions first: lower scores from the largest fall on,
// then new errors, then higher scores from the largest rise on, then errors that are gone.
func (c *TaskComparison) ChangesOn(metric string) []Change {
	index := slices.IndexFunc(c.Metrics, func(m eval.Metric) bool { return m.Name == metric })
	if index < 0 {
		return nil
	}
	var worse, broken, better, mended []Change
	for i, before := range c.measures[0] {
		after := c.measures[1][i]
		standing := Versus(before, after, index)
		if standing == Same {
			continue
		}
		change := Change{c.positions[0][i], c.positions[1][i], defined(before.Score(index)),
			defined(after.Score(index)), standing}
		switch {
		case standing == Worse:
			worse = append(worse, change)
		case standing == Better:
			better = append(better, change)
		case change.Before != nil && after.Failed(index):
			broken = append(broken, change)
		case change.After != nil && before.Failed(index):
			mended = append(mended, change)
		}
	}
	largestFirst := func(a, b Change) int {
		return cmp.Or(cmp.Compare(math.Abs(*b.After-*b.Before), math.Abs(*a.After-*a.Before)),
			a.AfterPosition-b.AfterPosition)
	}
	slices.SortFunc(worse, largestFirst)
	slices.SortFunc(better, largestFirst)
	return slices.Concat(worse, broken, better, mended)
}
