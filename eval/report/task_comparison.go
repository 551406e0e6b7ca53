package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"assay/eval"
	"assay/eval/diff"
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
		return eval.VariantOfTask(s.Task.Name, variants[s.Variant].Name)
	}
	return s.Task.Name
}

// TaskComparison compares two sides on their paired rows and the metrics that they share.
type TaskComparison struct {
	// Summary has the earlier side as its baseline and the later as its one variant. Its Notes say what makes the
	// comparison less than exact. It has no name, spending, configuration or people's part.
	*Summary
	// Changes is ChangesOn the primary metric.
	Changes []Change `json:"changes"`
	// Judges has an entry for each metric whose scorer differs between the sides. Its difference has no standing.
	Judges map[string]JudgeComparison `json:"judges,omitempty"`
	// Pairing has the edited rows, which are in no figure, and Columns the cells by which they differ.
	Pairing eval.Pairing       `json:"-"`
	Columns eval.PairedColumns `json:"-"`

	// measures and positions hold the paired rows: the earlier side's, then the later's.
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

// CompareVariants compares any variant of one task with any of another. Sides that share no input, or no metric,
// give an eval.Conflict. If every shared row has been edited, the comparison has only its Pairing and Columns.
func CompareVariants(ctx context.Context, before, after Side) (*TaskComparison, error) {
	if err := cmp.Or(before.check(), after.check()); err != nil {
		return nil, err
	}
	columns := diff.Columns(before.Task.Frozen, after.Task.Frozen)
	pairing, err := after.Source.Pairing(ctx, before.Task, columns)
	if err != nil {
		return nil, fmt.Errorf("pairing the rows: %w", err)
	}
	switch counts := pairing.Counts(); {
	case counts.Paired+counts.Edited == 0:
		return nil, eval.Conflict(text.New("These two tasks have no rows in common. Pick two that ask some of the same questions."))
	case counts.Paired == 0:
		return &TaskComparison{Pairing: pairing, Columns: columns}, nil
	}
	measures, err := before.Source.RowMeasures(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading the scores of %q: %w", before.Task.Name, err)
	}
	c, err := comparePaired(ctx, before, after, measures, pairing, sharedSpec(before, after, pairing.Counts(), nil))
	if err != nil {
		return nil, err
	}
	c.Columns = columns
	return c, c.compareJudges(ctx, before, after)
}

func (s Side) check() error {
	if s.Task.Frozen == nil {
		return ErrDraft
	}
	if s.Variant < 0 || s.Variant >= len(s.Task.Frozen.Variants) {
		return eval.Invalid("variant", "The task %q has no such variant.", s.Task.Name)
	}
	return nil
}

// comparePaired compares two sides that have paired rows. f is their sharedSpec.
// The earlier task's measures are given, so before needs no Source.
func comparePaired(
	ctx context.Context, before, after Side, earlier eval.Measures, pairing eval.Pairing, f *eval.Frozen,
) (*TaskComparison, error) {
	c := &TaskComparison{Pairing: pairing, positions: pairing.Positions(false)}
	if len(f.Metrics) == 0 {
		return nil, errNoSharedMetric
	}
	later, clusters, err := loadRows(ctx, after.Task.Frozen, after.Source)
	if err != nil {
		return nil, err
	}
	c.measures = eval.Measures{
		align(earlier[before.Variant], c.positions[0], before.Task.Frozen, f.Metrics),
		align(later[after.Variant], c.positions[1], after.Task.Frozen, f.Metrics),
	}
	c.Summary = new(Memo).summarizeMeasures(f, c.measures, clusters.Among(c.positions[1]))
	c.Status, c.Notes = after.Task.Status, allPublic(f.Notes)
	c.Changes = c.ChangesOn(f.Primary)
	return c, nil
}

var errNoSharedMetric = eval.Conflict(text.New("These two tasks have no metric with the same name and scale. " +
	"Re-score one of them with the other's scorers."))

func (c *TaskComparison) metricIndex(name string) int {
	return slices.IndexFunc(c.Metrics, func(m eval.Metric) bool { return m.Name == name })
}

// ChangesOn lists the rows that changed on a metric, regressions first: lower scores from the largest fall on,
// then new errors, then higher scores from the largest rise on, then errors that are gone.
func (c *TaskComparison) ChangesOn(metric string) []Change {
	index := c.metricIndex(metric)
	if index < 0 {
		return nil
	}
	var worse, broken, better, mended []move
	for row := range c.measures[0] {
		before, after := &c.measures[0][row], &c.measures[1][row]
		then, had := before.Score(index)
		now, has := after.Score(index)
		switch m := (move{row, math.Abs(now - then)}); {
		case had && has && sign(now-then) < 0:
			worse = append(worse, m)
		case had && has && sign(now-then) > 0:
			better = append(better, m)
		case had && after.Failed(index):
			broken = append(broken, m)
		case has && before.Failed(index):
			mended = append(mended, m)
		}
	}
	slices.SortFunc(worse, move.largestFirst)
	slices.SortFunc(better, move.largestFirst)
	moves := slices.Concat(worse, broken, better, mended)
	changes := slices.Grow([]Change(nil), len(moves))
	for _, m := range moves {
		before, after := &c.measures[0][m.row], &c.measures[1][m.row]
		changes = append(changes, Change{
			c.positions[0][m.row], c.positions[1][m.row], scoreIn(before, index), scoreIn(after, index), Versus(*before, *after, index),
		})
	}
	return changes
}

// move is how far the score of a paired row moved. It sorts several times faster than a Change.
type move struct {
	row  int
	size float64
}

func (a move) largestFirst(b move) int {
	if a.size != b.size {
		return cmp.Compare(b.size, a.size)
	}
	return a.row - b.row
}

// scoreIn points at a measure's score, or is nil without one.
func scoreIn(m *eval.Measure, metric int) *float64 {
	if _, ok := m.Score(metric); !ok {
		return nil
	}
	return &m.Scores[metric]
}
