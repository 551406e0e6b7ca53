package report

import (
	"math"

	"assay/eval"
)

// NoCategory is the category of a label that lies between two of its metric's scores, as an average of raters may.
// To round it to one of them would count a verdict that nobody gave.
const NoCategory = -1

// labelSlack is the share of a step by which a label may miss a score, so that 0.33 stands for a third.
const labelSlack = 0.02

// Opinion is people's joint score for one output on one metric.
type Opinion struct {
	// Score is their mean, and Category the one of the metric's Scale that most of them chose, or NoCategory.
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
		name := r.frozen.Metrics[metric].Name
		category, _ := majority(votes(r.Annotations(position), variant, func(a *eval.Annotation) (int, bool) {
			score, ok := a.Scores[name]
			return scale.Given(score, a.Categories[name]), ok
		}))
		return Opinion{mean(scores), category}, true
	}
	if variant != 0 || r.labels[metric] == nil {
		return Opinion{}, false
	}
	// A task with an unreadable label is refused before it starts.
	score, ok, _ := ParseLabel(r.frozen.Metrics[metric], r.labels[metric][position])
	if named := scale.named.Index(r.labels[metric][position]); named >= 0 {
		return Opinion{score, named}, ok
	}
	if scale.levels && scale.named == nil && math.Abs(math.Remainder(score-scale.lowest, scale.width)) > labelSlack*scale.width {
		return Opinion{score, NoCategory}, ok
	}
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
	_, scored := m.Score(metric)
	return reviewed && scored && opinion.Category != NoCategory && opinion.Category != r.scales[metric].CategoryOf(m, metric) &&
		!r.IsExample(position, metric)
}
