package report

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// Opening is the first screen of a report, in the order in which it is read. The page and every short form of the
// report show this. It follows from a summary's JSON alone, so a summary from a server has it too.
type Opening struct {
	// Change says how the task stands to an earlier one, and is nil unless it is compared with one.
	Change *Verdict
	// Answer says how good the task's variants are, or which is better.
	Answer Verdict
	// Scores has each variant's figure on the primary metric. It is nil for a lone variant, whose Answer says it.
	Scores []OpeningScore
	// Trust says how far the judges have been checked. It includes the verdicts' Warnings, as Unreliable.
	Trust []Trust
	// FixFirst has an entry for each variant with something to fix. It starts with the variant that Answer names first.
	FixFirst []FixFirst
	// Withheld says that there are findings, which this reader may not see.
	Withheld bool
}

// OpeningScore is how good one variant is.
type OpeningScore struct {
	Variant string
	// Words reads like "47% correct (43 to 50%). 425 of 800 failed."
	Words text.Message
	// Standing is against the baseline.
	Standing Standing
}

// FixFirst is what one variant's failures have in common.
type FixFirst struct {
	// Variant is an index into the summary's.
	Variant  int
	Title    text.Message
	Findings []Finding
}

// Opening returns the report's first screen.
func (s *Summary) Opening() Opening {
	o := Opening{Answer: s.Verdict, Trust: s.shownTrust(), Withheld: s.FindingsWithheld}
	if s.Against != nil {
		o.Change = &s.Against.Verdict
	}
	if len(s.Variants) > 1 && s.Primary != "" {
		for _, v := range s.Variants {
			o.Scores = append(o.Scores, OpeningScore{v.Name, s.scoreSentences(v), v.VersusBaseline[s.Primary].Standing})
		}
	}
	for _, v := range s.newsOrder() {
		fix := FixFirst{Variant: v, Title: text.New("Fix first"), Findings: s.Variants[v].shownFindings()}
		if len(s.Variants) > 1 {
			fix.Title = text.New("Fix first in %s", eval.VariantLabel(s.Variants[v].Name))
		}
		if len(fix.Findings) > 0 {
			o.FixFirst = append(o.FixFirst, fix)
		}
	}
	return o
}

// NoPattern is the kind of the entry that stands for a variant's failures where it has no finding. Only Opening has it.
const NoPattern FindingKind = "no_pattern"

func (v Variant) shownFindings() []Finding {
	if len(v.Findings) > 0 || v.Failures == nil || len(v.Failures.Examples) == 0 {
		return v.Findings
	}
	n := v.Failures.Rows
	return []Finding{{
		Kind: NoPattern, Rows: n, Failed: n, Share: 1, Filter: v.Failures.Filter, Examples: v.Failures.Examples,
		Sentence: public(text.Plural(n, "%d row failed.", "No pattern stands out among the %d failures.")),
	}}
}

// newsOrder returns the indexes of the variants in the order of the verdict's sentences, and last the baseline's.
func (s *Summary) newsOrder() (order []int) {
	for v := 1; v < len(s.Variants); v++ {
		order = append(order, v)
	}
	slices.SortStableFunc(order, func(a, b int) int { return newsworthiness(s.Variants[a], s.Variants[b], s.decidingMetric()) })
	return append(order, 0)
}

// decidingMetric returns the primary metric or, without a scorer, eval.NamePairwise.
func (s *Summary) decidingMetric() string {
	if s.Primary == "" {
		return eval.NamePairwise
	}
	return s.Primary
}

// scoreSentences says how good a variant is on the primary metric.
func (s *Summary) scoreSentences(v Variant) text.Message {
	figures := v.Metrics[s.Primary]
	if figures.Mean == nil {
		return text.New("Nothing has a score on %s.", spoken(s.Primary))
	}
	return text.Sentences(meanSentence(s.Metric(s.Primary), figures.Estimate), s.FailuresSentence(v))
}

// shownTrust has the line of the first judge, and of any other that has been checked.
// A judge with several metrics is not called unchecked once one of them has been checked.
func (s *Summary) shownTrust() (shown []Trust) {
	for _, trust := range s.Trust {
		if _, planted := s.JudgeChecks[trust.Metric]; planted || trust.Level != Unchecked {
			shown = append(shown, trust)
		}
	}
	ofFirstJudge := func(t Trust) bool { return s.Metric(t.Metric).Scorer == s.Metric(s.Trust[0].Metric).Scorer }
	if len(s.Trust) > 0 && !slices.ContainsFunc(shown, ofFirstJudge) {
		shown = slices.Insert(shown, 0, s.Trust[0])
	}
	return shown
}

// Brief is the verdict in the few words that a list of tasks has room for. It is zero where nothing is compared.
func (s *Summary) Brief() eval.BriefVerdict {
	if len(s.Variants) > 1 && s.Verdict.Standing != NotCompared {
		return s.brief(s.newsOrder()[0], s.Variants[0].Name)
	}
	if a := s.Against; a != nil && a.Shown != nil && a.Verdict.Standing != NotCompared {
		brief := a.Shown.brief(1, a.Task)
		brief.Variant = ""
		return brief
	}
	return eval.BriefVerdict{}
}

func (s *Summary) brief(variant int, other string) eval.BriefVerdict {
	lead, conclusion := s.Variants[variant].lead(s.decidingMetric())
	brief := eval.BriefVerdict{Standing: string(conclusion.Standing), Variant: s.Variants[variant].Name, Other: other}
	if lead != nil {
		brief.Lead = LeadOn(s.Metric(s.Primary), *lead)
	}
	return brief
}
