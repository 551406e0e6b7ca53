package report

import (
	"slices"

	"assay/eval"
	"assay/eval/stats"
)

// Preferences counts rows by Reviews.Best.
type Preferences struct {
	Rows int `json:"rows"`
	// Best has a count for each variant, in their order.
	Best []int `json:"best"`
	Ties int   `json:"ties"`
}

// Best returns the index of the variant that most people found best on a row, or eval.BestTie, if anyone said.
func (r *Reviews) Best(position int) (int, bool) {
	if r.repeats != nil {
		return r.bestOverRepeats(position)
	}
	best, ok := majority(votes(r.Annotations(position), eval.WholeRow, func(a *eval.Annotation) (int, bool) {
		if a.Best == nil {
			return 0, false
		}
		return *a.Best, true
	}))
	if !ok && r.bestLabels != nil {
		// A task with an unreadable label is refused before it starts.
		best, ok, _ = ParsePairwiseLabel(r.frozen.Variants, r.bestLabels[position])
	}
	return best, ok
}

// bestOverRepeats returns the verdict that most of a row's repeats got. Where two are level, the row is a tie.
func (r *Reviews) bestOverRepeats(position int) (winner int, ok bool) {
	counts, most := map[int]int{}, 0
	for _, repeat := range r.repeats {
		best, ok := repeat.Best(position)
		if !ok {
			continue
		}
		if counts[best]++; counts[best] > most {
			winner, most = best, counts[best]
		} else if counts[best] == most {
			winner = eval.BestTie
		}
	}
	return winner, most > 0
}

// Outcome returns how a variant fared against the baseline in people's eyes.
// It is eval.NoOutcome where they did not say, or preferred a third variant.
func (r *Reviews) Outcome(position, variant int) eval.Outcome {
	switch best, ok := r.Best(position); {
	case !ok:
	case best == eval.BestTie:
		return eval.Tie
	case best == 0:
		return eval.Loss
	case best == variant:
		return eval.Win
	}
	return eval.NoOutcome
}

// OutcomeDisagrees reports whether people and the pairwise judge gave a variant, whose measure is m, different outcomes.
func (r *Reviews) OutcomeDisagrees(m eval.Measure, position, variant int) bool {
	outcome := r.Outcome(position, variant)
	return outcome != eval.NoOutcome && slices.Contains(Outcomes, m.Outcome) && outcome != m.Outcome &&
		!r.IsExample(position, OnPairs)
}

func (r *Reviews) preferences() *Preferences {
	p := Preferences{Best: make([]int, len(r.frozen.Variants))}
	for position := range r.positions(r.bestLabels != nil) {
		best, ok := r.Best(position)
		if !ok {
			continue
		}
		if p.Rows++; best == eval.BestTie {
			p.Ties++
		} else {
			p.Best[best]++
		}
	}
	if p.Rows == 0 {
		return nil
	}
	return &p
}

func (r *Reviews) pairwiseAgreement(n numbers, variant int) *Agreement {
	a := newAgreement(OutcomeCategories)
	for o := range r.outputs(n, variant, r.bestLabels != nil) {
		people := slices.Index(Outcomes, o.Outcome(o.position, variant))
		if people < 0 {
			continue
		}
		a.Reviewed++
		if judge := slices.Index(Outcomes, o.measure.Outcome); judge >= 0 && !r.IsExample(o.position, OnPairs) {
			a.Confusion[people][judge]++
		}
	}
	if a.Reviewed == 0 {
		return nil
	}
	a.finish(stats.Overlap{}) // with three categories, no figure has an interval
	return &a
}

// BestName returns the name of a row's best variant, or "tie".
func BestName(f *eval.Frozen, best int) string {
	if best == eval.BestTie {
		return eval.Tie.String()
	}
	return f.Variants[best].Name
}
