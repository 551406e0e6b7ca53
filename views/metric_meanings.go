package views

import "assay/eval"

// ragMeanings explains each RAG metric to someone who reads or gives its scores.
var ragMeanings = map[string]string{
	eval.MetricFaithfulness:     "1 if the passages support every claim of the output, else 0.",
	eval.MetricContextPrecision: "1 if at least one passage supports the reference, else 0.",
	eval.MetricContextRecall:    "1 if the passages hold every fact of the reference, else 0.",
	eval.MetricSatisfaction: "1 if the output is faithful and says all that the reference says; 0.5 if it is faithful " +
		"but misses or contradicts some of it; 0 if it is unfaithful.",
	eval.MetricContextRelevance: "1 if at least one passage bears on the query, else 0.",
	eval.MetricCredibility: "1 for a faithful answer from relevant passages, or a refusal when there are none; " +
		"0 if the output is unfaithful; otherwise 0.5.",
	eval.MetricComprehensive: "Retrieval and answer in one figure: the mean of the RAG metrics, " +
		"apart from claims_supported, average_precision and facts_recalled.",
	eval.MetricClaimsSupported:  "The share of the output’s claims that the passages support.",
	eval.MetricAveragePrecision: "How near the top the useful passages are ranked: 1 if they all come first.",
	eval.MetricFactsRecalled:    "The share of the reference’s facts that the passages hold.",
}

// MetricMeaning returns "" for a metric that users have defined themselves.
func MetricMeaning(metric eval.Metric) string {
	if metric.Scorer != eval.NameRAG {
		return ""
	}
	return ragMeanings[metric.Name]
}
