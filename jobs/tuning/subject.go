package tuning

import (
	"slices"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
)

// subject is what a judge decides: a metric of one output, or which of two outputs is better.
// Either way, its verdicts fall into categories.
type subject interface {
	// judge returns the judge as a task has it, and spec a re-score with no other.
	judge(f *eval.Frozen) eval.Scorer
	spec(judge eval.Scorer) eval.Spec
	callsPerOutput(judge eval.Scorer) int

	categories() []text.Message
	labels(reviews *report.Reviews, repeats []eval.Measures) []report.Label
	// measured and given return report.NoCategory for an error.
	measured(m eval.Measure) int
	given(verdict eval.Verdict) (category int, reason text.Message)

	// asCase returns a variant's output as the judge reads it, and inPrompt a category as the judge writes it.
	asCase(line eval.Line, variant int) eval.Case
	inPrompt(category int) string
}

// metric is a subject with its index among the task's metrics.
type metric struct {
	eval.Metric
	index int
	scale report.Scale
}

func newMetric(f *eval.Frozen, index int) *metric {
	return &metric{f.Metrics[index], index, report.NewScale(f.Metrics[index])}
}

func (m *metric) judge(f *eval.Frozen) eval.Scorer {
	return f.Scorers[slices.IndexFunc(f.Scorers, func(s eval.Scorer) bool { return s.Name == m.Scorer })]
}

func (*metric) spec(judge eval.Scorer) eval.Spec     { return eval.Spec{Scorers: []eval.Scorer{judge}} }
func (*metric) callsPerOutput(judge eval.Scorer) int { return score.KindOf(judge.Kind).Calls }
func (m *metric) categories() []text.Message         { return m.scale.Categories() }
func (m *metric) measured(measure eval.Measure) int  { return m.scale.CategoryOf(measure, m.index) }
func (m *metric) inPrompt(category int) string       { return m.categories()[category].String() }

func (m *metric) labels(reviews *report.Reviews, repeats []eval.Measures) []report.Label {
	return reviews.Labels(repeats, m.index)
}

func (m *metric) given(verdict eval.Verdict) (int, text.Message) {
	for _, given := range verdict.Scores {
		if given.Metric == m.Name {
			return m.scale.Given(given.Value, given.Category), given.Reason
		}
	}
	return report.NoCategory, text.Message{}
}

func (*metric) asCase(line eval.Line, variant int) eval.Case {
	output := line.Results[variant].Output
	return eval.Case{Row: line.RowFor(variant), Output: output.Text, Passages: output.Passages, ToolCalls: output.ToolCalls}
}

// pair is the subject of the pairwise judge. Its categories are report.Outcomes.
type pair struct{}

func (pair) judge(f *eval.Frozen) eval.Scorer {
	return eval.Scorer{Name: eval.NamePairwise, Model: f.Judge.Model, Params: f.Judge.Params, Prompt: f.Judge.Prompt}
}

func (pair) spec(judge eval.Scorer) eval.Spec {
	return eval.Spec{Compare: eval.Compare{Judge: &eval.PairwiseJudge{Model: judge.Model, Params: judge.Params, Prompt: judge.Prompt}}}
}

func (pair) callsPerOutput(eval.Scorer) int { return 2 } // one for each order
func (pair) categories() []text.Message     { return report.OutcomeCategories }
func (pair) measured(m eval.Measure) int    { return slices.Index(report.Outcomes, m.Outcome) }

func (pair) labels(reviews *report.Reviews, repeats []eval.Measures) []report.Label {
	return reviews.PairLabels(repeats)
}

func (p pair) given(verdict eval.Verdict) (int, text.Message) {
	if verdict.Preference == nil {
		return report.NoCategory, text.Message{}
	}
	return slices.Index(report.Outcomes, verdict.Preference.Outcome), verdict.Preference.Reason
}

// asCase puts the baseline first, as A.
func (pair) asCase(line eval.Line, variant int) eval.Case {
	baseline, own := line.Results[0].Output, line.Results[variant].Output
	return eval.Case{
		Row: line.RowFor(0), HistoryB: own.History,
		Output: own.Text, OutputA: eval.WithCalls(baseline.Text, baseline.ToolCalls),
		OutputB: eval.WithCalls(own.Text, own.ToolCalls), Passages: score.Union(baseline.Passages, own.Passages),
	}
}

func (pair) inPrompt(category int) string {
	return map[eval.Outcome]string{eval.Loss: "A", eval.Tie: "tie", eval.Win: "B"}[report.Outcomes[category]]
}
