package score

import (
	"math"

	"assay/eval"
	"assay/eval/text"
)

// Why returns the reason that best explains a result's score on a metric. The reason of a scorer's overall metric only
// lists the scores that it averages, so that of the lowest of them takes its place.
func Why(f *eval.Frozen, result eval.Result, metric eval.Metric) text.Message {
	given, scored := result.Score(metric)
	if !scored || metric.Name != KindOf(eval.ScorerKind(metric.Scorer)).Overall {
		return given.Reason
	}
	lowest := eval.Score{Value: math.Inf(1)}
	for _, part := range f.Metrics {
		if score, ok := result.Score(part); ok && part.Scorer == metric.Scorer && score.Value < lowest.Value {
			lowest = score
		}
	}
	return lowest.Reason
}
