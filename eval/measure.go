package eval

import (
	"math"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Measure is the numbers of one Result, without its text. Reports and filters read these alone.
type Measure struct {
	// Scores has an entry for each of the task's metrics: NaN where there is no score. Read it with Score.
	Scores []float64
	// Digest is equal for outputs with equal text.
	Digest uint64
	// Errors has bit i set where metric i has an error, the application's included.
	Errors uint32
	// LatencyMS and FirstTokenMS are 0 where they were not measured.
	LatencyMS, FirstTokenMS float32
	Flags                   Flags
	Diagnosis               Diagnosis
	Outcome                 Outcome
}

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
)

// Is reports whether the measure has a flag.
func (m Measure) Is(flag Flags) bool { return m.Flags&flag != 0 }

// Score returns the score on the task's metric of that index, if there is one.
func (m Measure) Score(metric int) (float64, bool) {
	if metric >= len(m.Scores) || math.IsNaN(m.Scores[metric]) {
		return 0, false
	}
	return m.Scores[metric], true
}

// Failed reports whether the metric of that index has an error in place of a score.
func (m Measure) Failed(metric int) bool { return m.Errors&(1<<metric) != 0 }

// Measures holds a task's numbers by variant, then by row position. Work not yet done is the zero Measure.
type Measures [][]Measure

// Measure reduces the result of a task's variant to its numbers.
func (r Result) Measure(f *Frozen, variant int) Measure {
	if r.Output == nil {
		return Measure{}
	}
	appFailed := r.Output.Error != ""
	m := Measure{Scores: make([]float64, len(f.Metrics))}
	for i, metric := range f.Metrics {
		m.Scores[i] = math.NaN()
		if score, ok := r.Score(metric); ok {
			m.Scores[i] = score.Value
		} else if appFailed || r.Verdicts[metric.Scorer].Error != "" {
			m.Errors |= 1 << i
		}
	}
	if !appFailed {
		m.Digest = xxhash.Sum64String(strings.TrimSpace(r.Output.Text))
		m.LatencyMS = float32(r.Output.Latency.Seconds() * 1000)
		m.FirstTokenMS = float32(r.Output.FirstToken.Seconds() * 1000)
	}
	if detail := r.Verdicts[NameRAG].RAG; detail != nil {
		m.Diagnosis = detail.Diagnosis
	}
	pairwise := r.Verdicts[NamePairwise]
	if p := pairwise.Preference; p != nil {
		m.Outcome, m.Flags = p.Outcome, Flipped.when(p.Flipped)|Identical.when(p.Identical)
	} else if f.Judge != nil && variant > 0 && (appFailed || pairwise.Error != "") {
		m.Outcome = Undecided
	}
	m.Flags |= Answered.when(!appFailed) | AppFailed.when(appFailed) | Done.when(r.Done) | HasError.when(r.Errors() != nil)
	m.Flags |= Reasoned.when(r.Output.Reasoning != "")
	return m
}

func (f Flags) when(condition bool) Flags {
	if condition {
		return f
	}
	return 0
}
