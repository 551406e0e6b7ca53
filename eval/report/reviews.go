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
	// rows holds the annotations by position, newest first. It is nil if there are none.
	rows [][]eval.Annotation
	// annotated lists the positions that have any, in order.
	annotated []int
	// labels holds label cells by metric, then position; bestLabels, those for the pairwise verdict.
	labels     [][]string
	bestLabels []string
}

// LoadReviews reads a task's annotations and label columns.
func LoadReviews(ctx context.Context, f *eval.Frozen, src Source) (*Reviews, error) {
	r := &Reviews{frozen: f, labels: make([][]string, len(f.Metrics))}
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
	return r, nil
}

func (r *Reviews) index(annotations []eval.Annotation) {
	sorted := slices.Clone(annotations)
	slices.SortFunc(sorted, func(a, b eval.Annotation) int {
		return cmp.Or(a.Position-b.Position, cmp.Compare(b.ID, a.ID))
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

// HasAnnotations reports whether anyone has annotated any row.
func (r *Reviews) HasAnnotations() bool { return r.rows != nil }

// Annotations returns a row's annotations, newest first.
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
