package tuning

import (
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
	var tuning, heldBack int
	h.tuning, tuning = half(labels, keys, false)
	h.heldBack, heldBack = half(labels, keys, true)
	h.labelled = tuning + heldBack
	// Every second new label falls in the smaller half.
	h.needed = max(0, MinQuestions-h.labelled, 2*(minInHalf-min(tuning, heldBack)))
	if h.needed > 0 {
		questions := map[uint64]bool{}
		for _, key := range keys {
			questions[key.Input] = true
		}
		h.questions = len(questions)
	}
	return h
}

// half returns the labels of one half, and how many questions it has. Of too many labels it keeps those with the
// lowest inputs, which are digests. That is a random sample, and the same one each time.
func half(labels []report.Label, keys []eval.RowKey, heldBack bool) (kept []report.Label, questions int) {
	inputs := make([]uint64, 0, len(labels))
	for _, label := range labels {
		if input := keys[label.Position].Input; isHeldBack(input) == heldBack {
			inputs = append(inputs, input)
		}
	}
	if len(inputs) == 0 {
		return nil, 0
	}
	slices.Sort(inputs)
	highest := inputs[min(len(inputs), MaxInHalf)-1]
	for _, label := range labels {
		if input := keys[label.Position].Input; isHeldBack(input) == heldBack && input <= highest && len(kept) < MaxInHalf {
			kept = append(kept, label)
		}
	}
	return kept, len(slices.Compact(inputs))
}

func (h halves) of(kind eval.TryKind) []report.Label {
	if kind == eval.TryHeldBack {
		return h.heldBack
	}
	return h.tuning
}
