package report

import (
	"cmp"
	"slices"

	"assay/eval/stats"
	"assay/eval/text"
)

// JudgedOutput is one output as people and two judges see it.
type JudgedOutput struct {
	// Cluster is equal for outputs that are not independent of each other.
	Cluster int
	// People, Before and After are categories of the metric's Scale. A judge that gave an error has NoCategory.
	People, Before, After int
}

// JudgeAgreement is how often one judge matched people. An error counts as a miss.
type JudgeAgreement struct {
	Labels int `json:"labels"`
	Agreed int `json:"agreed"`
	Errors int `json:"errors"`
	// Estimate is Agreed as a share of Labels.
	Estimate
	Kappa *float64 `json:"kappa"`
}

// JudgeComparison compares two judges by their agreement with people, on the same outputs.
type JudgeComparison struct {
	Before JudgeAgreement `json:"before"`
	After  JudgeAgreement `json:"after"`
	// Difference is the second judge's agreement less the first's, with a paired interval.
	Difference Estimate `json:"difference"`
	// Standing is the second judge's: Better, Worse or Unclear, or NotCompared without any label.
	Standing Standing    `json:"standing,omitempty"`
	Verdict  text.Public `json:"verdict"`
	// Examples counts the labelled outputs that are left out, because a prompt shows their question as an example.
	Examples int `json:"examples"`
}

// CompareJudges compares two judges on outputs whose metric has so many categories. It sorts the outputs.
func CompareJudges(outputs []JudgedOutput, categories int) JudgeComparison {
	slices.SortStableFunc(outputs, func(a, b JudgedOutput) int { return cmp.Compare(a.Cluster, b.Cluster) })
	c := JudgeComparison{
		Before: judgeAgreement(outputs, categories, func(o JudgedOutput) int { return o.Before }),
		After:  judgeAgreement(outputs, categories, func(o JudgedOutput) int { return o.After }),
	}
	if len(outputs) == 0 {
		return c
	}
	c.Difference = agreementLead(outputs, false, false)
	var doubt text.Message
	c.Standing, doubt = c.standing(outputs)
	c.Verdict = public(text.Sentences(c.sentence(), doubt))
	return c
}

func judgeAgreement(outputs []JudgedOutput, categories int, verdict func(JudgedOutput) int) JudgeAgreement {
	a, confusion := JudgeAgreement{Labels: len(outputs)}, stats.NewConfusion(categories)
	var sample stats.Sample
	for _, o := range outputs {
		sample.AddTo(o.Cluster, float64(count(verdict(o) == o.People)))
		if verdict(o) == NoCategory {
			a.Errors++
		} else {
			confusion[o.People][verdict(o)]++
		}
	}
	a.Agreed, _ = confusion.Counts()
	a.Estimate, a.Kappa = estimate(sample, 0, 1, stats.Alpha), defined(confusion.Kappa())
	return a
}

// agreementLead returns the second judge's lead. The errors of a judge that is excused count as agreement.
func agreementLead(outputs []JudgedOutput, excuseBefore, excuseAfter bool) Estimate {
	var sample stats.Sample
	for _, o := range outputs {
		before := o.Before == o.People || excuseBefore && o.Before == NoCategory
		after := o.After == o.People || excuseAfter && o.After == NoCategory
		sample.AddTo(o.Cluster, float64(count(after)-count(before)))
	}
	return estimate(sample, -1, 1, stats.Alpha)
}

// standing also returns the reason, if an interval that excludes 0 is not enough.
func (c JudgeComparison) standing(outputs []JudgedOutput) (Standing, text.Message) {
	direction := func(e Estimate) int { return count(*e.Low > noise) - count(*e.High < -noise) }
	lead := direction(c.Difference)
	switch {
	case lead == 0:
		return Unclear, text.Message{}
	case direction(agreementLead(outputs, lead > 0, lead < 0)) != lead:
		return Unclear, text.New("Errors count as misses, and they could explain the difference.")
	case c.Before.Kappa != nil && c.After.Kappa != nil && sign(*c.After.Kappa-*c.Before.Kappa) == -lead:
		// Where people pass nine outputs in ten, a judge that passes everything agrees with them nine times in ten.
		return Unclear, text.New("The judge that agrees more often does so by favouring people's commonest score: "+
			"kappa, which discounts that, went from %s to %s.", FormatScore(*c.Before.Kappa), FormatScore(*c.After.Kappa))
	}
	return [...]Standing{Worse, Same, Better}[1+lead], text.Message{}
}

func (c JudgeComparison) sentence() text.Message {
	finding := map[Standing]text.Message{
		Better:  text.New("The new judge agrees with people clearly more."),
		Worse:   text.New("The new judge agrees with people clearly less."),
		Unclear: text.New("Neither judge agrees with people clearly more."),
	}[c.Standing]
	return text.Sentences(finding, text.Plural(c.After.Labels,
		"On %d labelled output, agreement went from %s to %s: %s.", "On %d labelled outputs, agreement went from %s to %s: %s.",
		FormatPercent(*c.Before.Mean), FormatPercent(*c.After.Mean), c.Lead()))
}

// Lead reads like "+0.07 (95%: +0.02 to +0.12)".
func (c JudgeComparison) Lead() text.Message {
	return formatLead(c.Difference.Mean, c.Difference.Low, c.Difference.High)
}
