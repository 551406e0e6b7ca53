package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"assay/eval"
)

// Verdict is the report's opening, written to be forwarded.
type Verdict struct {
	// Headline is Lines as one text. Detail states the rows behind it and the errors.
	Headline string `json:"headline"`
	Detail   string `json:"detail,omitempty"`
	// Lines holds the finding on each variant compared, and whatever else a reader must know to trust it.
	Lines []string `json:"lines"`
	// Standing is Better if some variant clearly beats the baseline, else Worse if one clearly trails it, else Unclear.
	// It is NotCompared where there is no comparison.
	Standing Standing `json:"standing,omitempty"`
	// Winner is the clearly better variant with the largest lead.
	Winner string `json:"winner,omitempty"`
}

// String returns the whole verdict.
func (v Verdict) String() string { return strings.TrimSpace(v.Headline + " " + v.Detail) }

func (s *Summary) verdict() Verdict {
	var v Verdict
	switch compared := len(s.Variants) > 1; {
	case compared && s.Primary != "":
		v = s.comparedVerdict(s.Primary)
	case compared && s.Variants[1].Pairwise != nil:
		v = s.comparedVerdict(eval.NamePairwise)
	case s.Primary != "":
		v = s.loneVerdict(s.Variants[0].Metrics[s.Primary])
	default:
		v = s.unscoredVerdict()
	}
	if s.Partial {
		v.Lines = slices.Insert(v.Lines, 0, fmt.Sprintf("Partial result, %s of %s done.",
			eval.FormatCount(s.Progress.Done), eval.Plural(s.Progress.Total, "output")))
	}
	v.Headline = strings.Join(v.Lines, " ")
	return v
}

func (s *Summary) loneVerdict(metric Metric) Verdict {
	v := Verdict{Lines: []string{fmt.Sprintf("The mean of %s is %s.", s.Primary, metric.Estimate)}}
	if metric.Mean == nil {
		v.Lines[0] = fmt.Sprintf("Nothing has a score on %s.", s.Primary)
	}
	if r := metric.ErrorRange; r != nil {
		v.Lines = append(v.Lines, fmt.Sprintf("With its %s, it could be anywhere from %s to %s.",
			eval.Plural(metric.Errors, "error"), FormatScore(r.Low), FormatScore(r.High)))
	}
	v.Detail = fmt.Sprintf("%s of %s scored, %s.",
		eval.FormatCount(metric.Scored), eval.Plural(s.Rows, "row"), eval.Plural(metric.Errors, "error"))
	return v
}

func (s *Summary) unscoredVerdict() Verdict {
	answered := 0
	for _, v := range s.Variants {
		answered += v.Answered
	}
	return Verdict{
		Lines:  []string{fmt.Sprintf("%s for %s, with no scorer.", eval.Plural(answered, "output"), eval.Plural(s.Rows, "row"))},
		Detail: s.errorsSentence(""),
	}
}

// lead returns a variant's lead over the baseline on a metric, or on eval.NamePairwise, and what it shows.
func (v Variant) lead(metric string) (*float64, Finding) {
	if metric == eval.NamePairwise && v.Pairwise != nil {
		return v.Pairwise.NetWinRate, v.Pairwise.Finding
	}
	return v.VersusBaseline[metric].Difference, v.VersusBaseline[metric].Finding
}

// newsFirst is the order of a headline's sentences.
var newsFirst = []Standing{Better, Worse, Unclear, NotCompared}

func (s *Summary) comparedVerdict(metric string) Verdict {
	variants := slices.Clone(s.Variants[1:])
	slices.SortStableFunc(variants, func(a, b Variant) int {
		leadA, findingA := a.lead(metric)
		leadB, findingB := b.lead(metric)
		if findingA.Standing == Better && findingB.Standing == Better {
			return cmp.Compare(*leadB, *leadA)
		}
		return slices.Index(newsFirst, findingA.Standing) - slices.Index(newsFirst, findingB.Standing)
	})
	var lines []string
	for _, v := range variants {
		lines = append(append(lines, s.findingSentence(v, metric)), s.caveats(v, metric)...)
	}
	_, first := variants[0].lead(metric)
	verdict := Verdict{Lines: lines, Detail: s.errorsSentence(metric), Standing: first.Standing}
	if first.Standing == Better {
		verdict.Winner = variants[0].Name
	}
	if len(variants) > 1 {
		verdict.Detail += fmt.Sprintf(" These intervals are widened to allow for %d comparisons.", len(variants))
	}
	return verdict
}

func (s *Summary) findingSentence(v Variant, metric string) string {
	lead, finding := v.lead(metric)
	baseline, basis := s.Variants[0].Name, "on "+metric
	if metric == eval.NamePairwise {
		basis = "by net win rate"
	}
	figure := formatLead(lead, finding.AdjustedLow, finding.AdjustedHigh)
	unclear := fmt.Sprintf("No clear difference between %s and %s %s: %s", v.Name, baseline, basis, figure)
	switch {
	case lead == nil:
		return fmt.Sprintf("%s cannot be compared with %s %s: no row has a result for both.", v.Name, baseline, basis)
	case finding.ErrorsCouldExplain:
		return unclear + ", a lead that the errors could account for."
	case finding.Standing == Unclear:
		return unclear + "."
	}
	return fmt.Sprintf("%s is %s than %s %s: %s.", v.Name, finding.Standing, baseline, basis, figure)
}

// caveats says what could overturn a variant's finding: its errors, and a pairwise judge that clearly finds otherwise.
func (s *Summary) caveats(v Variant, metric string) []string {
	var lines []string
	_, finding := v.lead(metric)
	if r := finding.ErrorRange; r != nil {
		lines = append(lines, fmt.Sprintf("With the errors, that difference could be anywhere from %s to %s.",
			FormatDifference(r.Low), FormatDifference(r.High)))
	}
	if p := v.Pairwise; p != nil && p.Standing != finding.Standing && (p.Standing == Better || p.Standing == Worse) {
		preferred, other := v.Name, s.Variants[0].Name
		if p.Standing == Worse {
			preferred, other = other, preferred
		}
		lines = append(lines, fmt.Sprintf("But the pairwise judge prefers %s to %s: the net win rate of %s is %s.",
			preferred, other, v.Name, formatLead(p.NetWinRate, p.AdjustedLow, p.AdjustedHigh)))
	}
	return lines
}

// errorsSentence states each variant's errors on a metric. Given no metric of the task, it states the applications'.
func (s *Summary) errorsSentence(metric string) string {
	counts, undecided := make([]string, len(s.Variants)), 0
	for i, v := range s.Variants {
		errors := v.AppErrors
		if m, ok := v.Metrics[metric]; ok {
			errors = m.Errors
		}
		counts[i] = eval.FormatCount(errors) + " for " + v.Name
		if metric == eval.NamePairwise && v.Pairwise != nil {
			undecided += v.Pairwise.Errors
		}
	}
	sentence := fmt.Sprintf("%s. Errors: %s.", eval.Plural(s.Rows, "row"), strings.Join(counts, ", "))
	if undecided > 0 {
		sentence += fmt.Sprintf(" The judge has no verdict on %s.", eval.Plural(undecided, "pair"))
	}
	return sentence
}
