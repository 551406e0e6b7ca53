package grid

import (
	"cmp"
	"context"
	"math"
	"slices"

	"assay/eval"
	"assay/eval/report"
)

// testMachine adds the conditions on what the applications and scorers did.
func (s *selection) testMachine() {
	s.when(s.Bin != nil || s.Score != "", func(m *eval.Measure, _, _ int) bool {
		score, ok := m.Score(s.metric)
		return ok && (s.Bin == nil || s.rowScale.BinOf(m, s.metric) == *s.Bin) && s.Score.holds(s.task.Metrics[s.metric], score)
	})
	s.when(s.Errors == MetricError, func(m *eval.Measure, _, _ int) bool { return m.Failed(s.metric) })
	s.when(s.Errors == AnyError, flagged(eval.HasError))
	s.when(s.Errors == AppError, flagged(eval.AppFailed))
	s.when(s.Flipped, flagged(eval.Flipped))
	s.when(s.Identical, flagged(eval.Identical))
	s.when(s.Diagnosis != eval.NoDiagnosis, func(m *eval.Measure, _, _ int) bool { return m.Diagnoses.Has(s.Diagnosis) })
	s.when(s.Stage != "", func(m *eval.Measure, _, _ int) bool { return m.Diagnoses.Blames(s.Stage) })
	s.when(s.Outcome != eval.NoOutcome, func(m *eval.Measure, _, _ int) bool { return m.Outcome == s.Outcome })
	s.when(s.Versus != "", func(m *eval.Measure, position, variant int) bool {
		return variant > 0 && report.Versus(s.measures[0][position], *m, s.metric) == s.Versus
	})
	if s.Differ {
		s.rows = append(s.rows, func(position int) bool {
			return slices.ContainsFunc(s.repeats, func(repeat eval.Measures) bool { return s.differs(repeat, position) })
		})
	}
}

// testMessage picks nothing once a retry has cleared the error.
func (s *selection) testMessage(ctx context.Context, src Source) error {
	if s.Message == "" {
		return nil
	}
	common, err := src.CommonErrors(ctx)
	i := slices.IndexFunc(common, func(e eval.CommonError) bool { return e.Key() == s.Message })
	s.when(true, func(_ *eval.Measure, position, variant int) (found bool) {
		if i >= 0 {
			_, found = slices.BinarySearch(common[i].Positions[variant], position)
		}
		return found
	})
	return err
}

// testSlice picks the outputs in the slice that a finding is about.
func (s *selection) testSlice(ctx context.Context, src Source) (err error) {
	if s.Trait == "" {
		return nil
	}
	byVariant := make([][]int32, len(s.task.Variants))
	for _, v := range s.variants {
		if byVariant[v], err = report.SliceRows(ctx, s.task, src, v, s.metric, s.Trait, s.Is); err != nil {
			return err
		}
	}
	s.when(true, func(_ *eval.Measure, position, variant int) bool {
		_, found := slices.BinarySearch(byVariant[variant], int32(position))
		return found
	})
	return nil
}

func flagged(flag eval.Flags) outputTest {
	return func(m *eval.Measure, _, _ int) bool { return m.Is(flag) }
}

func (t ScoreTest) holds(metric eval.Metric, score float64) bool {
	switch t {
	case Passed:
		return report.Passes(metric, score)
	case Failed:
		return !report.Passes(metric, score)
	case Low:
		return IsLow(metric, score)
	}
	return true
}

// IsLow reports whether a score is under the metric's pass mark or, without one, under the middle of its scale.
func IsLow(metric eval.Metric, score float64) bool {
	if metric.Pass == nil {
		metric.Pass = new((metric.Min + metric.Max) / 2)
	}
	return !report.Passes(metric, score)
}

// differs reports whether a tested output's text is not that of another output of the row in one repeat.
// A variant other than the baseline is set against the baseline alone.
func (s *selection) differs(repeat eval.Measures, position int) bool {
	others := repeat
	if s.variants[0] > 0 {
		others = others[:1]
	}
	for _, variant := range s.variants {
		own := &repeat[variant][position]
		for _, measures := range others {
			if other := &measures[position]; own.Is(eval.Answered) && other.Is(eval.Answered) && own.Digest != other.Digest {
				return true
			}
		}
	}
	return false
}

// order sorts rows by their most extreme tested output. Rows without a figure go last, and equals keep their order.
func (s *selection) order(positions []int) {
	type keyed struct {
		key      float64
		position int
	}
	list := make([]keyed, len(positions))
	for i, position := range positions {
		list[i] = keyed{math.Inf(1), position}
		for _, variant := range s.variants {
			if key, ok := s.key(position, variant); ok {
				list[i].key = min(list[i].key, key)
			}
		}
	}
	slices.SortFunc(list, func(a, b keyed) int {
		if a.key == b.key {
			return a.position - b.position
		}
		return cmp.Compare(a.key, b.key)
	})
	for i := range list {
		positions[i] = list[i].position
	}
}

func (s *selection) key(position, variant int) (float64, bool) {
	key, ok := s.measures[variant][position].Score(s.metric)
	if s.Sort == Losses || s.Sort == Gains {
		baseline, also := s.measures[0][position].Score(s.metric)
		key, ok = key-baseline, ok && also && variant > 0
	}
	if s.Sort == Highest || s.Sort == Gains {
		key = -key
	}
	return key, ok
}
