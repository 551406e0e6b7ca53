package report

import (
	"cmp"
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Verdict is the report's opening, written to be forwarded.
type Verdict struct {
	// Headline is Lines as one text. Detail states the rows behind it and the errors.
	Headline text.Public `json:"headline"`
	Detail   text.Public `json:"detail,omitzero"`
	// Lines holds the conclusion on each variant compared, and whatever else a reader must know to trust it.
	Lines []text.Public `json:"lines"`
	// Warnings has the line of each judge that is Unreliable. Every format shows them beside the headline.
	Warnings []text.Public `json:"warnings,omitempty"`
	// Standing is Better if some variant clearly beats the baseline, else Worse if one clearly trails it, else Unclear.
	// It is NotCompared where there is no comparison.
	Standing Standing `json:"standing,omitempty"`
	// Winner is the clearly better variant with the largest lead.
	Winner string `json:"winner,omitempty"`
	// Resolution is set where some variant shows no clear difference.
	Resolution *Resolution `json:"resolution,omitempty"`
}

// Words returns the whole verdict.
func (v Verdict) Words() text.Message {
	words := v.Headline.Message
	for _, warning := range v.Warnings {
		words = text.Sentences(words, warning.Message)
	}
	return text.Sentences(words, v.Detail.Message)
}

// conclude sets what follows from the summary's figures: whether it is partial, and its verdict.
func (s *Summary) conclude(f *eval.Frozen) {
	s.Partial = s.Progress.Done < s.Progress.Total
	var v Verdict
	switch compared := len(s.Variants) > 1; {
	case compared && s.Primary != "":
		v = s.comparedVerdict(f, s.Primary)
	case compared && s.Variants[1].Pairwise != nil:
		v = s.comparedVerdict(f, eval.NamePairwise)
	case s.Primary != "":
		v = s.loneVerdict(s.Variants[0])
	default:
		v = s.unscoredVerdict()
	}
	v.Detail = public(text.Sentences(v.Detail.Message, s.unitsSentences()))
	if v.Resolution != nil {
		v.Detail = public(text.Sentences(v.Detail.Message, s.resolutionSentences(v.Resolution)))
	}
	if s.Partial {
		v.Lines = slices.Insert(v.Lines, 0, public(text.Plural(s.Progress.Total, "Partial result, %[2]d of %[1]d output done.",
			"Partial result, %[2]d of %[1]d outputs done.", text.Count(s.Progress.Done))))
	}
	for _, line := range v.Lines {
		v.Headline = public(text.Sentences(v.Headline.Message, line.Message))
	}
	s.Verdict = v
}

func (s *Summary) loneVerdict(v Variant) Verdict {
	metric, format := v.Metrics[s.Primary], MeanFormat(s.Metric(s.Primary))
	lines := []text.Message{s.scoreSentences(v)}
	if r := metric.ErrorRange; r != nil {
		lines = append(lines, text.Plural(metric.Errors, "With its %d error, it could be anywhere from %s to %s.",
			"With its %d errors, it could be anywhere from %s to %s.", format(r.Low), format(r.High)))
	}
	detail := text.Plural(s.Rows, "%[2]d of %[1]d row scored, %[3]s.", "%[2]d of %[1]d rows scored, %[3]s.",
		text.Count(metric.Scored), text.Plural(metric.Errors, "%d error", "%d errors"))
	return Verdict{Lines: allPublic(lines), Detail: public(detail)}
}

func (s *Summary) unscoredVerdict() Verdict {
	answered := 0
	for _, v := range s.Variants {
		answered += v.Answered
	}
	if s.Repeats > 1 {
		answered = s.Progress.Done - s.Progress.Errors // a variant counts rows, and without scorers no output has other errors
	}
	return Verdict{
		Lines: []text.Public{public(text.Plural(answered, "%d output for %s, with no scorer.",
			"%d outputs for %s, with no scorer.", countRows(s.Rows)))},
		Detail: public(s.errorsSentence("")),
	}
}

// lead returns a variant's lead over the baseline on a metric, or on eval.NamePairwise, and what it shows.
func (v Variant) lead(metric string) (*float64, Conclusion) {
	if metric == eval.NamePairwise && v.Pairwise != nil {
		return v.Pairwise.NetWinRate, v.Pairwise.Conclusion
	}
	return v.VersusBaseline[metric].Difference, v.VersusBaseline[metric].Conclusion
}

// newsFirst is the order of a headline's sentences.
var newsFirst = []Standing{Better, Worse, Unclear, NotCompared}

// newsworthiness orders two variants for a headline.
func newsworthiness(a, b Variant, metric string) int {
	leadA, conclusionA := a.lead(metric)
	leadB, conclusionB := b.lead(metric)
	if conclusionA.Standing == Better && conclusionB.Standing == Better {
		return cmp.Compare(*leadB, *leadA)
	}
	return slices.Index(newsFirst, conclusionA.Standing) - slices.Index(newsFirst, conclusionB.Standing)
}

func (s *Summary) comparedVerdict(f *eval.Frozen, metric string) Verdict {
	variants := slices.Clone(s.Variants[1:])
	slices.SortStableFunc(variants, func(a, b Variant) int { return newsworthiness(a, b, metric) })
	var lines []text.Message
	for _, v := range variants {
		lines = append(append(lines, s.conclusionSentence(v, metric)), s.caveats(v, metric)...)
	}
	_, first := variants[0].lead(metric)
	verdict := Verdict{Lines: allPublic(lines), Detail: public(s.errorsSentence(metric)), Standing: first.Standing}
	verdict.Resolution = s.resolution(f, metric)
	if first.Standing == Better {
		verdict.Winner = variants[0].Name
	}
	if len(variants) > 1 {
		verdict.Detail = public(text.Sentences(verdict.Detail.Message,
			text.New("These intervals are widened to allow for %d comparisons.", text.Count(len(variants)))))
	}
	return verdict
}
