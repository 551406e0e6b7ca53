package grid

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/report"
)

// Stability is a condition on how a row's repeats scored.
type Stability string

// The conditions. They are those of report.StabilityOf.
const (
	Unstable     Stability = "unstable"
	AlwaysPassed Stability = "always"
)

// repeatOutput is one variant's output in one repeat of a row.
type repeatOutput struct {
	*eval.Measure
	// reviews holds what people said of that repeat.
	reviews           *report.Reviews
	position, variant int
}

// whenOne adds a test of what people said of single outputs, if the filter asks for it. One repeat must pass all such tests.
func (s *selection) whenOne(asked bool, test func(repeatOutput) bool) {
	if asked {
		s.singles = append(s.singles, test)
	}
}

// meetingRepeats counts the repeats of a row's variant that pass the tests of single outputs.
func (s *selection) meetingRepeats(position, variant int) (count int) {
	for repeat, measures := range s.repeats {
		o := repeatOutput{&measures[variant][position], s.reviews.OfRepeat(repeat), position, variant}
		count += oneIf(!slices.ContainsFunc(s.singles, func(test func(repeatOutput) bool) bool { return !test(o) }))
	}
	return count
}

// testRepeats adds the conditions on how a row's repeats differ.
func (s *selection) testRepeats() {
	s.when(s.Stability != "", func(_ *eval.Measure, position, variant int) bool {
		stability := report.StabilityOf(s.task, s.repeats, variant, position, s.metric)
		return s.Stability == Unstable && stability.Unstable || s.Stability == AlwaysPassed && stability.PassedEveryTime
	})
	s.when(s.Varies, func(m *eval.Measure, position, variant int) bool {
		return slices.ContainsFunc(s.repeats, func(repeat eval.Measures) bool {
			own := &repeat[variant][position]
			return own.Is(eval.Answered) && own.Digest != m.Digest
		})
	})
}

// CountOutputs returns how many outputs meet the filter on the rows that it picks. The report counts
// people's verdicts in that way, and a row with repeats can have several. It is 0 unless the task has repeats, and
// the filter a condition of that kind.
func (f Filter) CountOutputs(ctx context.Context, src Source, person Person) (count int, err error) {
	if src.Task().Frozen.RepeatCount() == 1 {
		return 0, nil
	}
	s, err := f.prepare(ctx, src, person)
	if err != nil || len(s.singles) == 0 {
		return 0, err
	}
	for _, position := range s.positions(-1) {
		for _, variant := range s.variants {
			if s.meets(position, variant) {
				count += s.meetingRepeats(position, variant)
			}
		}
	}
	return count, nil
}
