package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"assay/eval"
	"assay/eval/stats"
	"assay/eval/text"
)

// Gates checks the conditions that a pipeline sets on a task's result.
type Gates eval.Gates

// Check reports, as eval.Problems, the gates that make no sense for a task.
func (g Gates) Check(f *eval.Frozen) error {
	var problems eval.Problems
	for _, name := range slices.Sorted(maps.Keys(g.Min)) {
		if i := f.MetricIndex(name); i < 0 {
			problems.Nest("--min", unknownMetric(f, name))
		} else {
			problems.Nest("--min", f.Metrics[i].CheckMinimum(g.Min[name]))
		}
	}
	for _, name := range g.NoRegression {
		if f.MetricIndex(name) < 0 && (name != eval.NamePairwise || f.Judge == nil) {
			problems.Nest("--fail-on-regression", unknownMetric(f, name))
		}
	}
	if len(g.NoRegression) > 0 && len(f.Variants) < 2 && f.Against == nil {
		problems.Add("--fail-on-regression",
			"There is nothing to compare with the baseline. Name an earlier task with --against, or add variants under compare.")
	}
	for _, metric := range f.Metrics {
		if f.Against != nil && slices.Contains(g.NoRegression, metric.Name) && slices.Contains(f.Against.ChangedScorers, metric.Scorer) {
			problems.Add("--fail-on-regression", "The scorer %s is new or has changed since “%s”, by its settings or by an upgrade "+
				"of Assay, so a difference in %s would say nothing of the application. Put the scorer back as it was, or re-score "+
				"or run the earlier version with this scorer and compare with that.", metric.Scorer, f.Against.Name, metric.Name)
		}
	}
	return problems.Err()
}

func unknownMetric(f *eval.Frozen, name string) error {
	if len(f.Metrics) == 0 {
		return text.Errorf("There is no metric %q: the task has no scorer.", name)
	}
	names := make([]string, len(f.Metrics))
	for i, metric := range f.Metrics {
		names[i] = metric.Name
	}
	return text.Errorf("There is no metric %q. The metrics are: %s.", name, text.Commas(names))
}

// GateResult is how a task did on one gate.
type GateResult struct {
	Metric string
	// Name says what the gate demands.
	Name text.Message
	// Missed has a sentence for each variant that missed it. A gate with no figure to test is missed.
	Missed []text.Message
}

// Results tests each gate.
func (g Gates) Results(s *Summary) (results []GateResult) {
	for _, name := range slices.Sorted(maps.Keys(g.Min)) {
		label := eval.MetricLabel(name)
		result := GateResult{Metric: name, Name: text.New("%s is at least %v", label, g.Min[name])}
		for _, v := range s.Variants {
			switch mean, least := v.Metrics[name].Mean, g.Min[name]; {
			case mean == nil:
				result.Missed = append(result.Missed,
					text.New("%s has no score on %s, so it misses the minimum of %v.", eval.VariantLabel(v.Name), label, least))
			case *mean < least-noise:
				result.Missed = append(result.Missed, text.New("%s has a mean of %s on %s, below the minimum of %v.",
					eval.VariantLabel(v.Name), formatBelow(*mean, least), label, least))
			}
		}
		results = append(results, result)
	}
	missed, _ := g.regressions(s)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(g.NoRegression))) {
		results = append(results, GateResult{name, text.New("No regression on %s", eval.MetricLabel(name)), missed[name]})
	}
	return results
}

// Missed returns the sentences of all the gates' results, each once.
func (g Gates) Missed(s *Summary) (missed []text.Message) {
	for _, result := range g.Results(s) {
		for _, sentence := range result.Missed {
			if !slices.Contains(missed, sentence) {
				missed = append(missed, sentence)
			}
		}
	}
	return missed
}

// Cleared reports whether a task may stand for eval.LastTask: it missed no gate, and has no error that could hide a
// regression since the earlier task. A later run would leave those rows out, and pass however they had fallen.
func (g Gates) Cleared(s *Summary) bool {
	for _, pair := range s.AgainstPairs() {
		hasNewErrors := func(metric string) bool { return pair.Variants[1].VersusBaseline[metric].newErrors }
		if !s.Against.Pinned && slices.ContainsFunc(g.NoRegression, hasNewErrors) {
			return false
		}
	}
	return len(g.Missed(s)) == 0
}

// Tolerated returns a sentence for each variant that the report calls worse on a gated metric, but that misses no gate.
func (g Gates) Tolerated(s *Summary) []text.Message {
	_, tolerated := g.regressions(s)
	return tolerated
}

// gatedLead is one variant's lead on one gated metric, in the summary that has what it is compared with as baseline.
type gatedLead struct {
	summary *Summary
	variant Variant
	metric  string
}

// regressions shares the chance of a false alarm among every gated metric of every comparison,
// so that gating on more metrics makes a pipeline fail by chance no more often. missed is by metric.
func (g Gates) regressions(s *Summary) (missed map[string][]text.Message, tolerated []text.Message) {
	missed = map[string][]text.Message{}
	metrics := slices.Compact(slices.Sorted(slices.Values(g.NoRegression)))
	var leads []gatedLead
	for _, name := range metrics {
		for _, v := range s.Variants[1:] {
			leads = append(leads, gatedLead{s, v, name})
		}
		// A reference is pinned for people who read the report. Only a task that the command names is gated on.
		if s.Against == nil || s.Against.Pinned || name == eval.NamePairwise {
			continue
		}
		if len(s.Against.Metrics) == 0 {
			missed[name] = append(missed[name], s.Against.Verdict.Headline.Message)
		}
		for _, pair := range s.AgainstPairs() {
			leads = append(leads, gatedLead{pair, pair.Variants[1], name})
		}
	}
	alpha := stats.Alpha / float64(len(leads)*max(s.Looks, 1))
	for _, l := range leads {
		switch lead, finding := l.variant.lead(l.metric); {
		case finding.Standing == Worse && finding.PValue != nil && *finding.PValue >= alpha && len(metrics) > 1:
			tolerated = append(tolerated, text.New("%s looks worse on %s, but with %d gated metrics chance could explain that.",
				eval.VariantLabel(l.variant.Name), eval.MetricLabel(l.metric), text.Count(len(metrics))))
		case finding.Standing == Worse && finding.PValue != nil && *finding.PValue >= alpha:
			tolerated = append(tolerated, text.New("%s looks worse on %s, but with %d gated comparisons chance could explain that.",
				eval.VariantLabel(l.variant.Name), eval.MetricLabel(l.metric), text.Count(len(leads))))
		case finding.Standing == Worse || lead == nil:
			missed[l.metric] = append(missed[l.metric], l.summary.conclusionSentence(l.variant, l.metric))
		}
	}
	return missed, tolerated
}

// formatBelow writes a mean with enough digits to show that it is under a minimum.
func formatBelow(mean, least float64) string {
	if least-mean > 0.005 {
		return FormatScore(mean)
	}
	return fmt.Sprintf("%.*f", int(math.Ceil(-math.Log10(least-mean))), mean)
}
