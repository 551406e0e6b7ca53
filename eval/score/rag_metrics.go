package score

import (
	"assay/eval"
	"assay/eval/text"
)

// ragMetric is one metric with its formula, which gives a value and a reason.
type ragMetric struct {
	name    string
	step    float64
	formula func(ragReport) (float64, text.Message)
}

// ragMeanings explains each RAG metric to someone who reads or gives its scores.
var ragMeanings = map[string]text.Message{
	eval.MetricFaithfulness:     text.New("1 if the passages support every claim of the output, else 0."),
	eval.MetricContextPrecision: text.New("1 if at least one passage supports the reference, else 0."),
	eval.MetricContextRecall:    text.New("1 if the passages hold every fact of the reference, else 0."),
	eval.MetricSatisfaction: text.New("1 if the output is faithful and says all that the reference says; 0.5 if it is faithful " +
		"but misses or contradicts some of it; 0 if it is unfaithful."),
	eval.MetricContextRelevance: text.New("1 if at least one passage bears on the query, else 0."),
	eval.MetricCredibility: text.New("1 for a faithful answer from relevant passages, or a refusal when there are none; " +
		"0 if the output is unfaithful; otherwise 0.5."),
	eval.MetricComprehensive: text.New("Retrieval and answer in one figure: the mean of the RAG metrics, " +
		"apart from claims_supported, average_precision and facts_recalled."),
	eval.MetricClaimsSupported:  text.New("The share of the output’s claims that the passages support."),
	eval.MetricAveragePrecision: text.New("How near the top the useful passages are ranked: 1 if they all come first."),
	eval.MetricFactsRecalled:    text.New("The share of the reference’s facts that the passages hold."),
}

// ragTable returns the metrics that comprehensive averages.
func ragTable(references bool) []ragMetric {
	faithfulness := ragMetric{eval.MetricFaithfulness, 1, ragReport.faithfulness}
	if !references {
		return []ragMetric{
			faithfulness,
			{eval.MetricContextRelevance, 1, ragReport.usefulness},
			{eval.MetricCredibility, 0.5, ragReport.credibility},
		}
	}
	return []ragMetric{
		faithfulness,
		{eval.MetricContextPrecision, 1, ragReport.usefulness},
		{eval.MetricContextRecall, 1, ragReport.recall},
		{eval.MetricSatisfaction, 0.5, ragReport.satisfaction},
	}
}

// RAGMetricNames lists the main RAG metrics for a set with references, or without.
func RAGMetricNames(references bool) []string {
	var names []string
	for _, m := range ragTable(references) {
		names = append(names, m.name)
	}
	return append(names, eval.MetricComprehensive)
}

// ragFormulas returns every metric: the table's, comprehensive, then the graded companions.
func ragFormulas(references bool) []ragMetric {
	all := append(ragTable(references),
		ragMetric{eval.MetricComprehensive, 0, ragReport.comprehensive},
		ragMetric{eval.MetricClaimsSupported, 0, ragReport.claimsSupported},
		ragMetric{eval.MetricAveragePrecision, 0, ragReport.averagePrecision})
	if references {
		all = append(all, ragMetric{eval.MetricFactsRecalled, 0, ragReport.factsRecalled})
	}
	return all
}

func ragMetrics(references bool) []eval.Metric {
	var metrics []eval.Metric
	for _, m := range ragFormulas(references) {
		metrics = append(metrics, eval.Metric{Name: m.name, Scorer: eval.NameRAG, Max: 1, Step: m.step})
	}
	return metrics
}

func (r ragReport) verdict() eval.Verdict {
	r.Diagnosis = r.diagnose()
	verdict := eval.Verdict{RAG: &r.RAGDetail}
	for _, m := range ragFormulas(r.references) {
		if !r.applies(m.name) {
			verdict.Skipped = append(verdict.Skipped, m.name)
			continue
		}
		value, reason := m.formula(r)
		verdict.Scores = append(verdict.Scores, eval.Score{Metric: m.name, Value: value, Reason: reason})
	}
	return verdict
}
