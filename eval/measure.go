package eval

import (
	"math"
	"slices"
)

// Measure is the numbers of one Result, without its text. Reports and filters read these alone.
type Measure struct {
	// Scores has an entry for each of the task's metrics: NaN where there is no score. Read it with Score, Failed
	// and Skipped. If any metric has categories, a second entry for each follows, which Category reads.
	Scores []float64
	// Digest is the output's, or 0 if the application failed.
	Digest uint64
	// LatencyMS and FirstTokenMS are 0 where they were not measured.
	LatencyMS, FirstTokenMS float32
	Flags                   Flags
	Diagnoses               Diagnoses
	Outcome                 Outcome
	// LostPercent is how many of a row's repeats the application failed on. Only FoldRepeats sets it.
	LostPercent uint8
}

// The bits of the two NaNs that say why a metric has no score. They are stored. Any other NaN means "not yet".
const (
	failedBits  = 0x7FF8_0000_0000_0002
	skippedBits = 0x7FF8_0000_0000_0003
)

// Flags are a Measure's yes-or-no facts. Their numbers are stored: add new ones at the end.
type Flags uint8

// The flags.
const (
	Answered  Flags = 1 << iota // the application gave an output
	AppFailed                   // the application gave an error
	Done                        // no work is left
	HasError                    // the application, a scorer or the pairwise judge gave an error
	Flipped                     // the pairwise judge's two orders disagreed
	Identical                   // the pairwise tie needed no call
	Reasoned                    // the output has reasoning beside it
	Sourced                     // the output's passages say where they are from
)

// Is reports whether the measure has a flag.
func (m *Measure) Is(flag Flags) bool { return m.Flags&flag != 0 }

// Score returns the score on the task's metric of that index, if there is one.
func (m *Measure) Score(metric int) (float64, bool) {
	if metric >= len(m.Scores) || math.IsNaN(m.Scores[metric]) {
		return 0, false
	}
	return m.Scores[metric], true
}

// Failed reports whether the metric of that index has an error, the application's included, in place of a score.
func (m *Measure) Failed(metric int) bool { return m.hasBits(metric, failedBits) }

// Skipped reports whether the metric of that index does not apply to the row.
func (m *Measure) Skipped(metric int) bool { return m.hasBits(metric, skippedBits) }

// Reviewable reports whether there is an output to which a metric applies.
func (m *Measure) Reviewable(metric int) bool { return m.Is(Answered) && !m.Skipped(metric) }

func (m *Measure) hasBits(metric int, bits uint64) bool {
	return metric < len(m.Scores) && math.Float64bits(m.Scores[metric]) == bits
}

// Measures holds the numbers of one repeat of a task by variant, then by row position. Work not yet done is the zero Measure.
type Measures [][]Measure

// Measure reduces the result of a task's variant to its numbers.
func (r Result) Measure(f *Frozen, variant int) Measure {
	if r.Output == nil {
		return Measure{}
	}
	appFailed := !r.Output.Error.IsZero()
	m := Measure{Scores: make([]float64, f.MeasureWidth())}
	for i := range m.Scores {
		m.Scores[i] = math.NaN()
	}
	for i, metric := range f.Metrics {
		if i == 0 || metric.Scorer != f.Metrics[i-1].Scorer {
			m.Diagnoses.add(r.Verdicts[metric.Scorer].Diagnosis())
		}
		if score, ok := r.Score(metric); ok {
			m.Scores[i] = score.Value
			if category := metric.Categories.Index(score.Category); category >= 0 {
				m.SetCategory(i, category)
			}
		} else if verdict := r.Verdicts[metric.Scorer]; appFailed || !verdict.Error.IsZero() {
			m.Scores[i] = math.Float64frombits(failedBits)
		} else if slices.Contains(verdict.Skipped, metric.Name) {
			m.Scores[i] = math.Float64frombits(skippedBits)
		}
	}
	if !appFailed {
		m.Digest = r.Output.Digest()
		m.LatencyMS = float32(r.Output.Latency.Seconds() * 1000)
		m.FirstTokenMS = float32(r.Output.FirstToken.Seconds() * 1000)
	}
	pairwise := r.Verdicts[NamePairwise]
	if p := pairwise.Preference; p != nil {
		m.Outcome, m.Flags = p.Outcome, Flipped.when(p.Flipped)|Identical.when(p.Identical)
	} else if f.Judge != nil && variant > 0 && (appFailed || !pairwise.Error.IsZero()) {
		m.Outcome = Undecided
	}
	m.Flags |= Answered.when(!appFailed) | AppFailed.when(appFailed) | Done.when(r.Done) | HasError.when(r.Errors() != nil)
	m.Flags |= Reasoned.when(r.Output.Reasoning != "") | Sourced.when(len(r.Output.Sources) > 0)
	return m
}

func (f Flags) when(condition bool) Flags {
	if condition {
		return f
	}
	return 0
}
