package tuning

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/report"
)

// The bounds on the labels that are used.
const (
	// MinQuestions is how many questions must be labelled, and minInHalf how many of them must be in each half.
	MinQuestions = 30
	minInHalf    = 10
	// MaxInHalf is the most outputs in a half. Agreement on so many is known to about ±0.04, and more only cost more.
	MaxInHalf = 500
)

// halves holds the labelled outputs, in the order of the rows.
type halves struct {
	tuning, heldBack []report.Label
	// labelled and questions count the distinct inputs that have a label, and those of the whole task.
	labelled, questions int
	// needed is the fewest further questions to label, or 0.
	needed int
}

// isHeldBack depends on nothing but a question's input. So the question is in the same half whatever is labelled
// later, for every variant and repeat, and in every task that asks it.
func isHeldBack(input uint64) bool { return input&1 == 1 }

func split(labels []report.Label, keys []eval.RowKey) (h halves) {
	counted, heldBack := map[uint64]bool{}, 0
	for _, label := range labels {
		input := keys[label.Position].Input
		if isHeldBack(input) {
			if h.heldBack = append(h.heldBack, label); !counted[input] {
				heldBack++
			}
		} else {
			h.tuning = append(h.tuning, label)
		}
		counted[input] = true
	}
	h.tuning, h.heldBack, h.labelled = capped(h.tuning, keys), capped(h.heldBack, keys), len(counted)
	// Every second new label falls in the smaller half.
	h.needed = max(0, MinQuestions-h.labelled, 2*(minInHalf-min(heldBack, h.labelled-heldBack)))
	if h.needed > 0 {
		for _, key := range keys {
			counted[key.Input] = true
		}
		h.questions = len(counted)
	}
	return h
}

// capped keeps the labels with the lowest inputs, which are digests. That is a random sample that never changes.
func capped(labels []report.Label, keys []eval.RowKey) []report.Label {
	if len(labels) <= MaxInHalf {
		return labels
	}
	slices.SortFunc(labels, func(a, b report.Label) int {
		return cmp.Or(cmp.Compare(keys[a.Position].Input, keys[b.Position].Input), inRowOrder(a, b))
	})
	return slices.SortedFunc(slices.Values(labels[:MaxInHalf]), inRowOrder)
}

func inRowOrder(a, b report.Label) int {
	return cmp.Or(a.Position-b.Position, a.Variant-b.Variant, a.Repeat-b.Repeat)
}

func (h halves) of(kind eval.TryKind) []report.Label {
	if kind == eval.TryHeldBack {
		return h.heldBack
	}
	return h.tuning
}
