package score

import (
	"slices"

	"assay/eval"
	"assay/eval/text"
)

// This file scores the rows whose answer no document holds. Their right answer is to say so, which the check of the
// output already shows, and there is nothing for retrieval to find. So they need no second call and no reference.

// retrievalMetrics are the RAG metrics that judge the passages alone.
var retrievalMetrics = []string{
	eval.MetricContextPrecision, eval.MetricContextRecall, eval.MetricContextRelevance,
	eval.MetricAveragePrecision, eval.MetricFactsRecalled,
}

// isAnswerable fails with the row's error if its cell can mean neither yes nor no.
func isAnswerable(row eval.Row) (bool, error) {
	answerable, err := row.Answerable()
	if err != nil {
		return false, text.Errorf("The column %q cannot be read in this row. %w", row.Header.Roles.Answerable, err)
	}
	return answerable, nil
}

// applies reports whether the row has a score on a metric.
func (r ragReport) applies(metric string) bool {
	return !r.unanswerable || !slices.Contains(retrievalMetrics, metric)
}

func (r ragReport) diagnoseUnanswerable() eval.Diagnosis {
	switch {
	case len(r.unsupported()) > 0:
		return eval.DiagnosisInvented
	case r.declines():
		return eval.DiagnosisFine
	}
	return eval.DiagnosisNotRefused
}

// rightRefusal stands in for satisfaction and credibility, on their scale.
func (r ragReport) rightRefusal() (float64, text.Message) {
	switch {
	case len(r.unsupported()) > 0:
		return 0, reasonUnfaithful
	case r.declines():
		return 1, text.New("The output rightly declines to answer: the set says that no document holds the answer.")
	}
	return 0.5, text.New("The output keeps to the passages, but should have declined: the set says that no document holds the answer.")
}
