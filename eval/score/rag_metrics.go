package score

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// ragMetric is one metric with its formula, which gives a value and a reason.
type ragMetric struct {
	name    string
	step    float64
	formula func(ragReport) (float64, string)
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
		value, reason := m.formula(r)
		verdict.Scores = append(verdict.Scores, eval.Score{Metric: m.name, Value: value, Reason: text.Verbatim(reason)})
	}
	return verdict
}

// diagnose names the first stage of the pipeline that failed.
func (r ragReport) diagnose() eval.Diagnosis {
	switch {
	case r.references && len(r.unretrieved()) > 0, !r.references && len(r.UsefulPassages) == 0:
		return eval.DiagnosisMissed
	case len(r.unsupported()) > 0:
		return eval.DiagnosisInvented
	case r.references && len(r.unanswered()) == 0 && !r.ContradictsReference, !r.references && !r.Refusal:
		return eval.DiagnosisFine
	case r.Refusal:
		return eval.DiagnosisRefused
	}
	return eval.DiagnosisLeftOut
}

func (r ragReport) unsupported() []eval.Claim {
	return slices.DeleteFunc(slices.Clone(r.Claims), func(c eval.Claim) bool { return c.Supported })
}

func (r ragReport) unretrieved() []eval.Fact {
	return slices.DeleteFunc(slices.Clone(r.Facts), func(f eval.Fact) bool { return f.InPassages })
}

func (r ragReport) unanswered() []eval.Fact {
	return slices.DeleteFunc(slices.Clone(r.Facts), func(f eval.Fact) bool { return f.InAnswer })
}

const (
	reasonUnfaithful = "The output makes a claim that the passages do not support."
	reasonNoClaims   = "The output declines to answer and claims nothing."
)

func (r ragReport) faithfulness() (float64, string) {
	switch unsupported := r.unsupported(); {
	case len(r.Claims) == 0:
		return 1, reasonNoClaims
	case len(unsupported) > 0:
		return 0, "The passages do not support " + firstOf(unsupported[0].Claim, len(unsupported))
	}
	return 1, "The passages support every claim."
}

// usefulness is context precision where there is a reference, and context relevance where there is none.
func (r ragReport) usefulness() (float64, string) {
	useful := "relevant to the query"
	if r.references {
		useful = "in support of the reference"
	}
	switch {
	case r.passages == 0:
		return 0, "No passage was retrieved."
	case len(r.UsefulPassages) == 0:
		return 0, "No passage is " + useful + "."
	}
	numbers := make([]string, len(r.UsefulPassages))
	for i, n := range r.UsefulPassages {
		numbers[i] = strconv.Itoa(n)
	}
	return 1, fmt.Sprintf("Passages %s: %s (of %d).", useful, strings.Join(numbers, ", "), r.passages)
}

func (r ragReport) recall() (float64, string) {
	if missing := r.unretrieved(); len(missing) > 0 {
		return 0, "The passages lack " + firstOf(missing[0].Fact, len(missing))
	}
	return 1, "The passages hold every fact of the reference."
}

func (r ragReport) satisfaction() (float64, string) {
	switch missing := r.unanswered(); {
	case len(r.unsupported()) > 0:
		return 0, reasonUnfaithful
	case r.ContradictsReference:
		return 0.5, "The output keeps to the passages, but contradicts the reference."
	case len(missing) > 0:
		return 0.5, "The output leaves out " + firstOf(missing[0].Fact, len(missing))
	}
	return 1, "The output has every fact of the reference and contradicts none."
}

func (r ragReport) credibility() (float64, string) {
	switch relevant := len(r.UsefulPassages) > 0; {
	case len(r.unsupported()) > 0:
		return 0, reasonUnfaithful
	case r.Refusal && relevant:
		return 0.5, "The output declines to answer although a passage is relevant."
	case r.Refusal:
		return 1, "The output rightly declines to answer: no passage is relevant."
	case relevant:
		return 1, "The output answers from relevant passages."
	}
	return 0.5, "The output answers from passages that are not relevant to the query."
}

func (r ragReport) comprehensive() (float64, string) {
	var sum float64
	var parts []string
	for _, m := range ragTable(r.references) {
		value, _ := m.formula(r)
		sum, parts = sum+value, append(parts, m.name+" "+decimal(value))
	}
	return sum / float64(len(parts)), "The mean of " + strings.Join(parts, ", ") + "."
}

func (r ragReport) claimsSupported() (float64, string) {
	if len(r.Claims) == 0 {
		return 1, reasonNoClaims
	}
	return share("Claims that the passages support", len(r.Claims)-len(r.unsupported()), len(r.Claims))
}

func (r ragReport) factsRecalled() (float64, string) {
	return share("Facts of the reference that the passages hold", len(r.Facts)-len(r.unretrieved()), len(r.Facts))
}

// averagePrecision is 1 when the useful passages come first, and falls as they sink in the ranking.
func (r ragReport) averagePrecision() (float64, string) {
	var mean float64
	for i, rank := range r.UsefulPassages {
		mean += (float64(i+1)/float64(rank) - mean) / float64(i+1)
	}
	_, reason := r.usefulness()
	return mean, reason
}

func share(what string, part, whole int) (float64, string) {
	return float64(part) / float64(whole), fmt.Sprintf("%s: %d of %d.", what, part, whole)
}

// firstOf ends a sentence with the first of count statements.
func firstOf(statement string, count int) string {
	if count > 1 {
		return fmt.Sprintf("%s and %d more.", quote(statement), count-1)
	}
	return quote(statement) + "."
}
