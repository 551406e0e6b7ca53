package eval

import (
	"math"
	"slices"
)

// FoldRepeats turns the measures of each of a task's repeats into one Measure for each row and variant.
// A single repeat is returned as it is. Otherwise:
//
//   - A score is the mean of the repeats that have one. A metric has failed, or is skipped, only where none has.
//   - The outcome is a win if the repeats won more often than they lost, a loss if less often, and else a tie.
//   - The categories and diagnoses are those that most repeats got.
//   - The times are means, and the digest is the first output's.
//   - A row is Answered, or HasError, if any repeat is so. It is AppFailed if one failed and none answered,
//     and Done once all are.
func FoldRepeats(repeats []Measures) Measures {
	if len(repeats) == 1 {
		return repeats[0]
	}
	folded, row := make(Measures, len(repeats[0])), make([]Measure, len(repeats))
	for variant := range folded {
		folded[variant] = make([]Measure, len(repeats[0][variant]))
		var spare []float64
		for position := range folded[variant] {
			metrics := 0
			for i, repeat := range repeats {
				row[i] = repeat[variant][position]
				metrics = max(metrics, len(row[i].Scores))
			}
			if len(spare) < metrics {
				spare = make([]float64, metrics*(len(folded[variant])-position))
			}
			folded[variant][position], spare = foldRow(row, spare[:metrics:metrics]), spare[metrics:]
		}
	}
	return folded
}

// foldRow folds one row's repeats, and writes their mean scores into scores.
func foldRow(repeats []Measure, scores []float64) Measure {
	for metric := range scores {
		scores[metric] = meanScore(repeats, metric)
	}
	m := Measure{Scores: scores, Diagnoses: commonestDiagnoses(repeats)}
	var some Flags
	all := Done
	var timed, streamed float32
	lost := 0
	for _, repeat := range repeats {
		some, all = some|repeat.Flags, all&repeat.Flags
		if repeat.Is(AppFailed) {
			lost++
		}
		if m.Digest == 0 {
			m.Digest = repeat.Digest
		}
		if repeat.LatencyMS > 0 {
			m.LatencyMS, timed = m.LatencyMS+repeat.LatencyMS, timed+1
		}
		if repeat.FirstTokenMS > 0 {
			m.FirstTokenMS, streamed = m.FirstTokenMS+repeat.FirstTokenMS, streamed+1
		}
	}
	m.LatencyMS, m.FirstTokenMS = m.LatencyMS/max(timed, 1), m.FirstTokenMS/max(streamed, 1)
	m.LostPercent = uint8(100 * lost / len(repeats))
	m.Outcome, m.Flags = foldOutcomes(repeats)
	m.Flags |= all | some&(Answered|HasError|Reasoned|Sourced) | AppFailed.when(some&(Answered|AppFailed) == AppFailed)
	return m
}

func meanScore(repeats []Measure, metric int) float64 {
	sum, scored, missing := 0.0, 0.0, math.NaN()
	for i := range repeats {
		switch score, ok := repeats[i].Score(metric); {
		case ok:
			sum, scored = sum+score, scored+1
		case repeats[i].Failed(metric), repeats[i].Skipped(metric) && math.Float64bits(missing) != failedBits:
			missing = repeats[i].Scores[metric]
		}
	}
	if scored > 0 {
		return sum / scored
	}
	if category, ok := commonestCategory(repeats, metric); ok {
		return category
	}
	return missing
}

// foldOutcomes returns a row's outcome. A tie is Flipped if some repeat's was, and Identical if all were.
func foldOutcomes(repeats []Measure) (Outcome, Flags) {
	var counts [Undecided + 1]int
	flipped, identical := false, true
	for _, m := range repeats {
		counts[m.Outcome]++
		flipped = flipped || m.Is(Flipped)
		identical = identical && (m.Is(Identical) || m.Outcome == NoOutcome || m.Outcome == Undecided)
	}
	switch {
	case counts[Win] > counts[Loss]:
		return Win, 0
	case counts[Win] < counts[Loss]:
		return Loss, 0
	case counts[Win]+counts[Tie] > 0:
		return Tie, Flipped.when(flipped) | Identical.when(identical)
	case counts[Undecided] > 0:
		return Undecided, 0
	}
	return NoOutcome, 0
}

// RowMetrics returns the metrics as they describe rows. The mean of a row's repeats can lie between a scale's steps.
func (f *Frozen) RowMetrics() []Metric {
	if f.RepeatCount() == 1 {
		return f.Metrics
	}
	metrics := slices.Clone(f.Metrics)
	for i := range metrics {
		metrics[i].Step = 0
	}
	return metrics
}

// commonestDiagnoses has each kind of scorer's commonest. It gives a draw to a fault, which is what a reader is looking for.
func commonestDiagnoses(repeats []Measure) (commonest Diagnoses) {
	var votes [len(commonest)]int
	for _, candidate := range repeats {
		for _, d := range candidate.Diagnoses {
			if d == NoDiagnosis {
				break
			}
			n := 0
			for _, m := range repeats {
				if m.Diagnoses.Has(d) {
					n++
				}
			}
			i := slices.IndexFunc(commonest[:], func(c Diagnosis) bool { return c == NoDiagnosis || diagnoses[c].kind == diagnoses[d].kind })
			if n > votes[i] || n == votes[i] && !commonest[i].IsFault() {
				commonest[i], votes[i] = d, n
			}
		}
	}
	return commonest
}
