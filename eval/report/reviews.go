package report

import (
	"cmp"
	"context"
	"fmt"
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
		r.rows = byRow(annotations, f.Rows)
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

func byRow(annotations []eval.Annotation, rows int) [][]eval.Annotation {
	grouped := make([][]eval.Annotation, rows)
	for _, a := range annotations {
		grouped[a.Position] = append(grouped[a.Position], a)
	}
	for _, row := range grouped {
		slices.SortFunc(row, func(a, b eval.Annotation) int { return cmp.Compare(b.ID, a.ID) })
	}
	return grouped
}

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

// Opinion is people's joint score for one output on one metric.
type Opinion struct {
	// Score is their mean, and Category the one of the metric's Scale that most of them chose.
	Score    float64
	Category int
}

// Opinion returns people's score for an output on the metric of that index, if they gave one.
func (r *Reviews) Opinion(position, variant, metric int) (Opinion, bool) {
	return r.opinion(r.scores(position, variant, metric), position, variant, metric)
}

func (r *Reviews) scores(position, variant, metric int) []float64 {
	return votes(r.Annotations(position), variant, func(a *eval.Annotation) (float64, bool) {
		score, ok := a.Scores[r.frozen.Metrics[metric].Name]
		return score, ok
	})
}

func (r *Reviews) opinion(scores []float64, position, variant, metric int) (Opinion, bool) {
	scale := &r.scales[metric]
	if len(scores) > 0 {
		categories := make([]int, len(scores))
		for i, score := range scores {
			categories[i] = scale.Category(score)
		}
		category, _ := majority(categories)
		return Opinion{mean(scores), category}, true
	}
	if variant != 0 || r.labels[metric] == nil {
		return Opinion{}, false
	}
	// A task with an unreadable label is refused before it starts.
	score, ok, _ := ParseLabel(r.frozen.Metrics[metric], r.labels[metric][position])
	return Opinion{score, scale.Category(score)}, ok
}

func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// Disagrees reports whether people and the judge both scored an output, whose measure is m, in different categories.
func (r *Reviews) Disagrees(m eval.Measure, position, variant, metric int) bool {
	opinion, reviewed := r.Opinion(position, variant, metric)
	score, scored := m.Score(metric)
	return reviewed && scored && opinion.Category != r.scales[metric].Category(score)
}
