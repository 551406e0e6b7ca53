package report

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/text"
)

// Title returns a metric's name as a heading: "Context recall" for context_recall.
func Title(metric string) text.Message {
	name := strings.ReplaceAll(metric, "_", " ")
	first, size := utf8.DecodeRuneInString(name)
	// A name with capitals of its own, such as chrF, stays as it is.
	if size > 0 && name == strings.ToLower(name) {
		name = string(unicode.ToTitle(first)) + name[size:]
	}
	return eval.MetricLabel(metric).Spelled(name)
}

// spoken returns a metric's name as it reads inside a sentence.
func spoken(metric string) text.Message {
	return eval.MetricLabel(metric).Spelled(strings.ReplaceAll(metric, "_", " "))
}

// IsRate reports whether a metric's only scores are 0 and 1, so that its mean is a share of outputs.
func IsRate(metric eval.Metric) bool { return metric.Min == 0 && metric.Max == 1 && metric.Step == 1 }

// MeanFormat returns how a metric's means are written for people: a rate as "47%", and any other as "4.20".
func MeanFormat(metric eval.Metric) func(float64) string {
	if IsRate(metric) {
		return FormatPercent
	}
	return FormatScore
}

// BoundsOn writes the interval of a metric's mean: "43 to 50%", or "4.05 to 4.35".
func (e Estimate) BoundsOn(metric eval.Metric) text.Message {
	if e.Low == nil || !IsRate(metric) {
		return e.Bounds()
	}
	return text.New("%s to %s", strings.TrimSuffix(FormatPercent(*e.Low), "%"), FormatPercent(*e.High))
}

// FormatPoints writes a difference between two shares in percentage points: "+7", or "-0.4".
func FormatPoints(difference float64) string {
	points := strings.TrimSuffix(FormatPercent(math.Abs(difference)), "%")
	return [...]string{"-", "", "+"}[1+sign(difference)] + points
}

// LeadOn writes a difference on a metric: "+7 points" on a rate, and otherwise "+0.07".
func LeadOn(metric eval.Metric, difference float64) text.Message {
	if !IsRate(metric) {
		return text.Verbatim(FormatDifference(difference))
	}
	if points := FormatPoints(difference); points[1:] == "1" {
		return text.New("%s point", points)
	}
	return text.New("%s points", FormatPoints(difference))
}

// formatLeadOn reads like "+7 points (95%: +2 to +12)" on a rate, and otherwise as formatLead does.
func formatLeadOn(metric eval.Metric, lead, low, high *float64) text.Message {
	if lead == nil || !IsRate(metric) {
		return formatLead(lead, low, high)
	}
	return text.New("%s (95%%: %s)", LeadOn(metric, *lead), formatBounds(low, high, FormatPoints))
}

// Metric returns the summary's metric of that name, or the zero Metric if it has none.
func (s *Summary) Metric(name string) eval.Metric {
	for _, metric := range s.Metrics {
		if metric.Name == name {
			return metric
		}
	}
	return eval.Metric{}
}

// meanSentence answers "how good is it" for a metric that has a mean.
func meanSentence(metric eval.Metric, e Estimate) text.Message {
	mean, bounds := MeanFormat(metric)(*e.Mean), e.BoundsOn(metric)
	switch name := strings.ToLower(metric.Name); {
	case !IsRate(metric):
		return text.New("%s averages %s out of %s (%s).", Title(metric.Name), mean, FormatValue(metric.Max), bounds)
	case name == "correct" || name == "correctness":
		return text.New("%s correct (%s).", mean, bounds)
	case name == "faithful" || name == eval.MetricFaithfulness:
		return text.New("%s faithful (%s).", mean, bounds)
	}
	return text.New("%s pass on %s (%s).", mean, spoken(metric.Name), bounds)
}
