package report

import (
	"assay/eval"
	"assay/eval/text"
)

func (s *Summary) conclusionSentence(v Variant, metric string) text.Message {
	if metric == eval.NamePairwise {
		return s.pairwiseSentence(v)
	}
	lead, conclusion := v.lead(metric)
	baseline, figure := eval.VariantLabel(s.Variants[0].Name), formatLeadOn(s.Metric(metric), lead, conclusion.AdjustedLow, conclusion.AdjustedHigh)
	name := spoken(metric)
	switch {
	case lead == nil:
		return text.New("%s cannot be compared with %s on %s: no row has a result for both.", eval.VariantLabel(v.Name), baseline, name)
	case conclusion.ErrorsCouldExplain:
		return text.New("No clear difference between %s and %s on %s: %s, a lead that the errors could account for.",
			eval.VariantLabel(v.Name), baseline, name, figure)
	case conclusion.Standing == Better:
		return text.New("%s is better than %s on %s: %s.", eval.VariantLabel(v.Name), baseline, name, figure)
	case conclusion.Standing == Worse:
		return text.New("%s is worse than %s on %s: %s.", eval.VariantLabel(v.Name), baseline, name, figure)
	}
	return text.New("No clear difference between %s and %s on %s: %s.", eval.VariantLabel(v.Name), baseline, name, figure)
}

func (s *Summary) pairwiseSentence(v Variant) text.Message {
	lead, conclusion := v.lead(eval.NamePairwise)
	baseline, figure := eval.VariantLabel(s.Variants[0].Name), formatLead(lead, conclusion.AdjustedLow, conclusion.AdjustedHigh)
	switch {
	case lead == nil:
		return text.New("%s cannot be compared with %s by net win rate: no row has a result for both.", eval.VariantLabel(v.Name), baseline)
	case conclusion.ErrorsCouldExplain:
		return text.New("No clear difference between %s and %s by net win rate: %s, a lead that the errors could account for.",
			eval.VariantLabel(v.Name), baseline, figure)
	case conclusion.Standing == Better:
		return text.New("%s is better than %s by net win rate: %s.", eval.VariantLabel(v.Name), baseline, figure)
	case conclusion.Standing == Worse:
		return text.New("%s is worse than %s by net win rate: %s.", eval.VariantLabel(v.Name), baseline, figure)
	}
	return text.New("No clear difference between %s and %s by net win rate: %s.", eval.VariantLabel(v.Name), baseline, figure)
}

// caveats says what could overturn a variant's conclusion: its errors, and a pairwise judge that clearly finds otherwise.
func (s *Summary) caveats(v Variant, metric string) []text.Message {
	var lines []text.Message
	_, conclusion := v.lead(metric)
	if r := conclusion.ErrorRange; r != nil {
		lines = append(lines, text.New("With the errors, that difference could be anywhere from %s to %s.",
			LeadOn(s.Metric(metric), r.Low), LeadOn(s.Metric(metric), r.High)))
	}
	if p := v.Pairwise; p != nil && p.Standing != conclusion.Standing && (p.Standing == Better || p.Standing == Worse) {
		preferred, other := eval.VariantLabel(v.Name), eval.VariantLabel(s.Variants[0].Name)
		if p.Standing == Worse {
			preferred, other = other, preferred
		}
		lines = append(lines, text.New("But the pairwise judge prefers %s to %s: the net win rate of %s is %s.",
			preferred, other, eval.VariantLabel(v.Name), formatLead(p.NetWinRate, p.AdjustedLow, p.AdjustedHigh)))
	}
	return lines
}

// errorsSentence states each variant's errors on a metric. Given no metric of the task, it states the applications'.
func (s *Summary) errorsSentence(metric string) text.Message {
	counts, undecided := make([]text.Message, len(s.Variants)), 0
	for i, v := range s.Variants {
		errors := v.AppErrors
		if m, ok := v.Metrics[metric]; ok {
			errors = m.Errors
		}
		counts[i] = text.New("%d for %s", text.Count(errors), eval.VariantLabel(v.Name))
		if metric == eval.NamePairwise && v.Pairwise != nil {
			undecided += v.Pairwise.Errors
		}
	}
	sentence := text.Plural(s.Rows, "%d row. Errors: %s.", "%d rows. Errors: %s.", text.Commas(counts))
	if undecided > 0 {
		return text.Sentences(sentence,
			text.Plural(undecided, "The judge has no verdict on %d pair.", "The judge has no verdict on %d pairs."))
	}
	return sentence
}
