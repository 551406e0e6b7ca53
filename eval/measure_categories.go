package eval

import (
	"math"
	"slices"
)

// Two categories may share a value, so a score does not say which was chosen. A Measure keeps that after its scores,
// where it costs other tasks nothing: as a NaN, which is never taken for a score, with the category's index in its
// last byte. These bits are stored.
const (
	categoryBits = 0x7FF8_0000_0000_0100
	categoryMask = 0xFF
)

// MeasureWidth returns the length of Scores in each of the task's measures.
func (f *Frozen) MeasureWidth() int {
	if slices.ContainsFunc(f.Metrics, func(m Metric) bool { return len(m.Categories) > 0 }) {
		return 2 * len(f.Metrics)
	}
	return len(f.Metrics)
}

// Category returns the index of the category that was chosen for the metric of that index, if there is one.
func (m *Measure) Category(metric int) (int, bool) { return m.categoryAt(len(m.Scores)/2 + metric) }

// SetCategory is the inverse of Category. The metric must have categories.
func (m *Measure) SetCategory(metric, category int) {
	m.Scores[len(m.Scores)/2+metric] = math.Float64frombits(categoryBits | uint64(category))
}

func (m *Measure) categoryAt(entry int) (int, bool) {
	if entry >= len(m.Scores) {
		return 0, false
	}
	bits := math.Float64bits(m.Scores[entry])
	return int(bits & categoryMask), bits&^categoryMask == categoryBits
}

// commonestCategory folds an entry of Scores that holds a category in any of a row's repeats.
// A draw goes to the earliest repeat, which favours no category.
func commonestCategory(repeats []Measure, entry int) (commonest float64, found bool) {
	most := 0
	for _, candidate := range repeats {
		category, ok := candidate.categoryAt(entry)
		if !ok {
			continue
		}
		n := 0
		for _, m := range repeats {
			if other, ok := m.categoryAt(entry); ok && other == category {
				n++
			}
		}
		if n > most {
			commonest, most = candidate.Scores[entry], n
		}
	}
	return commonest, most > 0
}
