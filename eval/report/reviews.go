package report

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"assay/eval"
)

// Reviews holds what people said about a task's outputs, in annotations and in label columns.
// Each person's latest word counts once. A label counts where nobody has annotated the same thing.
type Reviews struct {
	frozen *eval.Frozen
	scales []Scale
	queues []eval.Queue
	// rows holds the annotations by position, in the order of Annotations. It is nil if there are none.
	rows [][]eval.Annotation
	// annotated lists the positions that have any, in order.
	annotated []int
	// labels holds label cells by metric, then position; bestLabels, those for the pairwise verdict.
	labels     [][]string
	bestLabels []string
	// repeats holds what was said of each repeat's outputs. It is nil in a task without repeats.
	repeats []*Reviews
	// examples has the rows that a metric's judge was given as worked examples. They count in no agreement.
	examples map[rowMetric]bool
}

// LoadReviews reads a task's annotations and label columns.
func LoadReviews(ctx context.Context, f *eval.Frozen, src Source) (*Reviews, error) {
	r := &Reviews{frozen: f, labels: make([][]string, len(f.Metrics)), examples: map[rowMetric]bool{}}
	for _, metric := range f.Metrics {
		r.scales = append(r.scales, NewScale(metric))
	}
	annotations, err := src.Annotations(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading annotations: %w", err)
	}
	if r.queues, err = src.Queues(ctx); err != nil {
		return nil, fmt.Errorf("reading queues: %w", err)
	}
	if len(annotations) > 0 {
		r.index(annotations)
	}
	for key, column := range f.Labels {
		cells, err := src.Column(ctx, column)
		if err != nil {
			return nil, fmt.Errorf("reading the labels in %q: %w", column, err)
		}
		if key == eval.NamePairwise {
			r.bestLabels = cells
		} else if i := f.MetricIndex(key); i >= 0 {
			r.labels[i] = cells
		}
	}
	if f.RepeatCount() > 1 {
		r.split(annotations)
	}
	return r, r.findExamples(ctx, src)
}

// split sorts the annotations by repeat. A label column counts once, for the first.
func (r *Reviews) split(annotations []eval.Annotation) {
	for repeat := range r.frozen.RepeatCount() {
		part := &Reviews{frozen: r.frozen, scales: r.scales, labels: make([][]string, len(r.labels)), examples: r.examples}
		if repeat == 0 {
			part.queues, part.labels, part.bestLabels = r.queues, r.labels, r.bestLabels
		}
		own := slices.DeleteFunc(slices.Clone(annotations), func(a eval.Annotation) bool { return a.Repeat != repeat })
		if len(own) > 0 {
			part.index(own)
		}
		r.repeats = append(r.repeats, part)
	}
}

// OfRepeat returns what people said about the outputs of one repeat. Only that can be set against the repeat's scores.
func (r *Reviews) OfRepeat(repeat int) *Reviews {
	if r.repeats == nil {
		return r
	}
	return r.repeats[repeat]
}

func (r *Reviews) index(annotations []eval.Annotation) {
	sorted := slices.Clone(annotations)
	slices.SortFunc(sorted, func(a, b eval.Annotation) int {
		return cmp.Or(a.Position-b.Position, count(a.Followed())-count(b.Followed()), cmp.Compare(b.ID, a.ID))
	})
	r.rows = make([][]eval.Annotation, r.frozen.Rows)
	for i, a := range sorted {
		earlier := len(r.rows[a.Position])
		if r.rows[a.Position] = sorted[i-earlier : i+1 : i+1]; earlier == 0 {
			r.annotated = append(r.annotated, a.Position)
		}
	}
}

// positions visits the rows that people may have scored: all of them given a label column, else the annotated.
func (r *Reviews) positions(labelled bool) iter.Seq[int] {
	if !labelled {
		return slices.Values(r.annotated)
	}
	return func(yield func(int) bool) {
		for position := 0; position < r.frozen.Rows && yield(position); {
			position++
		}
	}
}

// reviewedOutput is a variant's output for a row in one repeat, with what people said about that repeat.
type reviewedOutput struct {
	*Reviews
	measure           *eval.Measure
	position, cluster int
}

// outputs visits a variant's outputs on the rows that positions visits, with those of one cluster together.
func (r *Reviews) outputs(n numbers, variant int, labelled bool) iter.Seq[reviewedOutput] {
	return func(yield func(reviewedOutput) bool) {
		rows := n.clusters.Rows(r.frozen.Rows)
		if !labelled {
			rows = n.clusters.RowsAt(r.annotated)
		}
		for position, cluster := range rows {
			for repeat, measures := range n.repeats {
				if !yield(reviewedOutput{r.OfRepeat(repeat), &measures[variant][position], position, cluster}) {
					return
				}
			}
		}
	}
}

// HasAnnotations reports whether anyone has annotated any row.
func (r *Reviews) HasAnnotations() bool { return r.rows != nil }

// Annotations returns a row's annotations, newest first. Those from other tasks count as older than the task's own.
func (r *Reviews) Annotations(position int) []eval.Annotation {
	if r.rows == nil {
		return nil
	}
	return r.rows[position]
}

// votes returns each person's latest answer about an output, newest first. A person may have annotated it both in
// a queue and outside one.
func votes[T any](row []eval.Annotation, variant int, answer func(*eval.Annotation) (T, bool)) []T {
	var found []T
	people := make([]int64, 0, 8)
	for i := range row {
		if a := &row[i]; a.Variant == variant && !slices.Contains(people, a.UserID) {
			if value, ok := answer(a); ok {
				found, people = append(found, value), append(people, a.UserID)
			}
		}
	}
	return found
}

// majority returns the commonest of votes, which are newest first. A draw goes to the earliest: leaving such rows
// out would hide the hardest ones and flatter the judge.
func majority[T comparable](votes []T) (winner T, ok bool) {
	most := 0
	for _, candidate := range votes {
		n := 0
		for _, vote := range votes {
			n += count(vote == candidate)
		}
		if n >= most {
			winner, most = candidate, n
		}
	}
	return winner, most > 0
}
