package report

import (
	"fmt"
	"math"
	"strings"
)

// Verdict is the report's opening, written to be forwarded.
type Verdict struct {
	// Headline is the finding, a sentence for each variant compared. Detail states the rows behind it and the errors.
	Headline string `json:"headline"`
	Detail   string `json:"detail,omitempty"`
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
	switch first := s.Variants[0]; {
	case len(s.Variants) > 1 && s.Primary != "":
		v = s.comparedVerdict("on "+s.Primary, func(v Variant) (*float64, Finding, int) {
			return v.VersusBaseline[s.Primary].Difference, v.VersusBaseline[s.Primary].Finding, v.Metrics[s.Primary].Errors
		})
	case len(s.Variants) > 1 && s.Variants[1].Pairwise != nil:
		v = s.comparedVerdict("by net win rate", func(v Variant) (*float64, Finding, int) {
			if v.Pairwise == nil {
				return nil, Finding{}, v.AppErrors
			}
			return v.Pairwise.NetWinRate, v.Pairwise.Finding, v.Pairwise.Errors
		})
	case s.Primary != "":
		v = s.loneVerdict(first.Metrics[s.Primary])
	default:
		v = s.unscoredVerdict()
	}
	if s.Partial {
		v.Headline = fmt.Sprintf("Partial result, %s of %s done. %s",
			FormatCount(s.Progress.Done), plural(s.Progress.Total, "output"), v.Headline)
	}
	return v
}

func (s *Summary) loneVerdict(metric Metric) Verdict {
	v := Verdict{Headline: fmt.Sprintf("The mean of %s is %s.", s.Primary, metric.Estimate)}
	if metric.Mean == nil {
		v.Headline = fmt.Sprintf("Nothing has a score on %s.", s.Primary)
	}
	v.Detail = fmt.Sprintf("%s of %s scored, %s.",
		FormatCount(metric.Scored), plural(s.Rows, "row"), plural(metric.Errors, "error"))
	return v
}

func (s *Summary) unscoredVerdict() Verdict {
	answered := 0
	for _, v := range s.Variants {
		answered += v.Answered
	}
	return Verdict{
		Headline: fmt.Sprintf("%s for %s, with no scorer.", plural(answered, "output"), plural(s.Rows, "row")),
		Detail:   s.errorsSentence(func(v Variant) int { return v.AppErrors }),
	}
}

// figuresFunc returns a variant's lead over the baseline, what that shows, and the variant's errors.
type figuresFunc func(Variant) (lead *float64, finding Finding, errors int)

func (s *Summary) comparedVerdict(basis string, figures figuresFunc) Verdict {
	var verdict Verdict
	var sentences []string
	best := math.Inf(-1)
	for _, v := range s.Variants[1:] {
		lead, finding, _ := figures(v)
		sentences = append(sentences, s.findingSentence(v.Name, basis, lead, finding))
		switch {
		case finding.Standing == Better && *lead > best:
			verdict.Standing, verdict.Winner, best = Better, v.Name, *lead
		case finding.Standing == Worse && verdict.Standing != Better, verdict.Standing == NotCompared:
			verdict.Standing = finding.Standing
		}
	}
	verdict.Headline = strings.Join(sentences, " ")
	verdict.Detail = s.errorsSentence(func(v Variant) int {
		_, _, errors := figures(v)
		return errors
	})
	if compared := len(s.Variants) - 1; compared > 1 {
		verdict.Detail += fmt.Sprintf(" These intervals are widened to allow for %d comparisons.", compared)
	}
	return verdict
}

func (s *Summary) findingSentence(name, basis string, lead *float64, f Finding) string {
	baseline, figure := s.Variants[0].Name, formatLead(lead, f.AdjustedLow, f.AdjustedHigh, "95%")
	switch {
	case lead == nil:
		return fmt.Sprintf("%s cannot be compared with %s %s: no row has a result for both.", name, baseline, basis)
	case f.ErrorsCouldExplain:
		leader := name
		if *lead < 0 {
			leader = baseline
		}
		return fmt.Sprintf("No clear difference between %s and %s %s: %s, but the errors of %s could account for its lead.",
			name, baseline, basis, figure, leader)
	case f.Standing == Unclear:
		return fmt.Sprintf("No clear difference between %s and %s %s: %s.", name, baseline, basis, figure)
	}
	return fmt.Sprintf("%s is %s than %s %s: %s.", name, f.Standing, baseline, basis, figure)
}

func (s *Summary) errorsSentence(errors func(Variant) int) string {
	counts := make([]string, len(s.Variants))
	for i, v := range s.Variants {
		counts[i] = FormatCount(errors(v)) + " for " + v.Name
	}
	return fmt.Sprintf("Errors in %s: %s.", plural(s.Rows, "row"), strings.Join(counts, ", "))
}
