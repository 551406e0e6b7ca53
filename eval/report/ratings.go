package report

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// Ratings counts a variant's outputs by Reviews.Rating.
type Ratings struct {
	Good int `json:"good"`
	Bad  int `json:"bad"`
	Consistency
	// VersusPrimary sets bad and good against failing and passing the primary metric, where that is scored
	// yes or no, or has a pass mark.
	VersusPrimary *Agreement `json:"versus_primary,omitempty"`
}

// Tag is how many of a variant's outputs carry a tag.
type Tag struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

// Rating returns the rating that most people gave an output, or "".
func (r *Reviews) Rating(position, variant int) eval.Rating {
	rating, _ := majority(r.ratingVotes(position, variant))
	return rating
}

func (r *Reviews) ratingVotes(position, variant int) []eval.Rating {
	return votes(r.Annotations(position), variant, func(a *eval.Annotation) (eval.Rating, bool) {
		return a.Rating, a.Rating != ""
	})
}

// RatingDisagrees reports whether people call an output good that fails the primary metric, or bad though it passes.
func (r *Reviews) RatingDisagrees(m eval.Measure, position, variant int) bool {
	rating := r.Rating(position, variant)
	if rating == "" {
		return false
	}
	passes, ok := r.PassesPrimary(m)
	return ok && passes != (rating == eval.Good)
}

// PassesPrimary reports whether an output passes the primary metric, if that is scored yes or no or has a pass mark.
func (r *Reviews) PassesPrimary(m eval.Measure) (passes, ok bool) {
	i := r.frozen.MetricIndex(r.frozen.Primary)
	if i < 0 {
		return false, false
	}
	metric := r.frozen.Metrics[i]
	score, scored := m.Score(i)
	return Passes(metric, score), scored && PassesOrFails(metric)
}

func (r *Reviews) ratings(n numbers, variant int) *Ratings {
	var ratings Ratings
	var reliability stats.Reliability
	var overlap stats.Overlap
	agreement := newAgreement(RatingCategories)
	for o := range r.outputs(n, variant, false) {
		given := o.ratingVotes(o.position, variant)
		rating, ok := majority(given)
		if !ok {
			continue
		}
		ratings.Good += count(rating == eval.Good)
		ratings.Bad += count(rating == eval.Bad)
		values := make([]float64, len(given))
		for i, vote := range given {
			values[i] = float64(count(vote == eval.Good))
		}
		reliability.Add(values)
		if passes, ok := r.PassesPrimary(*o.measure); ok {
			agreement.add(&overlap, o.cluster, count(rating == eval.Good), count(passes))
		}
	}
	if agreement.Reviewed = ratings.Good + ratings.Bad; agreement.Reviewed == 0 {
		return nil
	}
	if agreement.finish(overlap); agreement.Compared > 0 {
		ratings.VersusPrimary = &agreement
	}
	ratings.Consistency = newConsistency(reliability)
	return &ratings
}

// Tags returns the tags that anyone gave an output, sorted, each once.
func (r *Reviews) Tags(position, variant int) []string {
	var tags []string
	for _, a := range r.Annotations(position) {
		if a.Variant == variant {
			tags = append(tags, a.Tags...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// tags counts a variant's tags, the commonest first.
func (r *Reviews) tags(variant int) []Tag {
	counts := map[string]int{}
	for _, position := range r.annotated {
		for repeat := range r.frozen.RepeatCount() {
			for _, tag := range r.OfRepeat(repeat).Tags(position, variant) {
				counts[tag]++
			}
		}
	}
	var tags []Tag
	for tag, n := range counts {
		tags = append(tags, Tag{tag, n})
	}
	slices.SortFunc(tags, func(a, b Tag) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Tag, b.Tag)) })
	return tags
}
