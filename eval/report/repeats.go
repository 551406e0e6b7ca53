package report

import (
	"math"
	"slices"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// Stability is how one row's repeats agree on one metric.
type Stability struct {
	// Complete says that every repeat has a score, and PassedEveryTime that Passes accepts them all.
	Complete, PassedEveryTime bool
	// Unstable says that some repeats pass and others fail or, on a metric without a pass mark, that their scores differ.
	Unstable bool
	// Errors counts the repeats that have an error in place of a score.
	Errors int
}

// StabilityOf looks at the repeats of a row under a variant, on the task's metric of that index.
func StabilityOf(f *eval.Frozen, repeats []eval.Measures, variant, position, index int) (s Stability) {
	metric := &f.Metrics[index]
	lowest, highest, scored := metric.Max, metric.Min, 0
	for _, repeat := range repeats {
		m := &repeat[variant][position]
		if score, ok := m.Score(index); ok {
			lowest, highest, scored = min(lowest, score), max(highest, score), scored+1
		} else if m.Failed(index) {
			s.Errors++
		}
	}
	s.Complete = scored == len(repeats)
	s.PassedEveryTime = s.Complete && Passes(*metric, lowest)
	s.Unstable = highest-lowest > noise && (metric.Pass == nil || Passes(*metric, lowest) != Passes(*metric, highest))
	return s
}

// Repeats sums up the Stability of one variant's rows on one metric.
type Repeats struct {
	// Complete counts the rows with a score in every repeat.
	Complete int `json:"complete"`
	// EveryTime is the share of those that passed every time. It is nil unless the metric passes or fails.
	EveryTime *PassRate `json:"passed_every_time,omitempty"`
	Unstable  int       `json:"unstable"`
	// Errors counts outputs, not rows. A row's mean leaves them out.
	Errors int `json:"errors"`
}

// PassesOrFails reports whether a metric has a pass mark, or is scored yes or no.
func PassesOrFails(metric eval.Metric) bool {
	return metric.Pass != nil || math.Round((metric.Max-metric.Min)/metric.Step) == 1
}

// addRepeats adds the figures on repeats, and works out again those that count outputs and not rows.
func (s *Summary) addRepeats(f *eval.Frozen, repeats []eval.Measures, clusters eval.Clusters) {
	if len(repeats) == 1 {
		return
	}
	s.Repeats, s.Progress = len(repeats), eval.Progress{Total: s.Progress.Total}
	for v := range s.Variants {
		variant, outputs := &s.Variants[v], make([][]eval.Measure, len(repeats))
		for i, repeat := range repeats {
			outputs[i] = repeat[v]
			countProgress(repeat[v], &s.Progress)
		}
		variant.Latency, variant.FirstToken = timings(outputs...)
		if neverVaries(outputs) {
			s.addNote(text.New("%s gave the same text in every repeat of every row, so its repeats show nothing. "+
				"It may have a temperature of 0, or a cache.", eval.VariantLabel(variant.Name)))
		}
		if variant.Pairwise != nil {
			variant.Pairwise.FlipRate = flipRate(outputs)
		}
		for i, figures := range summarizeRepeats(f, repeats, v, clusters) {
			metric := variant.Metrics[f.Metrics[i].Name]
			metric.Repeats = &figures
			variant.Metrics[f.Metrics[i].Name] = metric
		}
	}
	s.conclude(f)
}

func summarizeRepeats(f *eval.Frozen, repeats []eval.Measures, variant int, clusters eval.Clusters) []Repeats {
	figures, passes := make([]Repeats, len(f.Metrics)), make([]stats.Sample, len(f.Metrics))
	for position, cluster := range clusters.Rows(f.Rows) {
		for i := range figures {
			row := StabilityOf(f, repeats, variant, position, i)
			figures[i].Unstable += count(row.Unstable)
			figures[i].Errors += row.Errors
			if row.Complete {
				passes[i].AddTo(cluster, float64(count(row.PassedEveryTime)))
			}
		}
	}
	for i, metric := range f.Metrics {
		if figures[i].Complete = passes[i].N; PassesOrFails(metric) {
			figures[i].EveryTime = newPassRate(passes[i])
		}
	}
	return figures
}

// neverVaries reports whether some row has two outputs, and none has two that differ.
func neverVaries(repeats [][]eval.Measure) bool {
	repeated := false
	for position := range repeats[0] {
		var first uint64
		for _, outputs := range repeats {
			switch digest := outputs[position].Digest; {
			case digest == 0:
			case first == 0:
				first = digest
			case digest != first:
				return false
			default:
				repeated = true
			}
		}
	}
	return repeated
}

func flipRate(repeats [][]eval.Measure) *float64 {
	flipped, judged := 0, 0
	for _, outputs := range repeats {
		for _, m := range outputs {
			flipped += count(m.Is(eval.Flipped))
			judged += count(slices.Contains(Outcomes, m.Outcome) && !m.Is(eval.Identical))
		}
	}
	return defined(float64(flipped)/float64(judged), judged > 0)
}

// repeatsSentences owns up to the errors that the counts of rows hide: those of rows that have a score all the same.
func (s *Summary) repeatsSentences() text.Message {
	sentence := text.New("Each row was asked %d times, and counts once.", text.Count(s.Repeats))
	hidden := 0
	for _, v := range s.Variants {
		if m := v.Metrics[s.Primary]; m.Repeats != nil {
			hidden += max(0, m.Repeats.Errors-s.Repeats*m.Errors)
		}
	}
	if hidden == 0 {
		return sentence
	}
	return text.Sentences(sentence, text.Plural(hidden, "The mean of a scored row leaves out %d repeat with an error.",
		"The means of the scored rows leave out %d repeats with errors."))
}
